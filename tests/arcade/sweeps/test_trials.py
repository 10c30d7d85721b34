import asyncio
import threading
import time
from itertools import pairwise
from urllib.parse import urlsplit

import pytest

from arcade.errors import Conflict, NotFound
from arcade.journal.values import Usage
from arcade.providers.credentials import InvalidCredentials, make_credentials
from arcade.runs.config import RunConfig
from arcade.settings import Retention
from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.retention import delete_expired, delete_run, delete_sweep
from arcade.storage.sweeps import lifecycle, plans
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.model_checks import check_models
from arcade.sweeps.suite.plan import Entry
from arcade.traces.stored import trace_in_memory
from arcade.traces.verify import verify
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE, cast, open_test_runtime, scripted_runtime
from tests.support.provider import Answer, Call, FakeProvider, HttpFault, call, in_order
from tests.support.sweeps import entry, plan_of, play_sweep, prepared_runner, rows, store_sweep

SOLVE = call("act", moves="rr")
GIVE_UP = call("give_up", reason="Too hard.")
PLANNER = Entry.of(RunConfig(mode="solo"))
DOLLAR_A_THOUSAND = {"input": 0, "output": 1_000}


def stored(runtime, query):
    return rows(runtime.store.engine.url, query)


async def runs_of(runtime):
    return (await list_runs(runtime.store, RunFilter()))[::-1]


@pytest.mark.parametrize("runners", [1, 3])
async def test_parallel_runs_that_spend_all_they_may_stay_under_the_sweeps_cap(tmp_path, runners):
    def greedy(request):
        usage = Usage(input=10, output=request.max_tokens)
        return Answer(calls=[Call("observe")], usage=usage, delay=0.02)

    async with scripted_runtime(tmp_path, greedy) as (runtime, server):
        model = entry(server, price=DOLLAR_A_THOUSAND, limits={"max_cost": 40})
        plan = plan_of(model, PLANNER, repeats=6, max_cost=100, concurrency=12)
        end = await play_sweep(runtime, plan, server, runners=runners)
        runs = await runs_of(runtime)
    billed = sum(request.max_tokens for request in server.requests) / 1_000
    assert 99 < billed <= 100
    assert end.spent_usd == pytest.approx(billed)
    assert (end.state, end.failed) == ("out_of_budget", 0)
    assert [run.outcome for run in runs if run.agent == "planner"] == ["solved"] * 6
    assert "stopped" in {run.outcome for run in runs}


async def test_a_run_cut_by_the_sweeps_cap_does_not_rank_and_a_higher_cap_continues(tmp_path):
    wordy = Answer("So. " * 2_000, calls=SOLVE.calls)
    async with scripted_runtime(tmp_path, in_order(wordy)) as (runtime, server):
        model = entry(server, price=DOLLAR_A_THOUSAND, limits={"max_cost": 100})
        cut = await play_sweep(runtime, plan_of(model, max_cost=0.5), server)
        assert (cut.state, cut.done, cut.failed, cut.attempts) == ("out_of_budget", 0, 0, 1)
        end = await play_sweep(runtime, plan_of(model, max_cost=50), server)
        first, second = await runs_of(runtime)
        verify(await trace_in_memory(runtime.store, second.id))
    assert (end.id, end.state, end.solved) == (cut.id, "finished", 1)
    assert (first.outcome, second.retry_of, second.sweep) == ("stopped", first.id, end.id)
    assert first.cost_usd > 0
    assert end.spent_usd == pytest.approx(first.cost_usd + second.cost_usd)


async def test_a_rate_limit_is_shared_and_its_waits_are_not_the_agents_time(tmp_path):
    async with scripted_runtime(tmp_path, cast(lead=[call("observe"), SOLVE])) as (runtime, server):
        await play_sweep(runtime, plan_of(entry(server)), server)  # Loads the SDK.
        began = time.time()
        paced = entry(server, requests_per_minute=60, limits={"max_seconds": 2.9})
        end = await play_sweep(runtime, plan_of(paced, repeats=3), server, runners=2)
        assert time.time() - began >= 5
    assert (end.solved, end.runs) == (3, 3)


