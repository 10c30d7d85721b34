"""What a review names as a run's mistakes, and what it leaves alone."""

import threading
from bisect import bisect

import pytest
import pytest_asyncio

from arcade.quotas import OPERATOR
from arcade.reviews.mistakes import improves, is_ignored
from arcade.reviews.reviewer import review
from arcade.reviews.shared_searches import SharedSearches
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from puzzles.registry import find_level
from puzzles.solving.evaluation import DEAD, UNKNOWN, Evaluation
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE, cast, finish, open_test_runtime, scripted_runtime, start
from tests.support.plugin_agents import register
from tests.support.provider import Answer, HttpFault, in_order
from tests.support.scripts import GIVE_UP, act, explore, report, turn

pytestmark = pytest.mark.asyncio(loop_scope="module")

OBSERVE = turn(("observe", {}))


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def played(tmp_path_factory):
    async with scripted_runtime(tmp_path_factory.mktemp("data"), None) as (runtime, server):

        async def trace_of(level, script, **asked):
            server.script = script
            return (await finish(runtime, await start(runtime, level, server, **asked), server)).trace

        yield trace_of


def in_play(found):
    return [one for one in found.mistakes if one.category != "unsolved"]


def kinds(found):
    return [(one.category, one.kind, one.branch) for one in in_play(found)]


@pytest.mark.parametrize(
    ("moves", "solves", "then", "expected"),
    [
        ("drr", True, [GIVE_UP], [("ignored_report", "solution")]),
        ("drr", False, [act("dr"), GIVE_UP], [("ignored_report", "solution")]),
        ("dr", False, [GIVE_UP], [("ignored_report", "progress")]),
        ("dr", True, [GIVE_UP], [("false_claim", "moves that do not solve"), ("ignored_report", "progress")]),
        ("u", True, [GIVE_UP], [("false_claim", "illegal move")]),
        ("drr", True, [("adopt", {"branch": "explorer-1"})], []),
        ("drr", True, [act("drr")], []),
        ("drr", True, [act("du"), act("drr")], [("ignored_report", "shorter solution")]),
        ("dudrr", True, [act("drr")], []),
        ("dr", False, [act("dudrr")], []),
        ("drddd", False, [GIVE_UP], []),
        ("dr", False, [act("dudr"), GIVE_UP], []),
        ("d", False, [GIVE_UP], []),
        ("rd", False, [GIVE_UP], []),
    ],
)
async def test_a_report_is_judged_by_its_replay_and_by_how_near_the_lead_came(played, moves, solves, then, expected):
    script = cast(lead=[turn(explore(1)), turn(*then)], explorers=[turn(report(moves, solves))])
    trace = await played(WAREHOUSE, script, mode="explorers")
    found = review(trace)
    assert kinds(found) == [(*one, "explorer-1") for one in expected]
    assert all(trace.events[one.seq - 1].type == "branch_reported" for one in in_play(found))
    assert found.undecided == []


async def test_a_lead_that_had_no_further_turn_ignored_nothing(played):
    script = cast(lead=[turn(explore(1))], explorers=[turn(report("dr", False))])
    found = review(await played(WAREHOUSE, script, mode="explorers", limits={"max_turns": 1}))
    assert (found.explorers[0].improves, in_play(found)) == (True, [])


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        (["rlrl"], []),
        (["rlrlrlrl"], [("repeated moves", 5, "3 more moves")]),
        (["u", "u"], []),
        (["u", "r", "l", "u", "u", "u"], [("repeated refusals", 5, "4 times")]),
    ],
)
async def test_a_loop_begins_at_the_third_try_and_counts_once(played, turns, expected):
    trace = await played(CORRIDOR, in_order(turn(*map(act, turns), GIVE_UP)), mode="solo")
    tries = [event.seq for event in trace.events if event.type in ("moved", "rejected")]
    found = in_play(review(trace))
    assert [(one.kind, tries.index(one.seq) + 1) for one in found] == [one[:2] for one in expected]
    assert all(words in one.text for one, (*_, words) in zip(found, expected, strict=True))


@pytest.mark.parametrize(
    ("turns", "expected"),
    [
        ([OBSERVE] * 2, []),
        ([OBSERVE, OBSERVE, turn(act("r")), OBSERVE], []),
        ([turn(*[("observe", {})] * 3)], []),
        ([OBSERVE, Answer("Hm."), OBSERVE, OBSERVE, OBSERVE], [("repeated turns", 4)]),
        ([Answer("Done.")] * 3, [("repeated turns", 3)]),
        ([turn(act("u"))] * 3, [("repeated refusals", 3)]),
    ],
)
async def test_the_same_turn_a_third_time_without_a_move_is_a_loop(played, turns, expected):
    trace = await played(CORRIDOR, in_order(*turns, turn(GIVE_UP)), mode="solo")
    replies = [event.seq for event in trace.events if event.type == "replied"]
    assert [(one.kind, bisect(replies, one.seq)) for one in in_play(review(trace))] == expected


