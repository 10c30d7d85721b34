import pytest

from arcade.errors import Conflict, StorageError
from arcade.quotas import OPERATOR
from arcade.runs import external
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.external import ExternalRuns
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from arcade.traces.stored import stored_trace, trace_in_memory
from arcade.traces.verify import check_trace
from puzzles.registry import find_level
from tests.support.games import JIGSAW, WAREHOUSE


@pytest.fixture
async def runtime(tmp_path):
    async with open_runtime(Settings(data=tmp_path, sandbox="off")) as runtime:
        yield runtime


async def start_external(runtime, level=WAREHOUSE):
    return (await create_run(runtime, OPERATOR, SeededLevel(find_level(level)), RunConfig(agent="external"))).id


async def test_a_run_is_rebuilt_only_when_the_journal_has_moved_on_or_it_was_evicted(runtime, monkeypatch):
    loaded = []
    monkeypatch.setattr(
        external, "stored_trace", lambda *args, **kw: loaded.append(args[1]) or stored_trace(*args, **kw)
    )
    monkeypatch.setattr("arcade.pools.CACHED_RUNS_BYTES", 1)
    run, other = await start_external(runtime), await start_external(runtime)
    here, elsewhere = (ExternalRuns(runtime.store, runtime.helpers, runtime.settings) for _ in range(2))

    assert [(await here.call(OPERATOR, run, "act", {"moves": move})).revision for move in "rlu"] == [1, 2, 2]
    assert loaded == [run]
    await elsewhere.call(OPERATOR, run, "act", {"moves": "d"})
    assert not (await here.call(OPERATOR, run, "act", {"moves": "d", "revision": 2})).ok
    assert (await here.call(OPERATOR, run, "act", {"moves": "r", "revision": 3})).ok
    assert loaded == [run] * 3

    await here.call(OPERATOR, other, "observe", {})
    assert "Solved in 5 moves" in (await here.call(OPERATOR, run, "act", {"moves": "r"})).text
    assert loaded[3:] == [other, run]
    assert check_trace(await trace_in_memory(runtime.store, run)).valid

    await runtime.store.request_stop(other)
    with pytest.raises(Conflict, match="has ended"):
        await here.call(OPERATOR, other, "act", {"moves": "d"})


async def test_a_move_that_could_not_be_saved_is_not_remembered(runtime, monkeypatch):
    run = await start_external(runtime)
    await runtime.external_runs.call(OPERATOR, run, "act", {"moves": "d"})

    async def full_disk(*_):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(StorageError):  # noqa: PT012
        patch.setattr(runtime.store, "append", full_disk)
        await runtime.external_runs.call(OPERATOR, run, "act", {"moves": "r"})
    assert (await runtime.external_runs.call(OPERATOR, run, "observe", {})).revision == 1


async def test_a_caller_can_go_without_the_board(runtime):
    run = await start_external(runtime, JIGSAW)
    tile = (await trace_in_memory(runtime.store, run)).started.scene["tiles"][0]
    answer = await runtime.external_runs.call(OPERATOR, run, "act", {"moves": f"{tile}:0,0", "observe": False})
    assert (answer.text, answer.pictures) == ("Played 1 of 1 move. The board is not solved yet.", ())
    events = (await trace_in_memory(runtime.store, run)).events
    assert [event.type for event in events] == ["run_started", "tool_called", "moved", "tool_returned"]
    assert (await runtime.external_runs.call(OPERATOR, run, "observe", {"observe": False})).pictures


async def test_a_drag_from_absurdly_far_off_the_screen_is_refused_and_verifies(runtime):
    run = await start_external(runtime, "klotski-cursor/pillar")
    answer = await runtime.external_runs.call(
        OPERATOR, run, "drag", {"from_x": 10**9, "from_y": 0, "to_x": 0, "to_y": 0}
    )
    await runtime.external_runs.call(OPERATOR, run, "give_up", {"reason": "Over."})
    assert "off the screen" in answer.text
    assert check_trace(await trace_in_memory(runtime.store, run)).error is None