async def test_one_runs_429_holds_the_others_back(tmp_path):
    arrivals, answers = [], in_order(HttpFault(429, headers={"Retry-After": "1"}), SOLVE)

    def script(request):
        arrivals.append(time.time())
        return answers(request)

    async with scripted_runtime(tmp_path, script) as (runtime, server):
        model = entry(server)
        sweep = await store_sweep(runtime.store, plan_of(model, repeats=2))
        runner = await prepared_runner(runtime, sweep, server)
        first = asyncio.create_task(runner.play(1))
        while not stored(runtime, "SELECT * FROM paces"):  # noqa: ASYNC110
            await asyncio.sleep(0.01)
        await asyncio.gather(first, runner.play(2))
    assert len(arrivals) == 3
    assert next(later - earlier for earlier, later in pairwise(arrivals)) >= 1


@pytest.mark.parametrize(
    ("answer", "state"),
    [
        (GIVE_UP, "done"),
        (Answer("I would rather chat."), "done"),
        (Answer(stop="refusal"), "done"),
        (call("observe"), "done"),
        (Answer('{"name": "act", "arguments": {"moves": "rr"}}'), "failed"),
        (HttpFault(402, message="Your credit balance is too low."), "failed"),
        (HttpFault(503, headers={"Retry-After": "999"}), "failed"),
    ],
)
async def test_the_services_failures_are_kept_apart_from_the_agents(tmp_path, answer, state):
    async with scripted_runtime(tmp_path, in_order(answer)) as (runtime, server):
        end = await play_sweep(runtime, plan_of(entry(server, limits={"max_turns": 5})), server)
        assert stored(runtime, "SELECT state, score IS NULL, failure IS NULL FROM trials") == [
            (state, state == "failed", state == "done")
        ]
    assert (end.state, end.solved) == ("finished", 0)


@pytest.mark.parametrize("last", [SOLVE, GIVE_UP])
@pytest.mark.parametrize("first", [call("explore", questions=["Right?"]), call("run_helper", code="print(1)")])
async def test_a_run_that_the_service_failed_in_part_is_set_aside_however_it_ends(tmp_path, first, last):
    async with scripted_runtime(tmp_path, cast(lead=[first, last], explorer_1=[HttpFault(402)])) as (runtime, server):
        end = await play_sweep(runtime, plan_of(entry(server, mode="team")), server)
    assert (end.done, end.failed) == (0, 1)


async def test_a_provider_that_never_answers_is_not_the_agents_loss(tmp_path):
    async with scripted_runtime(tmp_path, in_order(SOLVE, Answer(until=threading.Event()))) as (runtime, server):
        await play_sweep(runtime, plan_of(entry(server)), server)  # Loads the SDK.
        end = await play_sweep(runtime, plan_of(entry(server, limits={"max_seconds": 4})), server)
    assert (end.done, end.failed) == (0, 1)


async def test_a_solve_counts_though_an_explorer_was_called_off_between_tries(tmp_path):
    solution = Answer(calls=[Call("report", {"summary": "Yes.", "moves": "rr", "solves": True})], delay=0.5)
    script = cast(
        lead=[call("explore", questions=["Right?", "Left?"]), call("adopt", branch="explorer-1")],
        explorer_1=[solution],
        explorer_2=[HttpFault(500, headers={"Retry-After": "2"})],
    )
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        end = await play_sweep(runtime, plan_of(entry(server, mode="explorers")), server)
    assert (end.solved, end.failed) == (1, 0)


async def test_a_client_that_cannot_be_made_is_refused_before_any_run(monkeypatch):
    with FakeProvider() as server:
        monkeypatch.setenv("ALL_PROXY", f"socks4://{urlsplit(server.base_url('anthropic')).netloc}")
        # Written as one number, the loopback address is not exempt from the proxy.
        model = entry(server, base_url=server.base_url("anthropic").replace("127.0.0.1", "2130706433"))
        with pytest.raises(InvalidCredentials, match=r"(?i)cannot play.*ALL_PROXY"):
            await check_models([model], lambda _: make_credentials("anthropic", server.key, model.config.base_url))