@pytest.mark.parametrize(
    ("answer", "limits", "kind"),
    [
        (turn(("give_up", {"reason": "The time cap is near."})), {}, "gave up"),
        (OBSERVE, {"max_turns": 1}, "turn cap"),
        (turn(act("rl")), {"max_moves": 1}, "move cap"),
        (OBSERVE, {"max_tokens": 1_000}, "token cap"),
        (OBSERVE, {"max_cost": 0.0001}, "cost cap"),
        (Answer(until=threading.Event()), {"max_seconds": 1}, "time cap"),
        (Answer("Done."), {}, "no usable call"),
        (Answer(stop="refusal"), {}, "refusal"),
        (Answer(stop="context_full"), {}, "context full"),
        (Answer(stop="cut_off"), {}, "reply limit"),
        (turn(act("rr")), {}, None),
        (HttpFault(402, message="No credit."), {}, None),
    ],
)
async def test_an_agents_own_loss_is_named_at_the_runs_last_event(played, answer, limits, kind):
    trace = await played(CORRIDOR, lambda _: answer, mode="solo", limits=limits)
    found = [(one.kind, one.seq) for one in review(trace).mistakes if one.category == "unsolved"]
    assert found == ([(kind, trace.finished.seq)] if kind else [])


@pytest.mark.parametrize(("crashes", "kind"), [(True, "crash"), (False, "returned unsolved")])
async def test_a_plug_ins_tool_calls_are_its_turns_and_its_ending_is_named(tmp_path, monkeypatch, crashes, kind):
    async def mine(game):
        for _ in range(3):
            await game.publish("A corridor.", "Wait.")
        assert not crashes

    register(monkeypatch, mine)
    async with open_test_runtime(tmp_path) as runtime:
        run = await create_run(
            runtime, OPERATOR, SeededLevel(find_level(CORRIDOR)), RunConfig(agent="mine", mode="solo"), None
        )
        trace = (await finish(runtime, run)).trace
    assert [one.kind for one in review(trace).mistakes] == ["repeated turns", kind]


async def test_an_explorer_may_replay_its_moves_after_a_reset_and_may_lose_its_board(played):
    tries = turn(*[act("rd"), ("reset", {})] * 3, report("", False))
    script = cast(lead=[turn(explore(1)), Answer(stop="cut_off"), turn(act("rd"), GIVE_UP)], explorers=[tries])
    found = review(await played(WAREHOUSE, script, mode="explorers"))
    assert kinds(found) == [("cut_off", "lead", "lead"), ("fatal_move", "crate on a wall", "lead")]


async def test_what_no_search_proves_is_undecided_and_not_counted(played, monkeypatch):
    script = cast(lead=[turn(explore(1)), turn(act("d"), GIVE_UP)], explorers=[turn(report("dr", False))])
    trace = await played(WAREHOUSE, script, mode="explorers")
    monkeypatch.setattr("puzzles.solving.grading.OVERTIME_SECONDS", -60)
    found = review(trace)
    assert (in_play(found), found.undecided) == ([], ["fatal_move", "ignored_report"])


async def test_bounds_decide_only_where_they_do_not_overlap():
    start, near = Evaluation(True, 10, 14), Evaluation(True, 2, 9)
    assert [improves(start, end) for end in (near, Evaluation(True, 2, 10), UNKNOWN, DEAD)] == [True, None, None, False]
    assert improves(DEAD, DEAD) is False
    assert [is_ignored(near, [later]) for later in (start, DEAD, near, Evaluation(True, 1, 2))] == [
        True,
        True,
        None,
        False,
    ]


async def test_reviews_that_share_their_searches_are_the_same_as_on_their_own(played):
    games = [(WAREHOUSE, "rd"), (WAREHOUSE, "rldr"), (CORRIDOR, "rl")]
    traces = [await played(level, in_order(turn(act(moves), GIVE_UP)), mode="solo") for level, moves in games]
    # Each has a seed of its own, and so another solution.
    traces += [await played(JIGSAW, in_order(turn(GIVE_UP)), mode="solo") for _ in range(4)]
    shared = SharedSearches()
    assert [review(trace, shared=shared) for trace in traces] == list(map(review, traces))
