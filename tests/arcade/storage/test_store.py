"""What the store does on any database. `tests/faults/test_postgres.py` runs the same suite on PostgreSQL."""

import asyncio
import json
from dataclasses import replace

import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext
from sqlalchemy import event, func, select, update

from arcade.errors import BadInput, Conflict, NotFound, NotOwner, StorageError
from arcade.journal.events import EVENT, Notice
from arcade.journal.totals import RunTotals
from arcade.levels.sizes import entry_bytes
from arcade.levels.upload_reader import with_upload_id
from arcade.quotas import OPERATOR, Quotas, Visitor
from arcade.runs.config import RunConfig
from arcade.runs.create import save_runs
from arcade.runs.entrant import Entrant
from arcade.runs.feed import EventFeed
from arcade.runs.run import SeededLevel
from arcade.settings import Retention, Settings
from arcade.storage import retention, tables, uploads
from arcade.storage.database import open_database
from arcade.storage.eviction import bytes_by_visitor, evict
from arcade.storage.listing import RunFilter, list_runs
from arcade.storage.notify import EVENTS, STOPS, notify
from arcade.storage.pages import PAGE_BYTES, PAGE_EVENTS, read_page
from arcade.storage.pictures import picture_data, run_picture_names
from arcade.storage.races import create_race, find_race
from arcade.storage.runs import Batch, WriteConflict
from arcade.storage.seeds import close_seed, share_seed
from arcade.storage.store import open_store
from arcade.storage.transaction import transaction
from puzzles.files import Entry
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE
from tests.support.migrations import migrate_to, schema_of
from tests.support.service import TIMEOUT_SECONDS
from tests.support.traces import stored_lines

execute = transaction(lambda db, statement: db.execute(statement).rowcount)
count = transaction(lambda db, table: db.scalar(select(func.count()).select_from(table)))


async def begin(store, level=CORRIDOR, *, start=None, visitor=OPERATOR, **config):
    """A saved run that nothing drives."""
    start = start or SeededLevel(find_level(level))
    (run,) = await save_runs(store, Settings(), visitor, start, [Entrant(RunConfig(**config))], store.create)
    return run


def visitors(*addresses):
    return [Visitor(Quotas(Settings()), address) for address in addresses]


async def say(run, text="Hello."):
    run.journal.add(Notice(kind="info", text=text))
    await run.journal.flush()


async def end(run, outcome="gave_up"):
    journal = run.journal
    journal.add(journal.totals.finish(outcome, "person", "Enough.", None if run.start.shared_as else run.start.seed))
    await journal.flush()
    return run


def batch_after(seq, text="Hello."):
    notice = Notice(kind="info", text=text)
    return Batch.of(seq, [notice.chained(seq + 1, None).line()], (), RunTotals())


async def events_of(store, run):
    return [EVENT.validate_json(line) for line in await stored_lines(store, run.id)]


async def listed(store, *paging, ids=None, **only):
    return [run.id for run in await list_runs(store, RunFilter(**only), *paging, ids=ids)]


async def upload(store, name, level=JIGSAW):
    own = with_upload_id(find_level(level), "file", "")
    entry = Entry(1, 1, own.title, own)
    await uploads.save(store, name, "its token", "Café.xsb", entry_bytes(entry), [entry])
    return own


