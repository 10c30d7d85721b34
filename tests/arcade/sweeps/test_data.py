"""A sweep's tables and failure counts, against its results."""

import csv
import shutil
import threading
from collections import Counter
from dataclasses import replace

import pytest
import pytest_asyncio
from sqlalchemy import delete, func, update
from sqlalchemy import select as sql_select

from arcade.quotas import OPERATOR
from arcade.reviews.jobs import BRIEF_METHOD, METHOD, whole_review
from arcade.runs.config import RunConfig
from arcade.storage import tables as stored
from arcade.storage.listing import RunFilter
from arcade.sweeps.data import batches, export
from arcade.sweeps.data.attempts import list_attempts
from arcade.sweeps.data.columns import TABLES
from arcade.sweeps.data.failures import count_failures
from arcade.sweeps.data.reviewing import review_missing
from arcade.sweeps.data.selection import select
from arcade.sweeps.data.tables import rows_by_table
from arcade.sweeps.execution.scoring import score_run
from arcade.sweeps.results.ranking import sweep_results
from arcade.sweeps.suite.plan import Entry
from tests.arcade.sweeps.test_first_release import STORED, SWEEP
from tests.support.games import WAREHOUSE, cast, open_test_runtime, scripted_runtime
from tests.support.provider import UNKNOWN_MODEL, Answer, HttpFault, call, in_order
from tests.support.scripts import COST, FORMULA, GIVE_UP, act, careless_with_explorers, explore, report, turn
from tests.support.sweeps import entry, owner_at, plan_of, play_sweep

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def swept(tmp_path_factory):
    async with scripted_runtime(tmp_path_factory.mktemp("data"), careless_with_explorers) as (runtime, server):
        entries = Entry.of(RunConfig(mode="explorers")), entry(server), entry(server, mode="explorers")
        sweep = await play_sweep(runtime, plan_of(*entries, levels=[WAREHOUSE], repeats=2), server)
        yield runtime.store, sweep.id


async def tables_of(store, name):
    return rows_by_table(store, (await select(store, name)).runs)


def cells(rows, *names, **only):
    return [tuple(row[name] for name in names) for row in rows if only.items() <= row.items()]


def total(rows, name, **only):
    return sum(value or 0 for (value,) in cells(rows, name, **only))


async def agreed_tables(store, sweep):
    """The tables, once their keys are unique and their sums are those of the results."""
    found = await tables_of(store, sweep)
    runs, calls = found["runs"], found["calls"]
    for name, key in {"branches": "branch", "calls": "call", "moves": "seq"}.items():
        assert len(set(cells(found[name], "run", key))) == len(found[name])
    assert set(cells(found["moves"], "run", "branch")) <= set(cells(found["branches"], "run", "branch"))
    for one in (await sweep_results(store, sweep)).entries:
        figures, own = one.overall, {"variant": one.label}
        assert cells(runs, "variant_id", **own) == [(one.id,)] * figures.runs
        assert (total(runs, "solved", **own), total(runs, "attempts", **own)) == (figures.solved, figures.attempts)
        assert total(runs, "spent_usd", **own) == pytest.approx(figures.spent_usd) == total(calls, "cost_usd", **own)
        assert total(runs, "reserved_usd", **own) == pytest.approx(figures.reserved_usd)
        assert total(calls, "reserved_usd", **own) == pytest.approx(figures.reserved_usd)
        assert total(runs, "tokens", **own) == total(calls, "tokens", **own)
        assert figures.cut_offs in (None, total(runs, "cut_offs", **own))
        if figures.cost_per_run_usd is not None:
            assert total(runs, "cost_usd", **own) == pytest.approx(figures.cost_per_run_usd * figures.done)
    return found


