import pytest

from arcade.errors import BadInput, Conflict
from arcade.quotas import OPERATOR
from arcade.reviews.reviewer import review
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from tests.support.games import JIGSAW, WAREHOUSE, finish, open_test_runtime, scripted_runtime, start
from tests.support.provider import Answer, call, in_order
from tests.support.scripts import BLUNDER


async def fork(runtime, run, server=None, **asked):
    seeded, config = await plan_fork(runtime, OPERATOR, run.id, ForkRequest(**asked))
    return await create_run(runtime, OPERATOR, seeded, config, server and server.credentials(config.provider))


async def test_a_retry_starts_just_before_the_fatal_move_with_the_public_notes(tmp_path):
    async with scripted_runtime(tmp_path, BLUNDER) as (runtime, server):
        run = await start(runtime, WAREHOUSE, server, mode="explorers", effort="low")
        parent = await finish(runtime, run)
        with pytest.raises(BadInput, match="only if you trust it"):
            await fork(runtime, run, at="fatal")
        server.script = in_order(call("act", moves="ldrr"))
        retry = await fork(runtime, run, server, at="fatal", base_url=server.base_url("anthropic"))
        game = await finish(runtime, retry)
        assert (await runtime.store.summary(retry.id)).parent == run.id

    started = game.events[0]
    assert (started.fork.run, started.fork.moves) == (run.id, ("r", "l", "r"))
    assert (started.agent, started.mode, started.effort) == (parent.events[0].agent, "explorers", "low")
    assert started.scene["pieces"]["player"] == [1, 2]
    told = server.requests[-1].text
    assert all(part in told for part in ("Ask first.", "explorer-2 says", "You: 1,2"))
    assert "fatal" not in told
    assert (game.end.outcome, game.end.moves, review(game.trace).card.par) == ("solved", 4, 4)


async def test_a_fork_can_start_at_any_event_of_any_branch(tmp_path):
    async with scripted_runtime(tmp_path, BLUNDER) as (runtime, server):
        run = await start(runtime, WAREHOUSE, server)
        parent, players = await finish(runtime, run), {"lead": [1, 1]}
        for event in parent.events:
            if event.type == "branch_started":
                players[event.branch] = players["lead"]
            elif event.type in ("moved", "rewound"):
                players[event.branch] = event.patch["pieces"]["player"]
            child = await fork(runtime, run, at=event.seq, agent="external")
            assert child.branches.lead.session.scene["pieces"]["player"] == players[event.branch]
        with pytest.raises(BadInput, match="the branches are lead"):
            await fork(runtime, run, at=1, branch="explorer-1", agent="planner")
        with pytest.raises(BadInput, match="no event 999"):
            await fork(runtime, run, at=999)


@pytest.mark.parametrize(
    ("level", "asked"), [(JIGSAW, {}), ("klotski-cursor/make-way", {}), (WAREHOUSE, {"observation": "picture"})]
)
async def test_a_fork_of_a_fork_goes_on_from_the_same_board(tmp_path, level, asked):
    async with open_test_runtime(tmp_path) as runtime:
        run = await start(runtime, level, mode="solo")
        lengths = []
        for _ in range(3):
            game = await finish(runtime, run)
            lengths.append((game.end.outcome, game.end.moves))
            run = await fork(runtime, run, at=game.of("moved")[0].seq, **asked)
        await finish(runtime, run)
        with pytest.raises(BadInput, match="no fatal move"):
            await fork(runtime, run, at="fatal")
    assert lengths == [("solved", lengths[0][1] - played) for played in range(3)]


async def test_a_run_in_play_cannot_be_forked_and_an_interrupted_one_goes_on(tmp_path):
    async with scripted_runtime(tmp_path, in_order(call("act", moves="d"), Answer(delay=120))) as (runtime, server):
        run = await start(runtime, WAREHOUSE, server, mode="solo")
        await server.wait_for(requests=2)
        with pytest.raises(Conflict, match="still in play"):
            await fork(runtime, run, agent="planner")
    async with open_test_runtime(tmp_path) as runtime:
        assert (await finish(runtime, run)).end.outcome == "interrupted"
        game = await finish(runtime, await fork(runtime, run, agent="planner"))
    assert (game.end.outcome, game.moves()) == ("solved", "rr")


async def test_a_fork_of_a_solved_board_ends_solved_without_contacting_the_provider(tmp_path):
    async with scripted_runtime(tmp_path, None) as (runtime, server):
        parent = await start(runtime, WAREHOUSE, mode="solo")
        await finish(runtime, parent)
        solved, _ = await plan_fork(runtime, OPERATOR, parent.id, ForkRequest())
        config = RunConfig(agent="anthropic:no-such-model")
        game = await finish(
            runtime, await create_run(runtime, OPERATOR, solved, config, server.credentials("anthropic"))
        )
    assert [event.type for event in game.events] == ["run_started", "run_finished"]
    assert game.end.outcome == "solved"
