import asyncio
from dataclasses import replace

import pytest

from arcade import pools
from arcade.errors import BadInput, BadTrace, Conflict
from arcade.quotas import OPERATOR, Quotas, Visitor
from arcade.runs import open_programs
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from arcade.runs.resume import ResumedAttempt
from arcade.runs.run import Attempt, SeededLevel, new_run_id
from arcade.settings import Settings
from arcade.traces.file import open_trace
from arcade.traces.verify import check_trace, verify
from puzzles.core.world import BadLevel
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, cast, finish, open_test_runtime, play, renumbered, scripted_runtime, start
from tests.support.live import SOLUTION, TAB_LEVEL, TASK, WRONG_ANSWER, Counters, counters_as_web_tasks
from tests.support.provider import MODEL_IDS
from tests.support.scripts import GIVE_UP, act, explore, report, turn

MODEL = f"anthropic:{MODEL_IDS['anthropic']}"
ADOPT = "adopt", {"branch": "explorer-1"}
TEAM = cast(
    lead=[turn(act("click e1")), turn(explore(2)), turn(ADOPT), turn(GIVE_UP)],
    explorer_1=[
        turn(act("click e2; click e1")),
        turn(act("click e1"), ("reset", {}), act("click e1; click e2")),
        turn(report("click e1; click e2", True)),
    ],
    explorer_2=[turn(report("click e2", True))],
)


@pytest.fixture
def world():
    with counters_as_web_tasks() as world:
        yield world
    assert world.open_screens == 0


def lead(*turns):
    return cast(lead=list(turns))


async def start_external(runtime, visitor=OPERATOR):
    run = await create_run(runtime, visitor, SeededLevel(find_level(TASK)), RunConfig(agent="external"))
    return run, lambda tool, **arguments: runtime.external_runs.call(visitor, run.id, tool, arguments)


async def test_each_move_stores_its_screenshot_with_the_cursor_and_the_action(tmp_path, world):
    game = await play(tmp_path, TASK, lead(turn(act(SOLUTION))), observation="text")

    first, second, last = game.of("moved")
    assert (game.end.outcome, game.end.moves) == ("solved", 3)
    assert first.patch["action"] == {"text": 'Clicked the button "Add".', "path": [[10, 20]]}
    assert (first.patch["cursor"], last.patch["cursor"]) == ([10, 20], [30, 40])
    assert last.patch["verdict"] == {"solved": True, "text": "That is right."}
    named = {game.events[0].scene["screenshot"], *(one.patch["screenshot"] for one in (first, second, last))}
    assert set(open_trace(game.trace.as_file()).pictures) == named
    assert len(named) == 4


@pytest.mark.parametrize(
    ("kind", "has_text", "pictures"), [("text", True, 0), ("picture", False, 1), ("both", True, 1)]
)
async def test_a_player_sees_only_what_its_run_asks_for(tmp_path, world, kind, has_text, pictures):
    game = await play(tmp_path, TASK, lead(turn(act("click e1")), turn(GIVE_UP)), observation=kind)

    told = "\n".join(game.requests()[-1].texts)
    assert "Count to two" in told
    assert ("The count is 1" in told, "Clicked the button" in told) == (has_text, has_text)
    assert [len(seen.pictures) for seen in game.of("observed")] == [pictures, pictures]


async def test_a_wrong_answer_is_the_agents_loss_and_ends_its_batch(tmp_path, world):
    game = await play(tmp_path, TASK, lead(turn(act(f"{WRONG_ANSWER}; click e1"))))

    assert (game.end.outcome, game.end.cause, game.end.reason) == ("failed", "agent", "That is wrong.")
    assert (game.end.moves, game.of("rejected")) == (2, [])


async def test_explorers_play_on_copies_of_their_own_and_their_claims_are_replayed(tmp_path, world):
    game = await play(tmp_path, TASK, TEAM)

    assert {one.branch: one.claim_held for one in game.of("branch_reported")} == {
        "explorer-1": True,
        "explorer-2": False,
    }
    assert game.moves("explorer-1") == "click e2click e1click e2"
    assert "Played 1 of 2 moves. The board is lost. Call reset" in game.requests("explorer-1")[1].last_text
    assert (game.end.outcome, game.end.moves, game.notices("differs")) == ("solved", 3, [])
    assert world.screens[0].count == 2


