"""What keeps the journal quick, counted rather than timed."""

from sqlalchemy import event

from arcade.storage.listing import RunFilter, list_runs
from tests.support.games import WAREHOUSE, finish, open_test_runtime, scripted_runtime, start
from tests.support.provider import call, in_order


async def test_a_turn_on_a_text_board_is_one_commit_that_ends_with_the_next_reservation(tmp_path):
    async with scripted_runtime(tmp_path, in_order(*(call("act", moves=move) for move in "drr"))) as (runtime, server):
        ends, append = [], runtime.store.append

        async def noting(run, batch):
            ends.append(batch.after + len(batch.lines))
            await append(run, batch)

        runtime.store.append = noting
        game = await finish(runtime, await start(runtime, WAREHOUSE, server, mode="solo"), server)
    assert ends[:3] == [prompt.seq for prompt in game.of("prompted")]


async def test_every_filter_of_a_list_is_answered_in_order_from_its_own_index(tmp_path):
    examples, asked = {"published": True, "mode": "solo", "outcome": "failed"}, []
    async with open_test_runtime(tmp_path) as runtime:
        event.listen(runtime.store.engine, "before_cursor_execute", lambda *call: asked.append(call[2:4]))
        for name in RunFilter.model_fields:
            await list_runs(runtime.store, RunFilter(**{name: examples.get(name, "x")}), 50)
            query, values = next(one for one in reversed(asked) if "ORDER BY runs.started_at" in one[0])
            with runtime.store.engine.connect() as db:
                plan = [step.detail for step in db.exec_driver_sql(f"EXPLAIN QUERY PLAN {query}", values)]
            *own, _, parent = plan
            assert own == [f"SEARCH runs USING INDEX runs_by_{name} ({name}=?)"]
            assert parent.startswith("SEARCH parents USING")
