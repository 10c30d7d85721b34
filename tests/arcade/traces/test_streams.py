"""Runs that are longer than a page, a batch or a line, and files that are hostile."""

import gzip
import json
import threading
import time
import tracemalloc
from contextlib import closing
from itertools import islice

import pytest

from arcade.errors import BadInput, BadTrace, NotFound, OverLimit, StorageError
from arcade.quotas import OPERATOR, Quotas, Visitor
from arcade.reviews import reviewer
from arcade.reviews.export import replay_page
from arcade.reviews.packing import PackedReview
from arcade.runs import resume, supervisor
from arcade.runs.config import ForkRequest, RunConfig
from arcade.runs.create import create_run
from arcade.runs.fork import plan_fork
from arcade.runs.run import SeededLevel
from arcade.settings import Settings
from arcade.storage import imports
from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.runs import end_expired, summary_of
from arcade.storage.store import open_blocking_store, open_store
from arcade.traces import file as files
from arcade.traces import importing, jobs
from arcade.traces.export import atif
from arcade.traces.file import open_trace
from arcade.traces.importing import SpooledRun, import_trace, save_spooled, spool_verified
from arcade.traces.stored import stored_trace, trace_in_memory
from arcade.traces.verify import check_trace
from benchmarks.long_traces import batches, turns, write_trace
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, open_test_runtime
from tests.support.traces import atif_contents

LENGTH = 1_300


@pytest.fixture(scope="module")
def file(tmp_path_factory):
    """A model's run, with one explorer."""
    write_trace(path := tmp_path_factory.mktemp("trace") / "run.jsonl", turns(), LENGTH)
    return path


@pytest.fixture(scope="module")
def spooled(file, tmp_path_factory):
    return spool_verified(file, tmp_path_factory.mktemp("spool"))


@pytest.fixture
def store(tmp_path):
    with closing(open_blocking_store(tmp_path)) as store:
        yield store


def count(store, table):
    return store.query(lambda db: db.exec_driver_sql(f"SELECT count(*) FROM {table}").scalar())


def before_the_last_batch(monkeypatch, act):
    original = SpooledRun.batches

    def interrupted(self, started):
        *earlier, last = original(self, started)
        monkeypatch.setattr(SpooledRun, "batches", original)
        yield from earlier
        act()
        yield last

    monkeypatch.setattr(SpooledRun, "batches", interrupted)


def test_a_long_run_comes_out_of_the_database_as_it_went_in(file, spooled, store):
    run = save_spooled(store, spooled).run
    assert stored_trace(store, run).as_file() == file.read_bytes()
    page = b"".join(replay_page(store, run)).decode()
    carried = json.loads(page.partition('id="run">')[2].partition("</script>")[0])
    assert carried["events"] == [json.loads(line) for line in file.read_text().splitlines()]
    assert carried["review"] == reviewer.review(open_trace(file)).model_dump(mode="json")


def test_verifying_holds_no_more_than_a_few_events(file):
    assert check_trace(file).valid  # Loads what is cached.
    tracemalloc.start()
    try:
        assert check_trace(file).valid
        streamed = tracemalloc.get_traced_memory()[1]
        open_trace(file).in_memory()
        assert streamed < tracemalloc.get_traced_memory()[1] / 4
    finally:
        tracemalloc.stop()


def test_a_packed_review_is_the_same_review(file):
    found = reviewer.review(open_trace(file))
    packed = PackedReview.of(found)
    assert (len(found.moves) > 100, len(found.explorers[0].moves)) == (True, 80)
    assert packed.unpack() == found
    assert b"".join(packed.json_pieces()).decode() == found.model_dump_json()
    assert packed.without_moves().card == found.card
    assert PackedReview(gzip.compress(found.model_dump_json().encode())).unpack() == found  # As it was migrated.


def test_moves_past_the_memory_for_grading_are_unknown(file, monkeypatch):
    whole = reviewer.review(open_trace(file))
    monkeypatch.setattr(reviewer, "GRADED_BYTES", 10_000)
    found = reviewer.review(open_trace(file))
    assert (found.moves[0].distance, found.moves[-1].grade) == (whole.moves[0].distance, "unknown")
    assert (found.complete, len(found.moves)) == (False, len(whole.moves))
    assert found.card.branches[0].repeated_positions == whole.card.branches[0].repeated_positions


def test_atif_is_the_same_however_few_steps_stay_in_memory(file, monkeypatch):
    streamed = atif_contents(open_trace(file))
    monkeypatch.setattr(atif, "OPEN_STEPS", LENGTH)
    assert atif_contents(open_trace(file)) == streamed