async def test_the_pause_after_a_runs_own_429_is_not_its_time(tmp_path):
    script = in_order(SOLVE, HttpFault(429, headers={"Retry-After": "3"}), SOLVE)
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        await play_sweep(runtime, plan_of(entry(server)), server)  # Loads the SDK.
        end = await play_sweep(runtime, plan_of(entry(server, limits={"max_seconds": 2.9})), server)
    assert end.solved == 1


async def test_a_free_model_still_plays_when_the_money_has_run_out(tmp_path):
    async with scripted_runtime(tmp_path, in_order(SOLVE)) as (runtime, server):
        free = entry(server, price={"input": 0, "output": 0})
        end = await play_sweep(runtime, plan_of(entry(server), free, repeats=3, max_cost=0, concurrency=1), server)
    assert (end.state, end.solved, end.spent_usd) == ("out_of_budget", 3, 0)


async def test_a_failure_midway_does_not_tilt_a_comparison(tmp_path):
    solve = Answer(calls=SOLVE.calls, usage=Usage(input=10, output=100))
    look = Answer(calls=[Call("observe")], usage=Usage(input=10, output=900))
    async with scripted_runtime(tmp_path, in_order(look, HttpFault(402), look, solve), resumable=True) as (
        runtime,
        server,
    ):
        ways = [entry(server, mode=mode, price={"input": 0, "output": 10}) for mode in ("solo", "explorers")]
        for _ in range(2):
            end = await play_sweep(runtime, plan_of(*ways, concurrency=1), server, retry_failed=True)
        results = await sweep_results(runtime.store, end.id)
    assert [one.overall.cost_per_solve_usd for one in results.entries] == [0.01, 0.01]
    assert results.comparisons[0].cost_usd.value == 0


async def test_only_failed_trials_are_retried_and_only_when_asked(tmp_path):
    script = in_order(GIVE_UP, HttpFault(402, message="Your credit balance is too low."), SOLVE)
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        plan = plan_of(entry(server), repeats=2, concurrency=1)
        for _ in range(2):
            end = await play_sweep(runtime, plan, server)
            assert (end.done, end.failed, end.attempts) == (1, 1, 2)
        end = await play_sweep(runtime, plan, server, retry_failed=True)
        _, failed, again = await runs_of(runtime)
    assert (end.done, end.solved, end.failed, end.attempts) == (2, 1, 0, 3)
    assert again.retry_of == failed.id


async def test_a_grown_suite_continues_and_a_changed_one_starts_anew(tmp_path):
    async with scripted_runtime(tmp_path, in_order(SOLVE)) as (runtime, server):
        first = await play_sweep(runtime, plan_of(PLANNER))
        grown = await play_sweep(runtime, plan_of(entry(server), PLANNER, repeats=2), server)
        shrunk = await play_sweep(runtime, plan_of(entry(server)), server)
        afresh = await play_sweep(runtime, plan_of(entry(server)), server, fresh=True)
        other = await play_sweep(runtime, plan_of(entry(server), levels=[CORRIDOR, WAREHOUSE]), server)
    assert (grown.id, grown.done, grown.attempts) == (first.id, 4, 4)
    assert len({first.id, shrunk.id, afresh.id, other.id}) == 4
    assert first.suite == shrunk.suite != other.suite


async def test_entries_share_a_seed_that_stays_secret_until_the_last_has_played(tmp_path):
    async with scripted_runtime(tmp_path, in_order(GIVE_UP)) as (runtime, server):
        store, models = runtime.store, [entry(server), entry(server, mode="explorers")]
        plan = plan_of(*models, levels=[JIGSAW], repeats=2)
        sweep = await store_sweep(store, plan)
        runner = await prepared_runner(runtime, sweep, server)
        await runner.play(1)
        (first,) = await runs_of(runtime)
        with pytest.raises(Conflict, match="secret seed"):
            await store.finished(first.id)
        for number in (2, 3):
            await runner.play(number)
        await lifecycle.stop(store, sweep, "Enough.")
        seeds = [(await trace_in_memory(store, run.id)).seed for run in await runs_of(runtime)]
        await play_sweep(runtime, plan, server)
        late = await trace_in_memory(store, (await runs_of(runtime))[-1].id)
    assert seeds[0] == seeds[1] != seeds[2]
    assert late.seed not in seeds


