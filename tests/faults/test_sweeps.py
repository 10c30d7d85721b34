"""`arcade bench` and `arcade worker` as real processes, stopped and killed."""

import os
import signal
import sys
import threading
from itertools import count

import psycopg
import pytest
from dbos import DBOSClient

from arcade.journal.values import Usage
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, call
from tests.support.service import TIMEOUT_SECONDS, arcade, json_lines
from tests.support.sweeps import OPENAI_MODEL, command, rows, until, write_suite

RUNS = "SELECT id, outcome, retry_of, cost_usd + estimated_usd AS cost FROM runs ORDER BY started_at"


def solves_but_hangs(hangs):
    """The model of a sweep whose calls with these numbers, from 1, wait for the event."""
    release, numbers = threading.Event(), count(1)
    solve = [Call("act", {"moves": "rr"})]
    return lambda _: Answer(calls=solve, until=release if next(numbers) in hangs else None), release


def check_accounts(url, runs, lost):
    """Each trial was solved once, each lost attempt is linked from the next, and all of the money counts."""
    found = rows(url, RUNS)
    solved = {run.id for run in found if run.outcome == "solved"}
    others = {run.id: run for run in found if run.outcome != "solved"}
    assert len(solved) == runs
    assert [run.outcome for run in others.values()] == lost
    assert {run.retry_of for run in found} == {None, *others}
    assert all(run.cost > 0 for run in found)
    assert {run for (run,) in rows(url, "SELECT run FROM trials WHERE state = 'done'")} == solved
    assert rows(url, "SELECT state, spent_usd FROM sweeps") == [
        ("finished", pytest.approx(sum(run.cost for run in found)))
    ]


@pytest.mark.parametrize(("stop_signal", "outcome"), [(signal.SIGINT, "stopped"), (signal.SIGKILL, "interrupted")])
def test_the_same_command_continues(tmp_path, stop_signal, outcome):
    script, _ = solves_but_hangs({4, 5})
    suite = write_suite(tmp_path, agents=[OPENAI_MODEL], repeats=7, concurrency=2)
    with FakeProvider(script) as server:
        words = "bench", suite, "--base-url", server.base_url("openai")
        with command(tmp_path, *words) as first:
            until(lambda: len(server.requests) == 5, first)
            first.send_signal(stop_signal)
            _, said = first.communicate(timeout=TIMEOUT_SECONDS)
        if stop_signal == signal.SIGINT:
            assert (first.returncode, "The same command continues" in said, "Traceback" in said) == (1, True, False)
        again = arcade(tmp_path, *words, OPENAI_API_KEY=CANARY_KEY)
    assert again.returncode == 0, again.stderr
    assert "3 of 7 runs done" in again.stderr
    assert len(server.requests) == 9
    check_accounts(f"sqlite:///{tmp_path}/arcade.db", 7, [outcome] * 2)


def test_a_run_that_was_killed_midway_continues_and_its_solve_costs_the_same(tmp_path):
    numbers = count(1)

    def script(request):
        hangs = threading.Event() if next(numbers) == 2 else None
        return Answer(calls=[Call("act", {"moves": "r"})], usage=Usage(input=10, output=1_000), until=hangs)

    suite = write_suite(tmp_path, agents=[OPENAI_MODEL])
    suite.write_text(f'{suite.read_text()}[models."{OPENAI_MODEL}"]\nprice = {{ input = 0, output = 10 }}\n')
    with FakeProvider(script, resumable=True) as server:
        words = "bench", suite, "--base-url", server.base_url("openai"), "--json"
        with command(tmp_path, *words) as first:
            until(lambda: len(server.requests) == 2, first)
        again = arcade(tmp_path, *words, OPENAI_API_KEY=CANARY_KEY)
    (figures,) = [line["overall"] for line in json_lines(again.stdout) if line["type"] == "entry"]
    assert ([request.turn for request in server.requests], server.rejections) == ([1, 2, 2], [])
    assert [figures[name] for name in ("solved", "attempts", "spent_usd", "cost_per_solve_usd")] == [1, 2, 0.02, 0.02]
    assert figures["reserved_usd"] == pytest.approx(server.requests[1].max_tokens * 1e-5)


def test_a_lost_queue_is_filled_again_from_the_trials(tmp_path, cluster):
    url, (script, _) = cluster.new_database(), solves_but_hangs({1})
    suite = write_suite(tmp_path, agents=[OPENAI_MODEL], repeats=3, concurrency=1)
    with FakeProvider(script) as server:
        words = "bench", suite, "--base-url", server.base_url("openai")
        with command(tmp_path, *words, ARCADE_DATABASE_URL=url) as first:
            until(lambda: server.requests, first)
        with psycopg.connect(url) as db:
            db.execute("DROP SCHEMA dbos CASCADE")
        assert arcade(tmp_path, *words, OPENAI_API_KEY=CANARY_KEY, ARCADE_DATABASE_URL=url).returncode == 0
    check_accounts(url, 3, ["interrupted"])


def test_old_finished_jobs_are_deleted_when_a_queue_next_opens(tmp_path, cluster):
    url, (script, _) = cluster.new_database(), solves_but_hangs(())
    with FakeProvider(script) as server:
        for repeats in (2, 3):
            suite = write_suite(tmp_path, agents=[OPENAI_MODEL], repeats=repeats)
            words = "bench", suite, "--base-url", server.base_url("openai")
            assert arcade(tmp_path, *words, OPENAI_API_KEY=CANARY_KEY, ARCADE_DATABASE_URL=url).returncode == 0
            with psycopg.connect(url) as db:
                assert not db.execute("SELECT 1 FROM dbos.workflow_status WHERE completed_at = 1").fetchall()
                assert db.execute("UPDATE dbos.workflow_status SET completed_at = 1 WHERE status = 'SUCCESS'").rowcount


