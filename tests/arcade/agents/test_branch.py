import asyncio
from itertools import count

import pytest

from arcade.quotas import OPERATOR, Quotas, Visitor
from arcade.runs.config import RunConfig
from arcade.runs.create import save_runs
from arcade.runs.entrant import Entrant
from arcade.runs.run import SeededLevel
from arcade.settings import Settings
from arcade.storage.store import open_store
from puzzles.registry import find_level
from tests.support.games import CORRIDOR


@pytest.fixture
async def open_lead(tmp_path, monkeypatch):
    """Every move uses up its time slice."""
    monkeypatch.setattr("arcade.time_slices.thread_time", count().__next__)
    async with open_store(tmp_path) as store:

        async def open_lead(visitor=OPERATOR):
            start = SeededLevel(find_level(CORRIDOR))
            (run,) = await save_runs(store, Settings(), visitor, start, [Entrant(RunConfig())], store.create)
            return run.branches.lead

        yield open_lead


async def test_a_batch_that_is_cancelled_leaves_the_board_where_the_journal_has_it(open_lead):
    branch = await open_lead()
    playing = asyncio.create_task(branch.play("300(rl)u", 1_000))
    await asyncio.sleep(0)
    playing.cancel()
    with pytest.raises(asyncio.CancelledError):
        await playing
    await branch.journal.flush()
    assert (branch.session.moves, branch.journal.totals.moves, branch.last_refusal) == (["r"], 1, None)


async def test_a_short_batch_of_slow_moves_yields_to_other_runs(open_lead):
    branch = await open_lead()
    playing = asyncio.create_task(branch.play("rlr", 1_000))
    await asyncio.sleep(0)
    assert branch.session.revision == 1
    await playing
    await branch.journal.flush()
    assert branch.journal.totals.moves == 3


async def test_a_visitor_with_many_runs_gets_one_slice_at_a_time(open_lead):
    quotas = Quotas(Settings())
    heavy = [await open_lead(Visitor(quotas, "heavy")) for _ in range(10)]
    light = await open_lead(Visitor(quotas, "light"))
    batches = [asyncio.create_task(branch.play("rl", 1_000)) for branch in heavy]
    for _ in range(5):
        await asyncio.sleep(0)
    assert sum(branch.session.revision - (branch.journal.stored - 1) for branch in heavy) <= 1, "Unsaved moves."
    await light.play("r", 1_000)
    await asyncio.gather(*batches)
    assert [branch.session.revision for branch in (light, *heavy)] == [1, *[2] * 10]