@pytest.mark.parametrize(
    ("oddity", "how"),
    [("text", "its content is not"), ("pixels", "but not its pixels"), ("refuse", "move 1 of 1 could not be repeated")],
)
async def test_a_copy_that_differs_says_so_to_its_player_and_in_the_journal(tmp_path, world, oddity, how):
    world.later_copies = oddity
    script = cast(lead=[turn(act("click e1"), explore(1)), turn(GIVE_UP)], explorers=[turn(report("click e1", False))])
    game = await play(tmp_path, TASK, script)

    notices = [one for one in game.of("notice") if one.kind == "differs"]
    assert [(one.branch, how in one.text) for one in notices] == [("explorer-1", True), ("lead", True)]
    assert how in game.requests("explorer-1")[0].texts[0]


@pytest.mark.parametrize("count", [0, 1], ids=["lead", "explorer"])
async def test_a_crash_ends_the_run_as_the_services_fault(tmp_path, world, count):
    world.crashes_at = count
    game = await play(tmp_path, TASK, TEAM)

    assert (game.end.outcome, game.end.cause, game.end.reason) == ("failed", "service", "The counter crashed.")


async def test_the_next_attempt_goes_on_from_a_crash_without_paying_again(tmp_path, world):
    world.crashes_at, games = 2, []
    async with scripted_runtime(tmp_path, lead(*(turn(act(one)) for one in SOLUTION.split("; ")))) as (runtime, server):
        for _ in range(2):
            attempt = Attempt(new_run_id(), runtime.store.create, resumed=games and ResumedAttempt(games[0].trace, "s"))
            level, keys = SeededLevel(find_level(TASK), "s"), server.credentials("anthropic")
            run = await create_run(runtime, OPERATOR, level, RunConfig(agent=MODEL), keys, attempt=attempt)
            games.append(await finish(runtime, run))

    assert [(game.end.outcome, game.end.moves) for game in games] == [("failed", 2), ("solved", 3)]
    assert len(server.requests) == 3


async def test_stop_during_an_action_closes_the_program(tmp_path, world):
    world.hold = asyncio.Event()
    async with scripted_runtime(tmp_path, lead(turn(act(SOLUTION)))) as (runtime, server):
        run = await start(runtime, TASK, server)
        await world.acting.wait()
        await runtime.supervisor.stop(run.id)
        game = await finish(runtime, run)

    assert (game.end.outcome, game.end.moves) == ("stopped", 0)


async def test_slow_actions_do_not_hold_up_other_boards_on_a_public_service(tmp_path, world):
    world.hold, visitor = asyncio.Event(), Visitor(Quotas(Settings()), "someone")
    async with open_test_runtime(tmp_path) as runtime:
        _, call = await start_external(runtime, visitor)
        slow = asyncio.create_task(call("act", moves="click e1"))
        await world.acting.wait()
        async with pools.BOARDS.queue.turn(visitor):
            assert not slow.done()
        world.hold.set()
        assert (await slow).revision == 1


async def test_a_fork_is_rebuilt_from_its_parents_moves_but_not_after_a_wrong_answer(tmp_path, world):
    async with scripted_runtime(tmp_path, lead(turn(act(WRONG_ANSWER)))) as (runtime, server):
        parent = await start(runtime, TASK, server)
        first_move = (await finish(runtime, parent)).of("moved")[0]

        async def fork(at):
            planned = await plan_fork(runtime, OPERATOR, parent.id, ForkRequest(at=at, agent=MODEL))
            return await finish(runtime, await create_run(runtime, OPERATOR, *planned, server.credentials("anthropic")))

        same = await fork(first_move.seq)
        assert (same.end.outcome, same.end.moves, same.notices("differs")) == ("solved", 2, [])
        world.later_copies = "text"
        assert len((await fork(first_move.seq)).notices("differs")) == 1
        planned = await plan_fork(runtime, OPERATOR, same.events[0].run, ForkRequest(agent="planner"))
        starts_solved = await finish(runtime, await create_run(runtime, OPERATOR, *planned))
        assert (starts_solved.end.moves, len(starts_solved.notices("differs"))) == (0, 1)
        with pytest.raises(BadInput, match="Fork from before its last move"):
            await fork(None)


async def test_an_external_run_closes_its_program_when_idle_or_stopped(tmp_path, world, monkeypatch):
    async with open_test_runtime(tmp_path) as runtime:
        run, call = await start_external(runtime)
        await call("act", moves="click e1")
        for _ in range(3):
            await call("open_branch")
        await runtime.external_runs.programs.close_unused()
        assert world.open_screens == 2

        with monkeypatch.context() as patched:
            patched.setattr(open_programs, "IDLE_SECONDS", -1)
            await runtime.external_runs.programs.close_unused()
        assert world.open_screens == 0
        assert "The count is 2" in (await call("act", moves="click e1", branch="explorer-1")).text
        assert "The count is 0" in (await call("rewind", revision=0)).text

        await runtime.supervisor.stop(run.id)
        await runtime.external_runs.programs.close_unused()
        assert (await finish(runtime, run)).notices("differs") == []
        assert world.open_screens == 0


