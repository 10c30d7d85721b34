"""An escape room in three dimensions, through the rest of the arcade."""

import pytest

from arcade.quotas import OPERATOR
from arcade.reviews.reviewer import review
from arcade.runs.config import ForkRequest
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from tests.support.games import cast, finish, open_test_runtime, play, start
from tests.support.provider import call

PORCH = "escape-3d/the-spare-key"
TO_THE_KEY = "go to doormat; search doormat; go to brass-key; take brass-key"


@pytest.mark.parametrize(
    ("level", "mode", "outcome"),
    [("the-clockwork-mouse", "team", "solved"), ("counting-birds", "solo", "gave_up")],
)
async def test_the_planner_gets_as_far_as_in_the_flat_room_and_is_never_too_far(tmp_path, level, mode, outcome):
    async with open_test_runtime(tmp_path, "wasm") as runtime:
        await runtime.sandbox.settled()
        game = await finish(runtime, await start(runtime, f"escape-3d/{level}", mode=mode))
    card = review(game.trace).card
    assert (card.outcome, card.discoveries[0].missed) == (outcome, [])
    assert not [event.move for event in game.of("rejected") if event.reason.startswith("too far")]


async def test_an_explorer_walks_on_its_own_and_its_moves_are_adopted_verified_graded_and_forked(tmp_path):
    script = cast(
        lead=[
            call("explore", questions=["The key?"]),
            call("act", moves="inspect door"),
            call("adopt", branch="explorer-1"),
            call("act", moves="go to door; unlock door; escape"),
        ],
        explorers=[call("act", moves=TO_THE_KEY), call("report", summary="", moves=TO_THE_KEY, solves=False)],
    )
    game = await play(tmp_path, PORCH, script)
    assert [event.reason for event in game.of("rejected")] == ["too far: door is 6.8 m away. Write: go to door"]
    graded = review(game.trace)
    assert (graded.metric, graded.card.moves, graded.card.length, graded.card.par_length) == ("actions", 7, 4, 4)
    assert graded.summary.startswith("Solved in 7 moves, with 4 actions against a par of 4.")

    async with open_test_runtime(tmp_path) as runtime:
        request = ForkRequest(agent="external", at=game.of("moved", "lead")[0].seq)
        fork = await create_run(runtime, OPERATOR, *await plan_fork(runtime, OPERATOR, game.events[0].run, request))
        seen = await runtime.external_runs.call(OPERATOR, fork.id, "observe", {})
    x, y = game.of("moved", "lead")[0].patch["space"]["at"]
    assert f"You stand at {x:g} {y:g}," in seen.text