async def test_the_tables_join_and_tell_the_game(swept):
    runs, branches, calls, moves = (await agreed_tables(*swept)).values()
    assert cells(runs, "agent_kind", "repeat", "solved", "calls", "fatal", "review") == [
        (kind, repeat, solved, count, not solved, "complete")
        for kind, solved, count in (("planner", True, 0), ("model", True, 2), ("model", False, 9))
        for repeat in (1, 2)
    ]
    assert cells(runs, "model", "endpoint", "tokens", agent="planner") == [(None, None, 0)] * 2
    lost = {"run": runs[-1]["run"]}
    assert cells(runs, "cause", "fatal_move", "fatal_kind", "false_claims", "ignored_reports", "loops", **lost) == [
        ("agent", 6, "crate on a wall", 1, 1, 1)
    ]
    assert cells(branches, "question", "status", "claim_held", "ignored", "report_distance", "calls", **lost) == [
        (None, "gave_up", None, None, None, 5),
        (FORMULA, "reported", False, False, 2, 2),
        ("Under?", "reported", True, True, 0, 2),
    ]
    assert total(branches, "cost_usd", **lost) == pytest.approx(runs[-1]["cost_usd"])
    assert cells(calls, "tools", "stop", "grade", branch="lead", **lost) == [
        ("explore", "done", None),
        ("", "cut_off", None),
        ("act", "done", "wasted"),
        ("act", "done", "fatal"),
        ("give_up", "done", None),
    ]
    assert cells(moves, "run", "call", "distance", "solvable", grade="fatal") == [
        (*key, None, False) for key in cells(calls, "run", "call", grade="fatal")
    ]
    assert set(cells(moves, "source", "call", run=runs[0]["run"], branch="lead")) == {("explorer", None)}


async def test_a_run_and_a_suites_name_give_the_sweeps_own_rows(swept):
    store, sweep = swept
    whole = await tables_of(store, sweep)
    run = whole["runs"][-1]["run"]
    assert await tables_of(store, "trial") == whole
    assert await tables_of(store, run) == {name: [one for one in whole[name] if one["run"] == run] for name in whole}


async def test_workers_write_the_same_rows_in_order_with_text_kept_as_text(swept, tmp_path, monkeypatch):
    store, sweep = swept
    monkeypatch.setattr(batches, "BATCH_RUNS", 2)
    files = await export.write_tables(store, OPERATOR, await select(store, sweep), tmp_path)
    assert sorted(tmp_path.iterdir()) == sorted(files)
    safe = {None: "", FORMULA: "'" + FORMULA.replace("\x1b", r"\x1b")}
    for file, rows in zip(files, (await tables_of(store, sweep)).values(), strict=True):
        header, *lines = csv.reader(file.read_text(encoding="utf-8").splitlines())
        assert header == list(TABLES[file.stem].model_fields)
        assert lines == [[safe.get(value, str(value)) for value in row.values()] for row in rows]


async def test_each_variants_failures_are_counted_and_lead_to_their_events(swept):
    store, sweep = swept
    selection = await select(store, sweep)
    report = await count_failures(store, OPERATOR, selection, None)
    assert cells(report.counts, "count", "runs", "reviewed") == [(0, 0, 2)] * 12 + [(2, 2, 2)] * 6
    moves = (await tables_of(store, sweep))["moves"]
    assert cells(report.moments, "run", "seq", category="fatal_move") == cells(moves, "run", "seq", grade="fatal")
    limited = await count_failures(store, OPERATOR, selection, 1)
    assert (limited.counts, limited.moments) == (report.counts, report.moments[::2])


async def test_reviews_that_are_missing_are_made_once_and_the_same(swept):
    store, sweep = swept
    before = await tables_of(store, sweep)
    store.query(lambda db: db.execute(delete(stored.reviews)).rowcount)
    report = await count_failures(store, OPERATOR, selection := await select(store, sweep), None)
    assert [(one.reviewed, one.unreviewed) for one in report.variants] == [(0, 2)] * 3
    assert set(cells((await tables_of(store, sweep))["moves"], "grade", "distance")) == {("unknown", None)}
    await review_missing(store, OPERATOR, selection.runs)
    assert await tables_of(store, sweep) == before
    await review_missing(store, OPERATOR, (await select(store, sweep)).runs, on_progress=pytest.fail)


