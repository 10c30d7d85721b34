import gzip
import json

import pytest

from arcade.cli.commands import review as review_command
from arcade.quotas import OPERATOR
from arcade.reviews import jobs
from arcade.reviews.reviewer import review
from arcade.reviews.score import with_score
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from arcade.runs.run import SeededLevel
from arcade.storage.reviews import save_review, stored_review
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, WAREHOUSE, cast, finish, open_test_runtime, play, start
from tests.support.live import SOLUTION, TASK, WRONG_ANSWER, claim_on_a_tab, counters_as_web_tasks
from tests.support.scripts import GIVE_UP, act, explore, report, turn

RESTART = ("rewind", {"revision": 0})
NEW_FIELDS = ("undone", "score", "score_at_least", "score_note")


async def by_hand(runtime, level, *calls):
    run = await create_run(runtime, OPERATOR, SeededLevel(find_level(level)), RunConfig(agent="external"))
    for one in calls:
        await runtime.external_runs.call(OPERATOR, run.id, *one)
    return await finish(runtime, run)


def recomputed(card):
    return 50 + 50 * card.par_lower_bound // (card.length + card.undone + card.wrong_attempts)


@pytest.mark.parametrize(
    ("level", "calls", "score", "counts"),
    [
        (CORRIDOR, [act("rr")], 100, "par 2 ÷ (2 moves + 0 undone + 0 wrong attempts)"),
        (CORRIDOR, [act("u"), act("rlrr")], 70, "par 2 ÷ (4 moves + 0 undone + 1 wrong attempt)"),
        # Taking a mistake back costs what walking back would have.
        (CORRIDOR, [act("rl"), RESTART, act("rr")], 75, "par 2 ÷ (2 moves + 2 undone + 0 wrong attempts)"),
        (CORRIDOR, [act("r"), RESTART, ("rewind", {"revision": 1}), act("r")], 100, "(2 moves + 0 undone"),
        # Walking is free in pushes, undone or not.
        (WAREHOUSE, [act("dudrr")], 100, "par 2 ÷ (2 pushes + 0 undone"),
        (WAREHOUSE, [act("rd"), RESTART, act("drr")], 83, "par 2 ÷ (2 pushes + 1 undone"),
        (CORRIDOR, [GIVE_UP], 0, "An unsolved run scores 0."),
        (CORRIDOR, [act("r"), GIVE_UP], 0, "An unsolved run scores 0."),
    ],
)
async def test_the_score_follows_from_the_counts_beside_it(tmp_path, level, calls, score, counts):
    async with open_test_runtime(tmp_path) as runtime:
        card = review((await by_hand(runtime, level, *calls)).trace).card
    assert (card.score, card.score_at_least) == (score, False)
    assert counts in card.score_note
    assert score == 0 or score == recomputed(card)


@pytest.mark.parametrize("level", ["maze-fog/9x9@1", "escape-3d/the-clockwork-mouse"])
async def test_a_world_that_hides_things_is_scored_against_its_own_par(tmp_path, level):
    async with open_test_runtime(tmp_path) as runtime:
        found = review((await finish(runtime, await start(runtime, level, mode="solo"))).trace)
    card = found.card
    assert 50 < card.score == recomputed(card) <= 100
    assert f"par {card.par_length} ÷ ({card.length} {found.metric} " in card.score_note


async def test_an_explorers_wrong_attempts_count_and_its_legal_moves_are_declared(tmp_path):
    script = cast(lead=[turn(explore(1)), turn(act("rr"))], explorers=[turn(act("ru")), turn(report("r", False))])
    card = review((await play(tmp_path, CORRIDOR, script)).trace).card
    assert card.score == 83
    assert card.score_note.endswith("1 wrong attempt), rounded down. It leaves out 1 legal move on copies.")


async def test_other_endings_and_unproved_pars(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        trace = (await by_hand(runtime, CORRIDOR, act("rlrr"))).trace
    found = review(trace)

    def card(solvable=True, **changes):
        unscored = found.card.model_copy(update={"score": None, **changes})
        return with_score(found.model_copy(update={"card": unscored, "solvable": solvable}), trace.started).card

    for outcome, cause, score in [
        ("failed", "provider", None),
        ("out_of_budget", "provider", None),
        ("interrupted", "service", None),
        ("stopped", "person", None),
        ("failed", None, None),
        ("gave_up", None, 0),
        ("out_of_budget", "limit", 0),
        ("failed", "agent", 0),
    ]:
        assert card(outcome=outcome, cause=cause).score == score
    assert "not the player's loss" in card(outcome="failed", cause="provider").score_note
    assert [card(solvable, outcome="gave_up").score for solvable in (False, None)] == [None, 0]
    unproved = [card(par_length=None, par_lower_bound=bound) for bound in (None, 1)]
    assert [(one.score, one.score_at_least) for one in unproved] == [(50, True), (62, True)]
    assert [card(par_lower_bound=999, length=1000).score, card(length=10**6).score] == [99, 50]


async def test_the_terminal_and_its_json_give_the_score(tmp_path, capsys):
    async with open_test_runtime(tmp_path) as runtime:
        trace = (await by_hand(runtime, CORRIDOR, act("u"), act("rlrr"))).trace
    (file := tmp_path / "run.jsonl").write_bytes(b"".join(trace.file_lines()))
    review_command.review(str(file))
    assert "Score: 70 of 100. 50 for solving + 50 " in capsys.readouterr().out
    review_command.review(str(file), as_json=True)
    assert json.loads(capsys.readouterr().out)["card"]["score"] == 70


async def test_a_fork_just_before_the_end_gains_nothing(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        lost = await by_hand(runtime, CORRIDOR, act("rlr"), GIVE_UP)
        request = ForkRequest(at=lost.of("moved")[-1].seq, agent="planner", mode="solo")
        fork = await create_run(runtime, OPERATOR, *await plan_fork(runtime, OPERATOR, lost.events[0].run, request))
        card = review((await finish(runtime, fork)).trace).card
    assert (card.outcome, card.score) == ("solved", None)


async def test_a_live_world_is_scored_by_its_checker_and_a_claim_is_not(tmp_path):
    with counters_as_web_tasks():
        plays = [[act(SOLUTION)], [act("click e9"), act(SOLUTION)], [act(WRONG_ANSWER)]]
        games = [await play(tmp_path, TASK, cast(lead=list(map(turn, calls)))) for calls in plays]
        games.append(await claim_on_a_tab(tmp_path))
        assert [review(game.trace).card.score for game in games] == [100, 75, 0, None]


@pytest.mark.parametrize(("method", "read"), [(6, jobs.packed_review), (-6, jobs.any_stored_review)])
async def test_a_stored_review_gains_its_score_and_is_not_searched_again(tmp_path, method, read):
    async with open_test_runtime(tmp_path) as runtime:
        game = await by_hand(runtime, WAREHOUSE, act("rd"), RESTART, act("drr"))
        run, found = game.events[0].run, review(game.trace).model_copy(update={"summary": "From a long search."})
        old = found.model_dump(mode="json", exclude={"card": set(NEW_FIELDS)})
        runtime.store.query(save_review, run, method, gzip.compress(json.dumps(old).encode()))

        assert read(runtime.store, run).unpack() == found
        assert runtime.store.query(stored_review, run, jobs.METHOD if method > 0 else jobs.BRIEF_METHOD)