def test_nobody_sees_an_import_until_it_is_whole_and_a_failed_one_leaves_nothing(spooled, store, monkeypatch):
    def fail():
        assert 1 < count(store, "events") < LENGTH
        with pytest.raises(NotFound):
            store.query(summary_of, spooled.started().run)
        assert store.query(list_runs.__wrapped__, RunFilter()) == []
        raise OSError

    before_the_last_batch(monkeypatch, fail)
    with pytest.raises(OSError):  # noqa: PT011
        save_spooled(store, spooled)
    assert [count(store, table) for table in ("runs", "events", "deleted_runs")] == [0, 0, 0]
    assert save_spooled(store, spooled) == (spooled.started().run, True, None)


def test_an_import_whose_process_went_away_is_deleted(spooled, store, monkeypatch):
    monkeypatch.setattr(imports, "LEASE_SECONDS", -1)
    before_the_last_batch(monkeypatch, lambda: store.query(end_expired))
    with pytest.raises(StorageError, match="nothing of it was stored"):
        save_spooled(store, spooled)
    assert [count(store, table) for table in ("runs", "events")] == [0, 0]


def test_the_same_trace_waits_for_an_import_that_is_under_way(spooled, store, monkeypatch):
    results = []
    second = threading.Thread(target=lambda: results.append(save_spooled(store, spooled)))
    before_the_last_batch(monkeypatch, lambda: (second.start(), time.sleep(0.1)))
    assert save_spooled(store, spooled).new
    second.join(30)
    assert ([one.new for one in results], count(store, "events")) == ([False], LENGTH)


async def test_an_import_past_the_storage_quota_writes_nothing(file, tmp_path):
    visitor = Visitor(Quotas(Settings(visitor_storage_mb=1)), "someone")
    visitor.spend("storage_mb", 0.9)
    async with open_store(tmp_path) as store:
        with pytest.raises(OverLimit):
            await import_trace(store, visitor, file)
        assert count(store, "runs") == 0


def test_a_visitors_trace_that_takes_too_long_to_replay_is_refused(file, tmp_path, monkeypatch):
    monkeypatch.setattr(importing, "REPLAY_SECONDS", -1)
    with pytest.raises(BadTrace, match="Event 1: the replay has passed"):
        spool_verified(file, tmp_path, bounded=True)


@pytest.mark.parametrize(
    ("limit", "value", "message"),
    [
        ("MAX_TRACE_BYTES", 100_000, "too large"),
        ("MAX_EVENTS", 100, "100 events"),
        ("MAX_LINES", 100, "100 lines"),
        ("MAX_LINE_VALUES", 20, "20 values"),
    ],
)
def test_a_file_past_a_limit_is_refused_before_any_replay(file, monkeypatch, limit, value, message):
    monkeypatch.setattr(files, limit, value)
    with pytest.raises(BadTrace, match=message):
        open_trace(file)


def test_neither_an_endless_line_nor_a_compressed_file_is_read(file):
    assert "A line of the trace is too large" in check_trace(b'{"seq":' + b"1" * files.MAX_LINE_CHARACTERS).error
    assert "compressed" in check_trace(gzip.compress(file.read_bytes()[:1_000])).error


def test_a_picture_is_checked_however_its_key_is_spelled(tmp_path):
    write_trace(file := tmp_path / "run.jsonl", islice(batches("maze/9x9@1"), 9), 10)
    forged = file.read_bytes().replace(b'{"seq":5,', b'{"seq":5,"\\u0062lobs":{"a":"data:,AAAA"},')
    assert (check_trace(file).valid, check_trace(forged).seq) == (True, 5)


async def test_a_long_external_run_is_stopped_and_forked_by_a_worker(tmp_path, monkeypatch):
    monkeypatch.setattr(supervisor, "MAX_EVENTS_SUMMED_HERE", 100)
    monkeypatch.setattr(jobs, "SMALL_RUN_BYTES", 0)
    async with open_test_runtime(tmp_path) as runtime:
        run = await create_run(runtime, OPERATOR, SeededLevel(find_level(CORRIDOR)), RunConfig(agent="external"))
        await runtime.external_runs.call(OPERATOR, run.id, "act", {"moves": "150(rl)"})
        await runtime.supervisor.stop(run.id)
        trace = await trace_in_memory(runtime.store, run.id)
        start, _ = await plan_fork(runtime, OPERATOR, run.id, ForkRequest())
    assert (trace.finished.outcome, trace.finished.moves, check_trace(trace).valid) == ("stopped", 300, True)
    assert start.fork.moves == ("r", "l") * 150


async def test_a_public_service_does_not_resume_a_run_that_it_cannot_copy_quickly(spooled, tmp_path, monkeypatch):
    monkeypatch.setattr(resume, "MAX_PUBLIC_EVENTS", LENGTH - 1)
    async with open_store(tmp_path) as store:
        run = save_spooled(store, spooled).run
        with pytest.raises(BadInput, match="resumes only runs of up to 1,299 events"):
            await resume.resume_attempt(store, Visitor(Quotas(Settings()), "someone"), run, spooled.seed)
        assert (
            len((await resume.resume_attempt(store, OPERATOR, run, spooled.seed)).open_sessions(Settings(), OPERATOR))
            == 2
        )
