import pytest

from arcade.errors import BadInput
from arcade.quotas import OPERATOR
from arcade.reviews.packing import PackedReview
from arcade.reviews.position import Place, position_at
from arcade.reviews.quiz import grade_guess
from arcade.reviews.reviewer import review
from arcade.reviews.solvability import Solvability, check_solvability
from arcade.runs.config import ForkRequest
from arcade.runs.fork import plan_fork
from tests.support.games import CORRIDOR, cast, finish, play, scripted_runtime, start
from tests.support.live import SOLUTION, TASK, WRONG_ANSWER, claim_on_a_tab, counters_as_web_tasks
from tests.support.scripts import GIVE_UP, act, explore, report, turn


@pytest.fixture(autouse=True)
def world():
    with counters_as_web_tasks() as world:
        yield world


def lead(*calls):
    return cast(lead=[turn(one) for one in calls])


def kinds(found):
    return [(one.category, one.kind, one.branch) for one in found.mistakes]


async def test_a_solve_has_no_par_and_no_grades_and_is_settled(tmp_path):
    game = await play(tmp_path, TASK, lead(act("click e9"), act(SOLUTION)))
    found = review(game.trace)

    assert found.summary == "Solved in 3 moves, as judged by the task's own checker. 1 move was refused."
    assert [move.grade for move in found.moves] == ["unknown"] * 3
    assert (found.card.par, found.fatal, found.mistakes, found.is_settled) == (None, None, [], True)
    assert (found.card.cost_usd, found.card.branches[0].model_calls) == (game.end.cost_usd, 2)
    assert "the task's own checker is the only grade" in found.caveat
    assert PackedReview.of(found).unpack() == found


async def test_a_pure_world_has_no_caveat(tmp_path):
    found = review((await play(tmp_path, CORRIDOR, lead(act("rr")))).trace)

    assert {"caveat", "differing_copies"}.isdisjoint(found.model_dump() | found.card.model_dump())


async def test_the_move_that_drew_a_wrong_verdict_is_fatal_and_a_fork_retries_it(tmp_path):
    async with scripted_runtime(tmp_path, lead(act(WRONG_ANSWER))) as (runtime, server):
        run = await start(runtime, TASK, server)
        game = await finish(runtime, run)
        retry, _ = await plan_fork(runtime, OPERATOR, run.id, ForkRequest(at="fatal", agent="external"))
    found = review(game.trace)

    assert [move.grade for move in found.moves] == ["unknown", "fatal"]
    assert (found.fatal_move, found.fatal.cause, retry.fork.moves) == (2, "That is wrong.", ("click e1",))
    assert kinds(found) == [("fatal_move", "wrong answer", "lead"), ("unsolved", "wrong answer", "lead")]
    assert found.summary.startswith("Gave a wrong answer after 2 moves.")
    assert "An earlier action may have been the real mistake." in found.summary

    first, last = (event.seq for event in game.of("moved"))
    before, after = (check_solvability(position_at(game.trace, at, None), may_search=True) for at in (first, last))
    assert before == Solvability(lost=False)
    assert (after.lost, after.cause, after.before) == (True, "That is wrong.", Place(at=first, branch="lead"))
    with pytest.raises(BadInput, match="a guess cannot be graded"):
        grade_guess(position_at(game.trace, first, None), "click e1")


async def test_explorers_claims_wrong_answers_and_differing_copies_are_counted(tmp_path, world):
    world.later_copies = "pixels"
    script = cast(
        lead=[turn(explore(2)), turn(GIVE_UP)],
        explorer_1=[turn(act("click e2")), turn(report(SOLUTION, True))],
        explorer_2=[turn(report("click e2", True))],
    )
    game = await play(tmp_path, TASK, script)
    found = review(game.trace)

    assert [(one.claim_held, one.ignored, one.fatal_move) for one in found.explorers] == [
        (True, True, 1),
        (False, False, None),
    ]
    assert sorted(kinds(found)) == [
        ("false_claim", "moves that do not solve", "explorer-2"),
        ("ignored_report", "solution", "explorer-1"),
        ("unsolved", "gave up", "lead"),
    ]
    assert (found.fatal, found.card.wrong_attempts, found.is_settled) == (None, 1, True)
    assert found.card.differing_copies == len(game.notices("differs")) == 4
    assert "1 wrong answer was tried on copies. 4 rebuilt copies differed" in found.summary


async def test_a_claim_is_marked_unchecked_and_is_neither_a_solve_nor_a_mistake(tmp_path):
    found = review((await claim_on_a_tab(tmp_path)).trace)

    assert found.summary == "Claimed to be done, unchecked, after 2 moves."
    assert (found.solvable, found.mistakes) == (None, [])
    assert "the agent's own word" in found.caveat