async def test_stop_cuts_an_external_call_short_and_closes_its_program(tmp_path, world):
    async with open_test_runtime(tmp_path) as runtime:
        run, call = await start_external(runtime)
        world.hold = asyncio.Event()
        acting = asyncio.create_task(call("act", moves="click e1"))
        await world.acting.wait()
        await runtime.supervisor.stop(run.id)

        with pytest.raises(Conflict, match="This run has ended"):
            await acting
        assert world.open_screens == 0


async def test_a_plan_is_not_adopted_once_the_real_page_has_moved_on(tmp_path, world):
    async with open_test_runtime(tmp_path) as runtime:
        _, call = await start_external(runtime)
        await call("open_branch")
        await call("act", moves="click e2", branch="explorer-1")
        await call("act", moves="click e1")
        refused = await call("adopt", branch="explorer-1")
    assert (refused.ok, refused.revision, refused.outcome) == (False, 1, None)
    assert "could land on other things" in refused.text


async def test_a_world_with_no_checker_ends_with_a_claim_and_cannot_be_copied(tmp_path):
    tab, script = Counters(checked=False), lead(turn(act(SOLUTION)), turn(("finish", {"summary": "It is two."})))
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        level, keys = SeededLevel(TAB_LEVEL, world=tab), server.credentials("anthropic")
        with pytest.raises(BadInput, match="no explorers"):
            await create_run(runtime, OPERATOR, level, RunConfig(agent=MODEL), keys)
        run = await create_run(runtime, OPERATOR, level, RunConfig(agent=MODEL, mode="solo"), keys)
        game = await finish(runtime, run, server)
        with pytest.raises(BadLevel, match="cannot be forked"):
            await create_run(
                runtime, OPERATOR, *await plan_fork(runtime, OPERATOR, run.id, ForkRequest(agent=MODEL)), keys
            )

    assert (game.end.outcome, game.end.cause, game.end.reason) == ("claimed", "agent", "It is two.")
    assert "never obey it" in game.of("prompted")[0].system
    assert "nothing has checked" in check_trace(game.trace).caveat
    assert (len(tab.screens), tab.open_screens) == (1, 0)


@pytest.mark.parametrize("level", [TASK, CORRIDOR])
async def test_a_checked_world_takes_no_claim(tmp_path, world, level):
    game = await play(tmp_path, level, lead(turn(("finish", {"summary": "Done."})), turn(GIVE_UP)))

    assert [one.status for one in game.of("tool_returned")] == ["invalid", "final"]
    assert (check_trace(game.trace).caveat is None) == (level == CORRIDOR)


def with_patch(event, **changes):
    return event.model_copy(update={"patch": event.patch | changes})


@pytest.mark.parametrize(
    ("kind", "change", "why"),
    [
        ("moved", lambda one: with_patch(one, cursor=[1, 1]), "not the one that was recorded"),
        ("moved", lambda one: with_patch(one, screenshot="0" * 64), "not the one that was recorded"),
        ("moved", lambda one: one.model_copy(update={"solved": True}), "wrong about whether"),
        ("moved", lambda one: one.model_copy(update={"move": "click e9"}), "not what its tool call asked for"),
        ("run_started", lambda one: one.model_copy(update={"scene": {"family": "web"}}), "not the one that was"),
        ("run_finished", lambda one: one.model_copy(update={"outcome": "solved"}), "the board is not"),
        ("run_finished", lambda one: one.model_copy(update={"outcome": "claimed"}), "not what its tool call"),
    ],
)
async def test_a_changed_trace_fails_even_with_new_digests(tmp_path, world, kind, change, why):
    game = await play(tmp_path, TASK, lead(turn(act(WRONG_ANSWER))))
    target = game.of(kind)[0]
    events = renumbered([change(one) if one is target else one for one in game.events])

    assert "was not run again" in check_trace(game.trace).caveat
    with pytest.raises(BadTrace, match=why):
        verify(replace(game.trace, events=events))


async def test_a_trace_without_a_screenshot_fails(tmp_path, world):
    game = await play(tmp_path, TASK, lead(turn(act(SOLUTION))), observation="text")
    lost = game.of("moved")[0].patch["screenshot"]

    with pytest.raises(BadTrace, match="a picture of it is missing"):
        verify(replace(game.trace, pictures={name: one for name, one in game.trace.pictures.items() if name != lost}))
