from arcade.process_pool import Workers
from arcade.runs.config import Setup
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution.runner import Shift, _renew, departed
from arcade.sweeps.suite.plan import Entry
from tests.support.games import house_at
from tests.support.sweeps import plan_of


async def test_a_renewal_that_lands_after_a_shift_has_left_does_not_bring_it_back(tmp_path):
    async with house_at(tmp_path) as house:
        store = house.store
        sweep = await sweep_store.enter_visitors(store, plan_of(Entry.of(Setup(mode="solo"))), "token", unattended=True)
        shift = Shift(house, sweep, {}, Workers(1), own=False)
        async with shift.held():
            assert (await sweep_store.summary(store, sweep)).workers == 1
        await _renew(store, sweep, shift.id)
        assert (await sweep_store.summary(store, sweep)).workers == 0
        assert await departed(store, sweep) == [shift.id]