async def test_a_search_that_ran_out_of_time_guesses_nothing_and_gives_way_to_a_longer_one(swept, monkeypatch):
    store, sweep = swept
    before = await tables_of(store, sweep)
    run, of_run = before["runs"][-1]["run"], stored.reviews.c.run == before["runs"][-1]["run"]
    for longer in (lambda: whole_review(store, run), None):
        store.query(lambda db: db.execute(delete(stored.reviews).where(of_run)).rowcount)
        with monkeypatch.context() as patch:
            patch.setattr("puzzles.solving.grading.OVERTIME_SECONDS", -60)
            score_run(store, run)
        assert store.query(lambda db: db.scalar(sql_select(stored.reviews.c.method).where(of_run))) == BRIEF_METHOD
        assert cells((await tables_of(store, run))["runs"], "review", "fatal", "fatal_move", "fatal_kind") == [
            ("partial", True, None, "lost at a move that is not proved")
        ]
        longer() if longer else await review_missing(store, OPERATOR, (await select(store, sweep)).runs, seconds=10)
        assert store.query(lambda db: db.scalar(sql_select(stored.reviews.c.method).where(of_run))) == METHOD
        assert await tables_of(store, sweep) == before


async def test_a_trial_that_failed_and_was_resumed_counts_each_call_once(tmp_path):
    script = in_order(turn(act("r")), HttpFault(402, message="No credit."), turn(act("r")))
    async with scripted_runtime(tmp_path, script, resumable=True) as (runtime, server):
        plan = plan_of(entry(server, agent="anthropic:claude-sonnet-5-5"))
        sweep = (await play_sweep(runtime, plan, server)).id
        (failed,) = (await agreed_tables(runtime.store, sweep))["runs"]
        (variant,) = (await count_failures(runtime.store, OPERATOR, await select(runtime.store, sweep), 0)).variants
        await play_sweep(runtime, plan, server, retry_failed=True)
        (run,), _, calls, moves = (await agreed_tables(runtime.store, sweep)).values()
        listed = await list_attempts(runtime.store, sweep, RunFilter(), None)
    assert [(one.id, one.repeat, one.attempt) for one in listed] == [(run["run"], 1, 2), (failed["run"], 1, 1)]
    assert cells([failed], "state", "cause", "solved", "cost_usd", "spent_usd") == [
        ("failed", "provider", None, None, COST)
    ]
    assert (variant.reviewed, variant.unfinished) == (0, 1)
    assert cells([run], "attempts", "solved", "spent_usd", "spent_at_least", "tokens") == [
        (2, True, 2 * COST, False, 1_000)
    ]
    assert cells(calls, "attempt", "status", "cost_usd") == [
        (failed["run"], "answered", COST),
        (failed["run"], "failed", 0),
        (run["run"], "answered", COST),
    ]
    assert cells(moves, "call") == [(1,), (3,)]


async def test_a_finished_run_gives_no_move_or_grade_while_another_plays_with_its_seed(tmp_path):
    def script(request):
        return turn(GIVE_UP) if request.model == UNKNOWN_MODEL else Answer(until=threading.Event())

    async with scripted_runtime(tmp_path, script) as (runtime, server), owner_at(runtime, server) as owner:
        entries = Entry.of(RunConfig(mode="solo")), entry(server, agent=f"anthropic:{UNKNOWN_MODEL}"), entry(server)
        await owner.start(plan_of(*entries, levels=[WAREHOUSE], repeats=2, concurrency=1))
        await server.wait_for(requests=2)
        selection = await select(runtime.store, owner.sweep)
        await review_missing(runtime.store, OPERATOR, selection.runs, on_progress=pytest.fail)
        runs, branches, calls, moves = rows_by_table(runtime.store, selection.runs).values()
        report = await count_failures(runtime.store, OPERATOR, selection, None)
        assert export.training_runs(selection, ["all"]) == []
        await owner.stop()
        assert (await agreed_tables(runtime.store, owner.sweep))["moves"]
    assert moves == []
    assert Counter(cells(runs, "review", "par", "end_distance")) == {("withheld", None, None): 3, (None, None, None): 3}
    assert set(cells(branches, "start_distance")) == {(None,)}
    assert cells(calls, "status", "cost_at_most") == [("answered", True), ("unanswered", False)]
    assert [(one.reviewed, one.withheld) for one in report.variants] == [(0, 1), (0, 1), (0, 0)]
    assert "of 3 runs are withheld" in export.withheld_notice(selection)


