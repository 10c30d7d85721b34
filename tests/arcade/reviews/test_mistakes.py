"""What a review names as a run's mistakes, and what it leaves alone."""

import pytest
import pytest_asyncio

from arcade.reviews.mistakes import improves, is_ignored
from arcade.reviews.reviewer import review
from arcade.reviews.shared_searches import SharedSearches
from puzzles.solving.evaluation import DEAD, UNKNOWN, Evaluation
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE, cast, finish, scripted_runtime, start
from tests.support.provider import Answer, in_order
from tests.support.scripts import GIVE_UP, act, explore, report, turn

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def played(tmp_path_factory):
    async with scripted_runtime(tmp_path_factory.mktemp("data"), None) as (runtime, server):

        async def trace_of(level, script, **asked):
            server.script = script
            return (await finish(runtime, await start(runtime, level, server, **asked), server)).trace

        yield trace_of


def kinds(found):
    return [(one.category, one.kind, one.branch) for one in found.mistakes]


@pytest.mark.parametrize(
    ("moves", "solves", "then", "expected"),
    [
        ("drr", True, [GIVE_UP], [("ignored_report", "solution")]),
        ("drr", False, [act("dr"), GIVE_UP], [("ignored_report", "solution")]),
        ("dr", False, [GIVE_UP], [("ignored_report", "progress")]),
        ("dr", True, [GIVE_UP], [("false_claim", "moves that do not solve"), ("ignored_report", "progress")]),
        ("u", True, [GIVE_UP], [("false_claim", "illegal move")]),
        ("drr", True, [("adopt", {"branch": "explorer-1"})], []),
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
    assert all(trace.events[one.seq - 1].type == "branch_reported" for one in found.mistakes)
    assert found.undecided == []


async def test_a_lead_that_had_no_further_turn_ignored_nothing(played):
    script = cast(lead=[turn(explore(1))], explorers=[turn(report("dr", False))])
    found = review(await played(WAREHOUSE, script, mode="explorers", limits={"max_turns": 1}))
    assert (found.explorers[0].improves, found.mistakes) == (True, [])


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
    found = review(trace).mistakes
    assert [(one.kind, tries.index(one.seq) + 1) for one in found] == [one[:2] for one in expected]
    assert all(words in one.text for one, (*_, words) in zip(found, expected, strict=True))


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
    assert (found.mistakes, found.undecided) == ([], ["fatal_move", "ignored_report"])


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
