from arcade.process_pool import ProcessPool
from arcade.quotas import OPERATOR
from arcade.runs.config import RunConfig
from arcade.sweeps.execution import store as sweep_store
from arcade.sweeps.execution.runner import TrialRunner, _renew, departed
from arcade.sweeps.suite.plan import Entry
from tests.support.games import open_test_runtime
from tests.support.sweeps import plan_of


async def test_a_renewal_that_lands_after_a_shift_has_left_does_not_bring_it_back(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        store = runtime.store
        sweep = await sweep_store.enter_visitors(
            store, plan_of(Entry.of(RunConfig(mode="solo"))), "token", unattended=True
        )
        shift = TrialRunner(runtime, sweep, {}, ProcessPool(1), OPERATOR)
        async with shift.held():
            assert (await sweep_store.summary(store, sweep)).workers == 1
        await _renew(store, sweep, shift.id)
        assert (await sweep_store.summary(store, sweep)).workers == 0
        assert await departed(store, sweep) == [shift.id]
