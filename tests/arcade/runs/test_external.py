import pytest

from arcade.errors import Conflict, StorageError
from arcade.runs import external
from arcade.runs.config import Setup
from arcade.runs.create import Deal
from arcade.runs.external import Outsiders
from arcade.runs.runtime import open_house
from arcade.settings import Settings
from arcade.traces.trace import load_trace
from arcade.traces.verify import verdict_on
from puzzles.lookup import find_level
from tests.support.games import JIGSAW, WAREHOUSE


@pytest.fixture
async def house(tmp_path):
    async with open_house(Settings(data=tmp_path, sandbox="off")) as house:
        yield house


async def sit_down(house, level=WAREHOUSE):
    return (await house.start(Deal(find_level(level)), Setup(agent="external"), None)).id


async def test_a_run_is_rebuilt_only_when_the_journal_has_moved_on_or_it_was_crowded_out(house, monkeypatch):
    loaded = []
    monkeypatch.setattr(external, "load_trace", lambda *args, **kw: loaded.append(args[1]) or load_trace(*args, **kw))
    monkeypatch.setattr(external, "RUNS_KEPT", 1)
    run, other = await sit_down(house), await sit_down(house)
    here, elsewhere = house.outsiders, Outsiders(house.store, house.sandbox)

    assert [(await here.call(run, "act", {"moves": move})).revision for move in "rlu"] == [1, 2, 2]
    assert loaded == [run]
    await elsewhere.call(run, "act", {"moves": "d"})
    assert not (await here.call(run, "act", {"moves": "d", "revision": 2})).ok
    assert (await here.call(run, "act", {"moves": "r", "revision": 3})).ok
    assert loaded == [run] * 3

    await here.call(other, "observe", {})
    assert "Solved in 5 moves" in (await here.call(run, "act", {"moves": "r"})).text
    assert loaded[3:] == [other, run]
    assert verdict_on(await load_trace(house.store, run)).valid

    await house.store.request_stop(other)
    with pytest.raises(Conflict, match="has ended"):
        await here.call(other, "act", {"moves": "d"})


async def test_a_move_that_could_not_be_saved_is_not_remembered(house, monkeypatch):
    run = await sit_down(house)
    await house.outsiders.call(run, "act", {"moves": "d"})

    async def full_disk(*_):
        raise StorageError("The disk is full.")

    with monkeypatch.context() as patch, pytest.raises(StorageError):  # noqa: PT012
        patch.setattr(house.store, "append", full_disk)
        await house.outsiders.call(run, "act", {"moves": "r"})
    assert (await house.outsiders.call(run, "observe", {})).revision == 1


async def test_a_caller_can_go_without_the_board(house):
    run = await sit_down(house, JIGSAW)
    tile = (await load_trace(house.store, run)).started.scene["tiles"][0]
    answer = await house.outsiders.call(run, "act", {"moves": f"{tile}:0,0", "observe": False})
    assert (answer.text, answer.pictures) == ("Played 1 of 1 move. The board is not solved yet.", ())
    events = (await load_trace(house.store, run)).events
    assert [event.type for event in events] == ["run_started", "tool_called", "moved", "tool_returned"]
    assert (await house.outsiders.call(run, "observe", {"observe": False})).pictures
