"""Two services with one PostgreSQL and no folder in common. Their poll is off, so only notifications connect them."""

import asyncio
import hashlib
import signal
import sys
import threading
from contextlib import contextmanager

import psycopg
import pytest

from arcade.runs import runtime as runtimes
from arcade.settings import Settings
from arcade.storage.notify import Notifier
from tests.faults.scenes import HANG, eventually, on_cue, read_up_to, start_model
from tests.support.games import CORRIDOR, WAREHOUSE, start
from tests.support.postgres import PASSWORD
from tests.support.provider import FakeProvider, call, in_order
from tests.support.samples import photo
from tests.support.service import TIMEOUT_SECONDS, Service

WITHOUT_POLL = """
from arcade.cli import main
from arcade.runs import runtime

assert runtime.SAFETY_POLL_SECONDS
runtime.SAFETY_POLL_SECONDS = 1e9
main()
"""
LISTENERS = "FROM pg_stat_activity WHERE datname = current_database() AND state = 'idle' AND query LIKE 'LISTEN %'"


@pytest.fixture(scope="module")
def url(cluster):
    return cluster.new_database()


@pytest.fixture(scope="module")
def db(url):
    with psycopg.connect(url, autocommit=True) as db:
        yield db


@pytest.fixture(scope="module")
def server():
    with FakeProvider() as server:
        yield server


@pytest.fixture(scope="module")
def services(tmp_path_factory, url):
    options = {"command": (sys.executable, "-c", WITHOUT_POLL), "ARCADE_DATABASE_URL": url}
    with (
        Service(tmp_path_factory.mktemp("one"), "off", **options) as one,
        Service(tmp_path_factory.mktemp("other"), "off", **options) as other,
    ):
        yield one, other
    for service in (one, other):
        log = service.log_file.read_text()
        assert (service.process.returncode, PASSWORD in log, "Traceback" in log) == (-signal.SIGTERM, False, False)


@pytest.fixture
def replicas(services, db):
    """Once both listen, since a replica that begins to listen reads whatever it may have missed."""
    eventually(lambda: db.execute(f"SELECT count(*) {LISTENERS}").fetchone() == (2,))
    # Pings would keep a stream that hears no news open for ever.
    before = signal.signal(signal.SIGALRM, lambda *_: pytest.fail("No news came."))
    signal.alarm(TIMEOUT_SECONDS)
    yield services
    signal.alarm(0)
    signal.signal(signal.SIGALRM, before)


def journal(service, run):
    return service.http.get(f"/api/runs/{run['id']}/journal").json()


@contextmanager
def deaf(service, db):
    """End its listener's connection, and hold it still, so that it cannot have another until the block ends."""
    service.process.send_signal(signal.SIGSTOP)
    try:
        assert db.execute(f"SELECT pg_terminate_backend(pid, 60000) {LISTENERS}").fetchall() == [(True,)] * 2
        yield
    finally:
        service.process.send_signal(signal.SIGCONT)


def test_a_run_streams_whole_from_the_other_replica_and_resumes_on_either(replicas, server):
    driver, other = replicas
    server.script = on_cue(cue := threading.Event(), call("act", moves="r"))
    run = start_model(driver, server)
    seen = read_up_to(stream := other.stream(run["id"]), type="prompted")
    resumed = [replica.stream(run["id"], headers={"Last-Event-ID": str(len(seen) - 1)}) for replica in replicas]
    assert [next(one) for one in resumed] == [seen[-1]] * 2
    cue.set()
    rest = list(stream)
    assert (seen + rest, rest[-1]["outcome"]) == (journal(driver, run), "solved")
    assert [list(one) for one in resumed] == [rest] * 2


def test_a_run_is_stopped_through_the_other_replica(replicas, server):
    driver, other = replicas
    server.script, asked, abandoned = in_order(HANG), len(server.requests), server.abandoned
    run = start_model(driver, server)
    read_up_to(stream := other.stream(run["id"]), type="prompted")
    eventually(lambda: len(server.requests) > asked)
    assert other.stop(run | {"owner_token": "a stranger's"}).status_code == 403
    other.stop(run).raise_for_status()
    assert [event.get("outcome") for event in stream] == ["stopped"]
    eventually(lambda: server.abandoned > abandoned)


