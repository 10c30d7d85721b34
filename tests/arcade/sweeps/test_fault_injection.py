"""Whatever faults, stops and kills a sweep meets, a deterministic model ends with the figures of an undisturbed one."""

import asyncio
import random
import sqlite3
import threading
from collections import Counter
from contextlib import closing

import pytest

from arcade.journal.values import Usage
from arcade.storage.listing import RunFilter, list_runs
from tests.support.games import CORRIDOR, WAREHOUSE, branch_of, open_test_runtime
from tests.support.provider import Answer, Break, Call, FakeProvider, HttpFault
from tests.support.sweeps import entry, owner_at, plan_of

AT_ONCE = {"Retry-After": "0"}
FAULTS = {
    "turned away": HttpFault(529, headers=AT_ONCE),
    "dropped": Answer("Some words.", calls=[Call("observe")], breaks=Break("arguments")),
    "outage": HttpFault(402, message="No credit."),
}
INTERRUPTIONS = ("stop the sweep", "stop a run", "kill")
MAX_TURNS = 4


def model(request):
    """Wins the maze on its last turn, and runs out of turns in the warehouse. A longer history costs more."""
    solution = "rr" if "Maze" in request.system else "rd"
    if (branch := branch_of(request)) != "lead":
        moves = solution if branch == "explorer-1" else solution[0]
        steps = [
            Call("act", {"moves": moves[0]}),
            Call("report", {"summary": "So far.", "moves": moves, "solves": moves == "rr"}),
        ]
    elif "explore" in request.tools:
        sending = Call("explore", {"questions": ["This way?", "That way?"], "wait_for_all": True})
        steps = [Call("observe"), sending, Call("observe"), Call("adopt", {"branch": "explorer-1"})]
    else:
        steps = [
            Call("observe"),
            Call("act", {"moves": solution[0]}),
            Call("observe"),
            Call("act", {"moves": solution[1]}),
        ]
    step = steps[min(request.turn, len(steps)) - 1]
    return Answer(calls=[step], usage=Usage(input=100 * len(request.texts), output=10 * request.turn))


class FaultInjector:
    """Meets some requests with a fault, and holds others during an interruption. Each kind comes once."""

    def __init__(self, seed, calls):
        rng = random.Random(seed)
        kinds = [*FAULTS, *INTERRUPTIONS]
        self._due = dict(zip(rng.sample(range(1, calls), len(kinds)), kinds, strict=True))
        self._calls, self._lock = 0, threading.Lock()
        self.met, self.interruptions = Counter(), []

    def __call__(self, request):
        with self._lock:
            self._calls += 1
            kind = self._due.get(self._calls)
        self.met[kind] += 1
        if kind in INTERRUPTIONS:
            self.interruptions.append((kind, done := threading.Event()))
            done.wait(30)
        return FAULTS.get(kind) or model(request)


def left_by_a_kill(folder, copy_folder):
    """The database as it stands, with the dead process's leases run out."""
    copy_folder.mkdir()
    with (
        closing(sqlite3.connect(folder / "arcade.db")) as live,
        closing(sqlite3.connect(copy_folder / "arcade.db")) as copy,
    ):
        live.backup(copy)
        copy.execute("UPDATE runs SET lease_until = 1 WHERE lease_until IS NOT NULL")
        copy.execute("UPDATE workers SET lease_until = 1")
        copy.commit()
    return copy_folder


def figures(entries):
    names = {
        "solve_rate",
        "solved",
        "endings",
        "cost_per_solve_usd",
        "cost_per_run_usd",
        "explorers_sent",
        "moves_over_par",
    }
    return [(one.rank, one.overall.model_dump(include=names)) for one in entries]


async def play(folder, server, interruptions=(), sweep=None):
    """To its end, resuming after everything. Gives the entries as they stood at each ending."""
    endings = []
    async with open_test_runtime(folder) as runtime, owner_at(runtime, server) as owner:
        if sweep:
            owner.sweep = sweep
            await owner.stop()
        else:
            ways = [entry(server, mode=mode, limits={"max_turns": MAX_TURNS}) for mode in ("solo", "explorers")]
            await owner.start(plan_of(*ways, levels=[CORRIDOR, WAREHOUSE], max_cost=50))
        while True:
            now = await owner.end(unless=lambda: interruptions)
            if not interruptions:
                endings.append(await owner.entries())
                if now.done == now.runs:
                    return endings
                assert len(endings) < 10, [one.failures for one in endings[-1]]
                await owner.resume()
                continue
            kind, done = interruptions.pop(0)
            if kind == "kill":
                copy_folder = await asyncio.to_thread(left_by_a_kill, folder, folder / "after")
                break
            if kind == "stop the sweep":
                await owner.stop()
            else:
                for run in [run for run in await list_runs(runtime.store, RunFilter()) if not run.outcome][:1]:
                    await runtime.store.request_stop(run.id)
                    await asyncio.sleep(0.3)
            done.set()
    done.set()
    return endings + await play(copy_folder, server, interruptions, owner.sweep)


@pytest.fixture(scope="module")
def undisturbed(tmp_path_factory):
    with FakeProvider(model) as server:
        (entries,) = asyncio.run(play(tmp_path_factory.mktemp("undisturbed"), server))
    assert [one.overall.endings for one in entries] == [{"solved": 1, "out_of_budget": 1}] * 2
    return figures(entries), len(server.requests)


@pytest.mark.parametrize("seed", range(4))
async def test_a_disturbed_sweep_ends_as_an_undisturbed_one_and_until_then_says_that_it_is_not_finished(
    tmp_path, undisturbed, seed
):
    expected, calls = undisturbed
    injector = FaultInjector(seed, calls)
    with FakeProvider(injector, resumable=True) as server:
        endings = await play(tmp_path, server, injector.interruptions)
    assert server.rejections == []
    assert set(injector.met) >= {*FAULTS, *INTERRUPTIONS}
    assert figures(endings[-1]) == expected
    for entries in endings:
        for result, found, wanted in zip(entries, figures(entries), expected, strict=True):
            assert found == wanted or (result.overall.partial and result.rank is None)
            assert result.overall.solve_rate_least <= wanted[1]["solve_rate"]["value"] <= result.overall.solve_rate_most
