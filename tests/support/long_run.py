"""A scripted run of over 5,000 events, for `benchmarks.page`. It is played into a data folder, and its id printed."""

import asyncio
import random
import sys
from contextlib import suppress
from pathlib import Path

from puzzles.core.world import IllegalMove
from puzzles.registry import FAMILIES, find_level
from tests.support.games import cast, play
from tests.support.scripts import act, report, turn

LEVEL = "sokoban/stockroom"
ROUNDS = 12
QUESTIONS = ["Is the top crate free?", "Can we get behind the pair?", "Which goal is first?", "Is the left wall safe?"]
LIMITS = {"max_cost": 2, "max_turns": 100, "max_explorers": 100}
HELPER = "run_helper", {"code": "for name, value in board.items():\n    print(name, value)"}


def script():
    """In each round the lead plans, sends four explorers, adopts one's plan and walks on. All wander, and err."""
    level = find_level(LEVEL)
    world, chance = FAMILIES[level.family].build(level, ""), random.Random(1)

    def wander(state, length):
        moves = ""
        while len(moves) < length:
            with suppress(IllegalMove):
                move = chance.choice("lurd")
                state, moves = world.apply(state, move), moves + move
        return state, moves

    def publish(plan):
        return "publish", {"observation": "Some crates are still off their goals.", "plan": plan}

    state, lead, explorers = world.start, [], {}
    for _ in range(ROUNDS):
        first = len(explorers) + 1
        ends = [wander(state, 24) for _ in QUESTIONS]
        for number, (_, moves) in enumerate(ends, first):
            explorers[f"explorer_{number}"] = [
                turn(publish("Try the long way round."), act(wander(state, 20)[1])),
                turn(("reset", {}), act(wander(state, 24)[1] + "u" * 9), HELPER),
                turn(("reset", {}), act(moves[:12])),
                turn(act(moves[12:])),
                turn(report(moves, number % 5 == 0)),
            ]
        taken = chance.randrange(len(ends))
        state, moves = wander(ends[taken][0], 20)
        lead += [
            turn(publish("Ask before pushing."), ("explore", {"questions": QUESTIONS})),
            turn(("adopt", {"branch": f"explorer-{first + taken}"})),
            turn(publish("Walk on."), act(moves)),
        ]
    return cast(lead=[*lead, turn(("give_up", {"reason": "It is stuck."}))], **explorers)


if __name__ == "__main__":
    print(asyncio.run(play(Path(sys.argv[1]), LEVEL, script(), sandbox="wasm", limits=LIMITS)).events[0].run)