async def test_a_reply_with_no_usage_has_no_cost_and_no_tokens(tmp_path):
    unmetered = Answer(calls=call("act", moves="rr").calls, report_usage=False)
    async with scripted_runtime(tmp_path, in_order(unmetered)) as (runtime, server):
        sweep = await play_sweep(runtime, plan_of(entry(server)), server)
        runs, branches, calls, _ = (await agreed_tables(runtime.store, sweep.id)).values()
    assert cells(runs + branches + calls, "cost_usd", "tokens") == [(None, None)] * 3
    assert runs[0]["reserved_usd"] > 0
    assert cells(runs, "spent_usd", "spent_at_least") == [(0, True)]


async def test_a_reports_replay_counts_its_refusal_as_the_review_does_and_its_moves_apart(tmp_path):
    script = cast(
        lead=[turn(explore(2)), turn(GIVE_UP)],
        explorer_1=[turn(report("rlu", False))],
        explorer_2=[turn(act("u")), turn(report("u", False))],
    )
    async with scripted_runtime(tmp_path, script) as (runtime, server):
        sweep = await play_sweep(runtime, plan_of(entry(server, mode="explorers")), server)
        (run,), branches, *_ = (await agreed_tables(runtime.store, sweep.id)).values()
        assert run["refused"] == whole_review(runtime.store, run["run"]).card.wrong_attempts == 2
    assert cells(branches, "moves", "report_moves", "refused") == [(0, None, 0), (0, 2, 1), (0, 0, 1)]


async def test_every_pooled_row_names_its_sweep(tmp_path):
    async with scripted_runtime(tmp_path, in_order(turn(act("rr")))) as (runtime, server):
        sweeps = {(await play_sweep(runtime, plan_of(entry(server)), server, fresh=True)).id for _ in range(2)}
        found = await tables_of(runtime.store, "trial")
    assert [{row["sweep"] for row in rows} for rows in found.values()] == [sweeps] * 4
    assert len(set(cells(found["runs"], "sweep", "variant", "level", "repeat"))) == len(found["runs"]) == 2


async def test_the_first_releases_sweep_is_exported_with_what_it_never_recorded_unknown(tmp_path):
    shutil.copy(STORED, tmp_path)
    async with open_test_runtime(tmp_path) as runtime:
        await review_missing(store := runtime.store, OPERATOR, (await select(store, SWEEP)).runs)
        found = await agreed_tables(store, SWEEP)
        examples = export.training_rows(store, export.training_runs(await select(store, SWEEP), ["solved"]))
        store.query(lambda db: db.execute(update(stored.runs).values(cost_usd=None, estimated_usd=None)).rowcount)
        unpriced = await tables_of(store, SWEEP)
    assert set(cells(found["runs"], "cause", "review")) == {(None, "complete")}
    assert {turn["grade"] for example in examples for turn in example["turns"]} == {"best"}
    assert set(cells(unpriced["runs"], "cost_usd", "spent_usd", agent_kind="model")) == {(None, None)}


async def test_a_run_whose_family_is_not_installed_keeps_its_moves_without_grades(tmp_path):
    shutil.copy(STORED, tmp_path)
    renamed = func.replace(stored.events.c.json, '"family":"maze"', '"family":"absent"')
    async with open_test_runtime(tmp_path) as runtime:
        runtime.store.query(lambda db: db.execute(update(stored.events).values(json=renamed)).rowcount)
        await review_missing(runtime.store, OPERATOR, (await select(runtime.store, SWEEP)).runs)
        found = await agreed_tables(runtime.store, SWEEP)
    assert set(cells(found["runs"], "review", "fatal")) == {("unavailable", None)}
    assert set(cells(found["moves"], "move", "grade")) == {("r", "unknown")}


async def test_the_calls_of_an_attempt_that_was_begun_again_are_paid_for_but_no_part_of_the_game(swept):
    """As the first release retried a trial."""
    store, sweep = swept
    first, second = (run for run in (await select(store, sweep)).runs if run.mode == "solo")
    found = rows_by_table(store, [replace(second, attempts=first.attempts + second.attempts)])
    assert cells(found["calls"], "call", "attempt", "discarded", "grade") == [
        (1, first.id, True, None),
        (2, first.id, True, None),
        (3, second.id, False, "best"),
        (4, second.id, False, "best"),
    ]
    assert cells(found["moves"], "call") == [(3,), (4,), (4,)]
    assert cells(found["runs"] + found["branches"], "calls", "tokens") == [(4, 2_000), (2, 1_000)]