def test_only_postgresql_needs_the_queues_package(tmp_path, cluster):
    (tmp_path / "sitecustomize.py").write_text("import sys; sys.modules['dbos'] = None")
    without = {"PYTHONPATH": os.pathsep.join([str(tmp_path), *sys.path])}
    words = "bench", write_suite(tmp_path), "--agent", "planner"
    assert arcade(tmp_path, *words, **without).returncode == 0
    refused = arcade(tmp_path, *words, ARCADE_DATABASE_URL=cluster.new_database(), **without)
    assert (refused.returncode, ".[postgres]" in refused.stderr, "Traceback" in refused.stderr) == (1, True, False)


def test_a_killed_workers_runs_go_to_the_other_and_no_table_holds_a_key(tmp_path, cluster):
    url, (script, _) = cluster.new_database(), solves_but_hangs({1, 2})
    suite = write_suite(tmp_path, agents=[OPENAI_MODEL], repeats=8, concurrency=2)
    with FakeProvider(script) as server:
        address = "--base-url", server.base_url("openai")
        with (
            command(
                tmp_path / "bench", "bench", suite, "--no-work", *address, ARCADE_DATABASE_URL=url, OPENAI_API_KEY=""
            ) as bench,
            command(tmp_path / "keyless", "worker", *address, ARCADE_DATABASE_URL=url, OPENAI_API_KEY="") as keyless,
            command(tmp_path / "one", "worker", *address, ARCADE_DATABASE_URL=url) as killed,
        ):
            until(lambda: len(server.requests) == 2, bench, killed)
            with command(tmp_path / "two", "worker", *address, ARCADE_DATABASE_URL=url) as survivor:
                until(lambda: len(server.requests) > 2, survivor)
                killed.kill()
                _, said = bench.communicate(timeout=TIMEOUT_SECONDS)
                assert bench.returncode == 0, said
                for worker in (survivor, keyless):
                    worker.terminate()
                    _, said = worker.communicate(timeout=TIMEOUT_SECONDS)
                    assert (worker.returncode, "Traceback" in said) == (0, False), said
                assert "Skipping sweep" in said
    check_accounts(url, 8, ["interrupted"] * 2)
    tables = rows(url, "SELECT schemaname, tablename FROM pg_tables WHERE schemaname IN ('public', 'dbos')")
    everything = "".join(str(rows(url, f'SELECT * FROM {schema}."{name}"')) for schema, name in tables)
    assert "play_trial" in everything
    assert CANARY_KEY not in everything
    # The queue pickles what it is given, so a search of its text alone would prove nothing.
    jobs = DBOSClient(system_database_url=url).list_workflows()
    assert jobs
    assert all(type(job.input["args"][0]) is int and len(job.input["args"]) == 1 for job in jobs)
    assert {(str(job.input["kwargs"]), job.output, job.error) for job in jobs} == {("{}", None, None)}


@pytest.mark.parametrize("database", ["postgresql", "sqlite"])
def test_the_cap_holds_across_workers(tmp_path, cluster, database):
    def greedy(request):
        return Answer(calls=[Call("observe")], usage=Usage(input=1, output=request.max_tokens), until=both_at_work)

    url = cluster.new_database() if database == "postgresql" else f"sqlite:///{tmp_path}/arcade.db"
    both_at_work = threading.Event()
    suite = write_suite(tmp_path, agents=[OPENAI_MODEL], repeats=8, concurrency=2, max_cost=1)
    tables = f'[limits]\nmax_cost = 0.22\n[models."{OPENAI_MODEL}"]\nprice = {{ input = 0, output = 5 }}\n'
    suite.write_text(suite.read_text() + tables)
    with FakeProvider(greedy) as server:
        address = "--base-url", server.base_url("openai")
        with (
            command(tmp_path, "bench", suite, *address, ARCADE_DATABASE_URL=url) as bench,
            command(tmp_path, "worker", *address, ARCADE_DATABASE_URL=url) as worker,
        ):
            until(lambda: len(server.requests) == 4, bench, worker)
            both_at_work.set()
            _, said = bench.communicate(timeout=TIMEOUT_SECONDS)
    assert (bench.returncode, "Raise max_cost" in said) == (0, True), said
    assert 0.99 < sum(request.max_tokens for request in server.requests) * 5 / 1e6 <= 1


def test_a_suite_cannot_send_the_hosts_key_to_an_address_of_its_own(tmp_path):
    with FakeProvider(lambda _: call("act", moves="rr")) as server:
        address, suite = server.base_url("openai"), write_suite(tmp_path, agents=[OPENAI_MODEL])
        suite.write_text(f'{suite.read_text()}[models."{OPENAI_MODEL}"]\nbase_url = "{address}"\n')
        refused = arcade(tmp_path, "bench", suite, OPENAI_API_KEY=CANARY_KEY)
        assert (refused.returncode, "--base-url" in refused.stderr, server.requests) == (2, True, [])
        wrong = arcade(tmp_path, "bench", suite, OPENAI_API_KEY="sk-not-the-right-one", ARCADE_PROVIDER_URLS=address)
        assert (wrong.returncode, "Nothing was spent" in wrong.stderr, server.requests) == (2, True, [])
        listed = arcade(tmp_path, "bench", suite, OPENAI_API_KEY=CANARY_KEY, ARCADE_PROVIDER_URLS=address)
    assert (listed.returncode, len(server.requests)) == (0, 1), listed.stderr