class TestStore:
    @pytest.fixture
    def url(self):
        return None

    @pytest.fixture
    async def store(self, tmp_path, url):
        async with open_store(tmp_path, url) as store:
            assert store.engine.dialect.name == ("postgresql" if url else "sqlite")
            yield store

    @pytest.fixture
    async def other(self, store, tmp_path, url):
        """As a second process has it."""
        async with open_store(tmp_path, url) as other:
            yield other

    @pytest.mark.parametrize("revision", ["1", "6", "head"])
    def test_migrations_from_any_revision_make_the_tables_that_a_new_database_has(self, tmp_path, url, revision):
        migrate_to(revision, folder := tmp_path / "100% new, with spaces?", url)
        migrated = schema_of(engine := open_database(folder, url))
        with engine.begin() as db:
            assert compare_metadata(MigrationContext.configure(db), tables.metadata) == []
            tables.metadata.drop_all(db)
            db.exec_driver_sql("DROP TABLE alembic_version")
        assert schema_of(open_database(folder, url)) == migrated
        engine.dispose()

    async def test_a_newer_database_is_refused(self, store, tmp_path, url):
        await transaction(lambda db: db.exec_driver_sql("UPDATE alembic_version SET version_num = '999'"))(store)
        with pytest.raises(StorageError, match="newer Agent Arcade"):
            open_database(tmp_path, url)

    async def test_events_come_back_as_written_and_in_order_from_any_point(self, store, other):
        run = await begin(store)
        for text in ("a\0b", "é🙂", *"0123456789"):
            await say(run, text)
        written = run.journal.saved
        assert await stored_lines(other, run.id) == written
        assert (await other.summary(run.id)).last_seq == len(written) == 13

    async def test_a_page_is_bounded_in_bytes_and_in_events_and_pages_add_up_to_the_journal(self, store):
        run = await begin(store)
        for size in (PAGE_BYTES // 2, PAGE_BYTES // 2, 2 * PAGE_BYTES):
            await say(run, "x" * size)
        await store.append(run.id, replace(batch_after(4), lines=["{}"] * 600, totals={"last_seq": 604}))
        pages = [await read_page(store, run.id, after) for after in (0, 3, 4, 4 + PAGE_EVENTS, 604)]
        assert [len(page.lines) for page in pages] == [3, 1, PAGE_EVENTS, 600 - PAGE_EVENTS, 0]
        lines = [line for page in pages for line in page.lines]
        assert ([EVENT.validate_json(line).seq for line in lines[:4]], lines[4:]) == ([1, 2, 3, 4], ["{}"] * 600)

    async def test_of_writers_that_continue_the_same_event_only_one_succeeds(self, store, other):
        run = await begin(store)
        writes = [one.append(run.id, batch_after(1, str(n))) for n, one in enumerate([store, other] * 3)]
        results = await asyncio.gather(*writes, return_exceptions=True)
        assert sum(isinstance(result, WriteConflict) for result in results) == 5
        assert [event.text for event in (await events_of(store, run))[1:]] == [str(results.index(None))]

    async def test_nothing_is_written_past_a_gap_or_a_runs_end(self, store):
        run = await end(await begin(store))
        for journal, after in ((run.id, 2), ((await begin(store)).id, 2), ("nobody", 0)):
            with pytest.raises(WriteConflict):
                await store.append(journal, batch_after(after))
        assert await count(store, tables.events) == 3

    async def test_a_race_is_stored_whole_or_not_at_all(self, store):
        level = find_level(CORRIDOR)

        async def race(name, last_level):
            async def save(rows):
                started = rows[-1].started
                started = started.model_copy(update={"level": started.level.model_copy(update={"id": last_level})})
                await create_race(store, name, [*rows[:-1], replace(rows[-1], started=started)])

            return await save_runs(
                store,
                Settings(),
                OPERATOR,
                SeededLevel(level, "seed", shared_as=name),
                [Entrant(RunConfig())] * 3,
                save,
            )

        with pytest.raises(BadInput, match="more than 2,000 bytes"):
            await race("spoilt", "é" * 1_001)
        assert (await listed(store), await count(store, tables.shared_seeds)) == ([], 0)
        entrants = await race("whole", level.id)
        assert [run.id for run in (await find_race(store, "whole")).entrants] == [run.id for run in entrants]

    async def test_only_a_run_whose_lease_ran_out_is_interrupted_and_only_once(self, store, other):
        dead, renewed, held = [await begin(store) for _ in range(3)]
        await execute(store, update(tables.runs).values(lease_until=0))
        fresh, external = await begin(store), await begin(store, agent="external")
        await store.renew_leases([renewed.id])
        await asyncio.gather(*(one.end_expired([held.id]) for one in [store, other] * 2))
        outcomes = [(await store.summary(run.id)).outcome for run in (dead, renewed, held, fresh, external)]
        assert outcomes == ["interrupted", None, None, None, None]
        assert [event.type for event in await events_of(store, dead)] == ["run_started", "run_finished"]
        with pytest.raises(WriteConflict):
            await say(dead)

    async def test_a_stop_waits_for_its_driver_or_ends_an_external_run_once(self, store, other):
        driven, spared, ended = await begin(store), await begin(store), await end(await begin(store))
        external = await begin(store, agent="external")
        await asyncio.gather(*(one.request_stop(run.id) for run in (driven, ended, external) for one in (store, other)))
        assert await store.stops_requested([driven.id, spared.id, ended.id]) == [driven.id]
        assert [(await store.summary(run.id)).outcome for run in (driven, ended)] == [None, "gave_up"]
        assert [event.outcome for event in (await events_of(store, external))[1:]] == ["stopped"]

    async def test_only_its_token_owns_a_run_and_no_id_is_a_database_error(self, store):
        run = await begin(store)
        await store.require_owner("run", run.id, run.owner_token)
        with pytest.raises(NotOwner):
            await store.require_owner("run", run.id, "a\0b")
        for name in ("nobody", "a\0b", "\ud800"):
            for asking in (store.summary(name), store.require_owner("run", name, run.owner_token)):
                with pytest.raises(NotFound):
                    await asking

    async def test_a_shared_seed_is_published_once_it_is_closed_and_its_last_run_ends(self, store, other):
        proposals = [transaction(share_seed)(one, "shared", f"seed {n}") for n, one in enumerate([store, other] * 2)]
        (seed,) = set(await asyncio.gather(*proposals))
        start = SeededLevel(find_level(CORRIDOR), seed, shared_as="shared")
        first = await end(await begin(store, start=start))
        with pytest.raises(Conflict, match="shares its secret seed"):
            await store.finished(first.id)
        with pytest.raises(Conflict, match="Another seed"):
            await begin(other, start=replace(start, seed="its own"))
        last = await begin(other, start=start)
        await transaction(close_seed)(store, "shared")
        with pytest.raises(Conflict, match="No more runs"):
            await begin(other, start=start)
        assert (await events_of(store, first))[-1].secret_seed is None
        await end(last)
        assert [(await events_of(store, run))[-1].secret_seed for run in (first, last)] == [seed] * 2
        for run, left in ((first, 1), (last, 0)):
            await retention.delete_run(store, run.id)
            assert await count(store, tables.shared_seeds) == left

    async def test_lists_are_newest_first_filtered_and_paged_through_equal_times(self, store):
        maze = (await end(await begin(store, mode="solo"))).id
        crates = [(await begin(store, WAREHOUSE)).id for _ in range(3)]
        await store.set_flags("run", crates[0], published=True)
        assert await listed(store) == [*reversed(crates), maze]
        for only in ({"family": "maze"}, {"level": CORRIDOR}, {"mode": "solo"}, {"outcome": "gave_up"}):
            assert await listed(store, **only) == [maze]
        assert await listed(store, published=True, agent="planner") == crates[:1]
        assert (await listed(store, ids=[maze, "a\0b"]), await listed(store, level="a\0b")) == ([maze], [])
        await execute(store, update(tables.runs).values(started_at=1))
        page = await listed(store, 2)
        assert page + await listed(store, 5, page[-1]) == sorted([maze, *crates], reverse=True)

    async def test_a_picture_is_sealed_until_the_end_and_kept_while_any_run_has_it(self, store, other):
        (photo,), maze = find_level(JIGSAW).sealed, await begin(store)
        first, second = await asyncio.gather(begin(store, JIGSAW), begin(other, JIGSAW))
        shown = set(other.query(run_picture_names, first.id, sealed=False))
        assert set(other.query(run_picture_names, first.id, sealed=True)) == {*shown, photo.hash} != shown
        assert other.query(picture_data, photo.hash) == photo.data
        await end(second)
        for run in (first, maze):
            with pytest.raises(NotFound):
                await other.picture(run.id, photo.hash)
        await retention.delete_run(store, second.id)
        await end(first)
        assert await other.picture(first.id, photo.hash) == (photo.media_type, photo.data)
        await retention.delete_run(store, first.id)
        assert await count(store, tables.pictures) == 0

    async def test_a_run_is_deleted_with_its_events_but_not_while_in_play(self, store):
        run = await begin(store)
        with pytest.raises(Conflict, match="still in play"):
            await retention.delete_run(store, run.id)
        await end(run)
        assert await retention.stored_bytes(store) == sum(map(len, await stored_lines(store, run.id)))
        await retention.delete_run(store, run.id)
        assert (await listed(store), await count(store, tables.events), await retention.stored_bytes(store)) == (
            [],
            0,
            0,
        )

    async def test_what_outlives_its_retention_is_deleted_unless_a_process_drives_it(self, store):
        _old, published = [await end(await begin(store)) for _ in range(2)]
        driven, _abandoned = await begin(store), await begin(store, agent="external")
        await upload(store, "old")
        await store.set_flags("run", published.id, published=True)
        for table, born in ((tables.runs, "started_at"), (tables.uploads, "added_at")):
            await execute(store, update(table).values({born: table.c[born] - 3 * retention.DAY}))
        young = await end(await begin(store))
        assert [
            await retention.delete_expired(store, Retention(*terms)) for terms in ((None, None), (2, 4), (2, None))
        ] == [
            0,
            3,
            0,
        ]
        assert set(await listed(store)) == {published.id, driven.id, young.id}
        assert (await retention.delete_expired(store, Retention(None, 2)), await count(store, tables.pictures)) == (
            1,
            0,
        )
        assert set(await listed(store)) == {driven.id, young.id}

    async def test_the_default_retention_spares_the_operators_runs_and_a_game_that_is_still_played(self, store):
        (visitor,) = visitors("one")
        operators, _old = await end(await begin(store)), await end(await begin(store, visitor=visitor))
        played, abandoned = [await begin(store, visitor=visitor, agent="external") for _ in range(2)]
        await upload(store, "the operator's")
        await execute(store, update(tables.uploads).values(added_at=0))
        await execute(store, update(tables.runs).values(started_at=0))
        await execute(store, update(tables.runs).filter_by(id=abandoned.id).values(updated_at=0))
        periods = [Settings().retention(public=public) for public in (False, True)]
        assert await retention.delete_expired(store, *periods) == 2
        assert set(await listed(store)) == {operators.id, played.id}

    async def test_whoever_stores_most_is_evicted_first_and_published_runs_and_games_in_play_last(self, store):
        heavy, light = visitors("heavy", "light")
        spared = [await end(await begin(store, visitor=visitor)) for visitor in (OPERATOR, light)]
        in_play, published, abandoned, older, newer = runs = [
            await begin(store, visitor=heavy, agent="external") for _ in range(5)
        ]
        for run in runs:
            await say(run, "x" * 50_000)
        for run in (published, older, newer):
            await end(run)
        await store.set_flags("run", published.id, published=True)
        await execute(store, update(tables.runs).filter_by(id=abandoned.id).values(updated_at=0))
        assert await evict(store, Retention(), 0) == 0, "The operator stores everything indefinitely."
        for run in (older, newer, published, abandoned):
            before, stored = set(await listed(store)), (await bytes_by_visitor(store)).total()
            assert await evict(store, Retention(30, 365), stored - 1) > 50_000
            assert before - set(await listed(store)) == {run.id}
        assert await evict(store, Retention(30, 365), 0) == 0
        assert await evict(store, Retention(30, 365), 0, from_anyone=True) == 0, "That would not be enough."
        assert set(await listed(store)) == {run.id for run in (*spared, in_play)}
        assert await evict(store, Retention(30, 365), (await bytes_by_visitor(store)).total() - 1, from_anyone=True)
        assert set(await listed(store)) == {spared[0].id, in_play.id}

    async def test_an_uploaded_level_comes_back_whole_and_is_kept_while_any_upload_has_it(self, store, other):
        level, _ = await upload(store, "first"), await upload(other, "second")
        await store.set_flags("upload", "first", published=True)
        assert [one.id for one in await uploads.list_uploads(other, 5, None, None)] == ["second", "first"]
        assert [(one.id, one.name) for one in await uploads.list_uploads(other, 5, None, True)] == [
            ("first", "Café.xsb")
        ]
        assert [await retention.delete_upload(store, "first") for _ in range(2)] == [True, False]
        loaded = await uploads.load(other, level.id)
        assert loaded.description == json.loads(json.dumps(level.description))
        assert [one.data for one in loaded.sealed] == [level.sealed[0].data]
        await retention.delete_upload(store, "second")
        assert (await uploads.load(other, level.id), await count(store, tables.pictures)) == (None, 0)

    async def test_this_process_is_notified_of_what_was_committed_and_of_nothing_else(self, store):
        received = []
        for channel in (EVENTS, STOPS):
            store.notifier.subscribe(channel, lambda run, channel=channel: received.append((channel, run)))

        @transaction
        def roll_back(db):
            notify(db, EVENTS, "undone")
            raise Conflict("No.")

        with pytest.raises(Conflict):
            await roll_back(store)
        run = await begin(store)
        await say(run)
        await store.request_stop(run.id)
        assert received == [(EVENTS, run.id), (STOPS, run.id)]

    async def test_viewers_wake_with_no_poll_share_one_read_and_lose_nothing_when_one_leaves(self, store):
        run, feed, asked = await begin(store, agent="external"), EventFeed(store, {}), []
        viewers = [feed.follow(run.id, 0) for _ in range(50)]
        await asyncio.gather(*map(anext, viewers))
        event.listen(store.engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await say(run)
            leaver, *staying = [asyncio.ensure_future(anext(viewer)) for viewer in viewers]
            await asyncio.sleep(0)
            leaver.cancel()
            assert await asyncio.gather(*staying) == [run.journal.saved[1:]] * 49
            assert sum(query.startswith("SELECT events.json") for query in asked) == 1
            await store.request_stop(run.id)
            assert [len(lines) for viewer in viewers[1:] async for lines in viewer] == [1] * 49

    async def test_one_query_finds_what_another_process_wrote_and_wakes_only_its_viewers(self, store, other):
        quiet, busy = [await begin(other, agent="external") for _ in range(2)]
        feed, asked = EventFeed(store, {}), []
        viewers = [feed.follow(run.id, 0) for run in [quiet, busy] * 50]
        await asyncio.gather(*map(anext, viewers))
        waiting = [asyncio.ensure_future(anext(viewer)) for viewer in viewers]
        await say(busy)
        event.listen(store.engine, "before_cursor_execute", lambda *call: asked.append(call[2]))
        async with asyncio.timeout(TIMEOUT_SECONDS):
            await feed.poll()
            assert await asyncio.gather(*waiting[1::2]) == [busy.journal.saved[1:]] * 50
            # The poll, and one read: of the summary, on PostgreSQL the events' sizes, and the events.
            assert len(asked) == (4 if store.dialect == "postgresql" else 3)
            await other.request_stop(quiet.id)
            await feed.poll()
            assert all('"outcome":"stopped"' in line for (line,) in await asyncio.gather(*waiting[::2]))
