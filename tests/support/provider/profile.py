"""A script that wins a small level of any family, in any mode, and behaves as real thinking models do.

It thinks at length before a branch's first turn, streams slowly, writes its calls loosely, and once in each run loses
a stream. The numbers in the ids of its earlier calls tell it how far a conversation has got, so a reply that was cut
off or lost is simply given again.
"""

import json
import random
import re
from dataclasses import replace
from itertools import count

from puzzles.cursor.drags import read_drag
from tests.support.provider.loose import loose_forms
from tests.support.provider.plans import Plans
from tests.support.provider.script import Answer, Break, Call, Hold, call

LEAD_THINKING, EXPLORER_THINKING, LATER_THINKING = 20_000, 10_000, 1_500
MISTAKES = {
    "reset": {"breaks": Break("arguments", "reset")},
    "end": {"breaks": Break("text", "end")},
    "error": {"breaks": Break("thinking", "error")},
    "stall": {"hold": Hold("arguments")},
    "none": {},
}
QUESTIONS = ["Does the most direct line work?", "Is there a safer way round?", "What if we start at the far side?"]
HELPER = """sizes = {name: len(repr(value)) for name, value in board.items()}
for name in sorted(sizes):
    print(name, "takes", sizes[name], "characters")"""


class Realistic:
    """`folder` is the arcade's data folder. `seed` chooses the loose forms. With no `speed`, nothing waits."""

    def __init__(self, folder, *, mishap="reset", seed=0, speed=None):
        self._plans = Plans(folder)
        self._mishap = MISTAKES[mishap]
        self._seed = seed
        self._speed = speed
        """Tokens a second."""
        self._serials = count(1)
        self._second_turns = {}
        """For each run, the request that met its mishap."""

    def __call__(self, request):
        plan = self._plans.of(request)
        if plan is None or not plan.moves:
            return call("give_up", reason="The scripted player found no solution of this board.")
        explorer = re.search(r"You are explorer-(\d+)", request.texts[0]) if "report" in request.tools else None
        turns = _explorer_turns(plan, request, int(explorer[1])) if explorer else _lead_turns(plan, request)
        done = max(map(int, re.findall(r'"call_turn(\d+)_', json.dumps(request.body))), default=0)
        text, calls = turns[min(done, len(turns) - 1)]

        chance = random.Random(f"{self._seed} {explorer and explorer[1]} {done}")
        loose = [
            replace(
                chance.choice(loose_forms(one, request.protocol, moves)),
                id=f"call_turn{done + 1}_{next(self._serials)}",
            )
            for one, moves in calls
        ]
        thinking = LATER_THINKING if done else EXPLORER_THINKING if explorer else LEAD_THINKING
        answer = Answer(text, loose, thinking=thinking)
        if self._speed:
            answer = replace(answer, thinking_seconds=thinking / self._speed, pause=min(0.2, 20 / self._speed))
        is_whole = (request.max_tokens or LEAD_THINKING) > 2 * LATER_THINKING
        is_needed = not explorer or explorer[1] == "1"  # The other explorers may be called off at any time.
        if done and is_whole and is_needed and self._second_turns.setdefault(plan.run, request) is request:
            return replace(answer, **self._mishap)
        return answer


def _call(name, **arguments):
    return [(Call(name, arguments), ())]


def _play(plan, request, moves):
    """Each call that plays these moves, with the moves that it holds."""
    if "drag" in request.tools:
        return [(Call("drag", read_drag(move)._asdict()), ()) for move in moves]
    return [(Call("act", {"moves": plan.world.format_moves(moves)}), moves)] if moves else []


def _helper(request):
    return _call("run_helper", code=HELPER) if "run_helper" in request.tools else []


def _lead_turns(plan, request):
    half = len(plan.moves) // 2
    note = _call("publish", observation="The board is as it began.", plan="Check one line, and then play it.")
    if "explore" in request.tools:
        turns = [
            (
                "There are three ideas worth a try, so I will send an explorer down each.",
                _call("explore", questions=QUESTIONS),
            ),
            (
                "The first explorer's line held when it was replayed, so I will adopt it.",
                _call("adopt", branch="explorer-1"),
            ),
        ]
    else:
        turns = [
            (
                "I think I see the whole line. I will play its first half, and look again.",
                _play(plan, request, plan.moves[:half]),
            ),
            ("The board is as I expected, so here is the rest of the line.", _play(plan, request, plan.moves[half:])),
        ]
    (text, first), second = turns
    last = "That should have solved it, and I have no other idea.", _call("give_up", reason="The plan did not work.")
    return [(text, note + _helper(request) + first), second, last]


def _explorer_turns(plan, request, number):
    """The first explorer solves the board. The others stop halfway."""
    solves = number == 1
    moves = plan.moves if solves else plan.moves[: len(plan.moves) // 2]
    summary = "This line solves it." if solves else "This line leads nowhere that I can see."
    return [
        (
            "I will try the idea on my own copy of the board.",
            _helper(request) + _play(plan, request, moves) or _call("observe"),
        ),
        (
            "I have seen enough to answer the question.",
            _call("report", summary=summary, moves=plan.world.format_moves(moves), solves=solves),
        ),
    ]