def test_a_hint_is_sent_through_the_other_replica(replicas, server):
    driver, other = replicas
    server.script = in_order(HANG)
    run = start_model(driver, server)
    read_up_to(stream := other.stream(run["id"]), type="prompted")
    owner, text = {"Authorization": f"Bearer {run['owner_token']}"}, "Right \u2192 \0"
    assert other.http.post(f"/api/runs/{run['id']}/hints", json={"text": text}, headers=owner).json() == {"hints": 1}
    assert next(stream)["text"] == text
    other.stop(run).raise_for_status()
    unread, end = stream
    assert ("never got 1 hint" in unread["text"], end["outcome"]) == (True, "stopped")
    assert other.http.get(f"/api/runs/{run['id']}").json()["hinted"]


def test_a_photo_uploaded_to_one_replica_is_played_on_the_other_and_both_serve_its_pictures(replicas):
    one, other = replicas
    upload = one.http.post("/api/levels", params={"size": 2}, content=photo()).json()
    run = other.start_run(upload["ids"][0], mode="solo")
    events = list(one.stream(run["id"]))
    (sealed,) = events[0]["level"]["sealed"]
    shown = {value for value in events[0]["scene"].values() if isinstance(value, str) and len(value) == len(sealed)}
    assert (events[-1]["outcome"], bool(shown - {sealed})) == ("solved", True)
    for replica in replicas:
        for name in {sealed, *shown}:
            picture = replica.http.get(f"/api/runs/{run['id']}/pictures/{name}").raise_for_status()
            assert hashlib.sha256(picture.content).hexdigest() == name


def test_an_external_run_is_played_through_both_replicas_in_turn(replicas):
    run = replicas[0].start_run(WAREHOUSE, agent="external")
    streams, owner = (
        [replica.stream(run["id"]) for replica in replicas],
        {"Authorization": f"Bearer {run['owner_token']}"},
    )
    seen = [[next(stream)] for stream in streams]
    for revision, move in enumerate("rldrr"):
        asked = {"moves": move, "revision": revision}
        answer = replicas[revision % 2].http.post(f"/api/runs/{run['id']}/tools/act", json=asked, headers=owner).json()
        assert (answer["ok"], answer["revision"]) == (True, revision + 1)
        for events, stream in zip(seen, streams, strict=True):
            events += read_up_to(stream, type="moved", move=move)
    whole = journal(replicas[1], run)
    assert [events + list(stream) for events, stream in zip(seen, streams, strict=True)] == [whole] * 2
    assert whole[-1]["outcome"] == "solved"
    assert replicas[1].http.get(f"/api/runs/{run['id']}/verify").json()["valid"]


def test_a_replica_that_lost_its_listener_catches_up_on_events(replicas, server, db):
    driver, other = replicas
    server.script = on_cue(cue := threading.Event(), call("act", moves="r"))
    run = start_model(driver, server)
    seen = read_up_to(stream := other.stream(run["id"]), type="prompted")
    with deaf(other, db):
        cue.set()
        whole = driver.events(run["id"])
    assert (seen + list(stream), whole[-1]["outcome"]) == (whole, "solved")
    assert "Cannot listen to the database" in other.log_file.read_text()


def test_a_replica_that_lost_its_listener_catches_up_on_stops(replicas, server, db):
    driver, other = replicas
    server.script = in_order(HANG)
    run = start_model(driver, server)
    read_up_to(stream := other.stream(run["id"]), type="prompted")
    with deaf(driver, db):
        other.stop(run).raise_for_status()
    assert [event.get("outcome") for event in stream] == ["stopped"]


async def test_the_poll_brings_events_and_stops_where_no_notification_arrives(cluster, server, tmp_path, monkeypatch):
    monkeypatch.setattr(Notifier, "listen", lambda _: asyncio.Event().wait())
    monkeypatch.setattr(runtimes, "SAFETY_POLL_SECONDS", 0.05)
    server.script, asked = in_order(HANG), len(server.requests)
    settings = Settings(data=tmp_path, sandbox="off", database_url=cluster.new_database())
    async with (
        runtimes.open_runtime(settings) as driver,
        runtimes.open_runtime(settings) as other,
        asyncio.timeout(TIMEOUT_SECONDS),
    ):
        run = await start(driver, CORRIDOR, server, mode="solo")
        await server.wait_for(requests=asked + 1)
        await anext(batches := other.feed.follow(run.id))
        await other.supervisor.stop(run.id)
        assert ['"outcome":"stopped"' in line async for lines in batches for line in lines] == [True]
