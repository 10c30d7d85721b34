from sqlalchemy import insert, select

from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.tables import runs
from tests.support.games import CORRIDOR, finish, open_test_runtime, start


async def test_an_agents_best_run_is_found_behind_any_number_of_later_ones(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        best = await start(runtime, CORRIDOR, mode="solo")
        await finish(runtime, best)
        later = [
            *[{"agent": "external", "agent_kind": "external"}] * 300,
            {"moves": 4},
            {"moves": 0, "outcome": "gave_up"},
            {"moves": 1, "imported": True},
            {"moves": 1, "parent": best.id},
            {"mode": "team", "outcome": "failed", "cause": "provider"},
            {"mode": "team", "outcome": "stopped", "cause": "person"},
            {"mode": "helpers", "outcome": "gave_up", "id": "rloser"},
        ]
        with runtime.store.engine.begin() as db:
            row = db.execute(select(runs)).one()._asdict()
            db.execute(
                insert(runs),
                [row | {"id": f"r{n}", "started_at": row["started_at"] + n} | one for n, one in enumerate(later, 1)],
            )
        found = await list_runs(runtime.store, RunFilter(level=CORRIDOR), 200, best=True)
    assert [run.id for run in found] == ["rloser", best.id]
