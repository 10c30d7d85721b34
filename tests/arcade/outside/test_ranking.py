import pytest

from arcade.outside.ranking import contests
from arcade.runs.opening import Deal
from arcade.runs.request import ForkRequest, Setup
from arcade.traces.importing import import_trace
from arcade.traces.trace import load_trace
from puzzles.lookup import find_level
from tests.support.games import WAREHOUSE, house_at


@pytest.fixture
async def house(tmp_path):
    async with house_at(tmp_path) as house:
        yield house


async def play(house, name, *calls, mode="team"):
    run = await house.start(Deal(find_level(WAREHOUSE)), Setup(agent="external", agent_name=name, mode=mode), None)
    for call in calls:
        await house.outsiders.call(run.id, *(("act", {"moves": call}) if isinstance(call, str) else call))
    return run.id


async def table(house):
    found = await contests(house.store, published_only=False)
    return {one.mode: [(row.agent_name, row.rank, row.solved, row.runs) for row in one.standings] for one in found}


async def test_fewest_moves_win_and_then_fewest_refused(house):
    await play(house, "Rambler", "rldrr")
    await play(house, "Clumsy", "u", "drr")
    await play(house, "Second try", "rd")
    await play(house, "Second try", "drr")
    await play(house, "Alone", "drr", mode="solo")
    assert await table(house) == {
        "team": [("Second try", 1, 1, 2), ("Clumsy", 2, 1, 1), ("Rambler", 3, 1, 1)],
        "solo": [("Alone", 1, 1, 1)],
    }


async def test_a_run_ranks_only_if_the_agent_made_every_move_and_took_none_back(house):
    await play(house, "Helped", ("act", {"moves": "d", "by": "person"}), "rr")
    await play(house, "Rewinder", "r", ("rewind", {"revision": 0}), "drr")
    snapshot = {"branch": "explorer-1"}
    tries = ("act", snapshot | {"moves": "r"}), ("rewind", snapshot | {"revision": 0})
    await play(house, "Careful", ("open_branch", {}), *tries, "drr")
    await play(house, None, "drr")
    assert await table(house) == {"team": [("Careful", 1, 1, 1), ("Rewinder", None, 0, 1), ("Helped", None, 0, 1)]}


async def test_forks_and_imports_take_no_part(house, tmp_path):
    run = await play(house, "Original", "drr")
    fork = await house.start(*await house.plan_fork(run, ForkRequest(at=1, agent_name="Forker")), None)
    await house.outsiders.call(fork.id, "act", {"moves": "drr"})
    assert await table(house) == {"team": [("Original", 1, 1, 1)]}
    async with house_at(tmp_path / "elsewhere") as elsewhere:
        await import_trace(elsewhere.store, await load_trace(house.store, run))
        assert ((await elsewhere.store.summary(run)).agent_name, await table(elsewhere)) == ("Original", {})