async def test_abandoning_failed_runs_publishes_their_seeds_and_they_are_never_retried(tmp_path):
    async with scripted_runtime(tmp_path, in_order(HttpFault(402))) as (runtime, server):
        store, plan = runtime.store, plan_of(PLANNER, entry(server), levels=["maze-fog/9x9@1", CORRIDOR])
        sweep = await play_sweep(runtime, plan, server)
        beside = next(run for run in await runs_of(runtime) if run.family == "maze-fog" and run.agent == "planner")
        with pytest.raises(Conflict, match="--abandon-failed"):
            await store.finished(beside.id)
        await lifecycle.abandon_failed(store, sweep.id)
        await store.finished(beside.id)
        again = await play_sweep(runtime, plan, server, retry_failed=True)
    assert (sweep.failed, sweep.failed_holding_seeds, sweep.abandoned) == (2, 1, 0)
    assert (again.attempts - sweep.attempts, again.failed_holding_seeds, again.abandoned) == (1, 0, 1)


async def test_a_trial_offered_twice_is_played_once(tmp_path):
    async with scripted_runtime(tmp_path, in_order(SOLVE)) as (runtime, server):
        model = entry(server)
        sweep = await store_sweep(runtime.store, plan_of(model))
        runners = [await prepared_runner(runtime, sweep, server) for _ in range(3)]
        await asyncio.gather(*(runner.play(1) for runner in runners * 2))
        end, (run,) = await lifecycle.summary(runtime.store, sweep), await runs_of(runtime)
    assert (end.done, end.attempts, end.spent_usd) == (1, 1, run.cost_usd)


async def test_a_score_holds_the_reviews_findings(tmp_path):
    script = cast(
        lead=[call("explore", questions=["Down?", "Right?"], wait_for_all=True), call("act", moves="rd"), GIVE_UP],
        explorer_1=[call("report", summary="Yes.", moves="drr", solves=True)],
        explorer_2=[call("report", summary="Yes.", moves="r", solves=True)],
    )
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        await play_sweep(runtime, plan_of(entry(server, mode="explorers"), levels=[WAREHOUSE]), server)
        names = ("outcome", "moves", "par", "fatal", "claims", "true_claims")
        found = stored(runtime, f"SELECT {', '.join(f'score ->> {name!r}' for name in names)} FROM trials")
    assert found == [("gave_up", 2, 3, 1, 2, 1)]


async def test_a_sweeps_runs_go_only_with_it(tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        end = await play_sweep(runtime, plan_of(PLANNER, levels=[JIGSAW]))
        (run,) = await runs_of(runtime)
        with pytest.raises(Conflict, match=end.id):
            await delete_run(runtime.store, run.id)
        assert await delete_expired(runtime.store, Retention(1e-9, 1e-9)) == 0
        assert await delete_sweep(runtime.store, end.id)
        with pytest.raises(NotFound):
            await lifecycle.summary(runtime.store, end.id)
        for name in ("runs", "pictures", "trials", "attempts", "shared_seeds", "sweep_levels"):
            assert stored(runtime, f"SELECT * FROM {name}") == []


async def test_a_sweep_that_is_resumed_just_after_it_was_found_abandoned_keeps_running(tmp_path, monkeypatch):
    def resume_and_lock(db, sweep, lock=lifecycle.lock):
        lifecycle.set_running(db, sweep, retry_failed=True)
        return lock(db, sweep)

    async with open_test_runtime(tmp_path) as runtime:
        store = runtime.store
        sweep = await plans.start_for_visitor(store, plan_of(PLANNER).rows(), "token", unattended=False)
        with monkeypatch.context() as patch:
            patch.setattr(lifecycle, "lock", resume_and_lock)
            await lifecycle.stop_abandoned(store, 1e-6)
        assert (await lifecycle.summary(store, sweep)).state == "running"
        await lifecycle.stop_abandoned(store, 1e-6)
        assert (await lifecycle.summary(store, sweep)).state == "stopped"
