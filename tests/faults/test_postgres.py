"""The arcade on a real PostgreSQL."""

import asyncio
import threading
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psycopg
import pytest
from alembic.autogenerate import compare_metadata
from alembic.migration import MigrationContext

from arcade.quotas import OPERATOR
from arcade.storage.database import MIGRATION_LOCK, open_database
from arcade.storage.store import open_store
from arcade.storage.tables import metadata
from arcade.traces.file import read_trace
from arcade.traces.importing import import_trace
from benchmarks.long_traces import batches, write_trace
from tests.arcade.storage import test_store
from tests.faults.scenes import eventually, model_at, on_cue, read_up_to, start_model, summary
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE
from tests.support.postgres import PASSWORD
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, call, in_order
from tests.support.samples import COLLECTION, photo
from tests.support.scripts import BLUNDER
from tests.support.service import Service, StreamError, arcade
from tests.support.traces import read_verified

TRACES = Path(__file__).parents[1] / "fixtures" / "format-1"


@pytest.fixture(scope="module")
def url(cluster):
    return cluster.new_database()


@pytest.fixture(scope="module")
def server():
    with FakeProvider() as server:
        yield server


@pytest.fixture(scope="module")
def service(tmp_path_factory, url, server):
    settings = {"ARCADE_DATABASE_URL": url, "ARCADE_PROVIDER_URLS": server.base_url("openai")}
    with Service(tmp_path_factory.mktemp("data"), "off", flags=["--public"], **settings) as service:
        yield service
    assert not (service.data / "arcade.db").exists()
    assert PASSWORD not in service.log_file.read_text()


@pytest.fixture(scope="module")
def spare_url(cluster):
    return cluster.new_database()


class TestStore(test_store.TestStore):
    @pytest.fixture
    def url(self, spare_url):
        """Emptied, since a new database for each test is hundreds of files to copy and delete."""
        with psycopg.connect(spare_url) as db:
            db.execute("DROP SCHEMA public CASCADE; CREATE SCHEMA public")
        return spare_url


def as_owner(ticket):
    return {"Authorization": f"Bearer {ticket['owner_token']}"}


def test_runs_races_forks_reviews_uploads_and_imports_are_kept_published_deleted_and_expired(service, server, url):
    def ask(method, path, **options):
        return service.http.request(method, f"/api{path}", **options).raise_for_status()

    server.script = BLUNDER
    lost = service.start_run(WAREHOUSE, CANARY_KEY, **model_at(server))
    assert service.events(lost["id"])[-1]["outcome"] == "gave_up"
    assert [ask("GET", f"/runs/{lost['id']}/review").json()["fatal_move"] for _ in range(2)] == [4, 4]
    fork = ask("POST", f"/runs/{lost['id']}/fork", json={"at": "fatal", "agent": "planner", "mode": "solo"}).json()
    race = ask("POST", "/races", json={"level": JIGSAW, "entrants": [{"mode": "solo"}] * 2}).json()
    levels, picture = (ask("POST", "/levels", content=content).json() for content in (COLLECTION, photo()))
    own = [service.start_run(upload["ids"][0], mode="solo") for upload in (levels, picture)]
    for run in (fork, *race["entrants"], *own):
        assert service.events(run["id"])[-1]["outcome"] == "solved"
    assert ask("GET", f"/races/{race['id']}").json()["finished"]
    trace = (TRACES / "jigsaw.jsonl").read_bytes()
    imported = ask("POST", "/runs/import", content=trace).json()
    assert ask("GET", f"/runs/{imported['id']}/export").content == read_trace(trace).as_file()

    for path, ticket in (("/runs", lost), ("/runs", fork), ("/uploads", levels)):
        ask("PATCH", f"{path}/{ticket['id']}", json={"published": True}, headers=as_owner(ticket))
    assert [run["id"] for run in ask("GET", "/runs").json()] == [fork["id"], lost["id"]]
    assert [run["id"] for run in ask("GET", "/runs", params={"before": fork["id"]}).json()] == [lost["id"]]
    for path, ticket in (("/runs", fork), ("/uploads", picture)):
        ask("DELETE", f"{path}/{ticket['id']}", headers=as_owner(ticket))
        assert service.http.get(f"/api{path}/{ticket['id']}").status_code == 404
    assert ask("GET", f"/runs/{own[1]['id']}/verify").json()["valid"]

    # Render spells the scheme this way.
    short = {"ARCADE_DATABASE_URL": url.replace("postgresql:", "postgres:"), "ARCADE_RETENTION_DAYS": "1e-9"}
    with Service(service.data / "elsewhere", "off", **short) as tidy, psycopg.connect(url) as db:
        eventually(lambda: [run["id"] for run in tidy.http.get("/api/runs").json()] == [lost["id"]])
        assert db.execute("SELECT count(*) FROM pictures").fetchone() == (0,)
    assert len(ask("GET", f"/uploads/{levels['id']}").json()["levels"]) == 2


def test_a_nul_is_dropped_kept_or_refused_and_never_a_server_error(service, server):
    http = service.http
    titled = '<SokobanLevels><Level Id="a&#x7f;b"><L>#####</L><L>#@$.#</L><L>#####</L></Level></SokobanLevels>'
    upload = http.post("/api/levels", params={"name": "my\0levels.slc"}, content=titled).json()
    assert http.get(f"/api/uploads/{upload['id']}").json()["name"] == "mylevels.slc"
    assert http.post("/api/levels", content=COLLECTION.replace("Café", "Ca\0fé")).status_code < 500
    for name in ("level", "family", "agent", "parent", "id"):
        assert http.get("/api/runs", params={name: "a\0b"}).json() == []
    assert http.get("/api/uploads", params={"id": "a\0b"}).json() == []
    assert http.get("/api/runs", params={"before": "a\0b"}).status_code == 404
    assert http.get("/api/preview", params={"level": "sokoban/own-\0"}).status_code == 400

    for field in ("id", "title", "base_url", "secret_seed"):
        spoilt = (TRACES / "blunder.jsonl").read_text().replace(f'"{field}":"', f'"{field}":"\\u0000', 1)
        answer = http.post("/api/runs/import", content=spoilt)
        assert (answer.status_code, "NUL" in answer.json()["detail"]) == (400, True)

    server.script = in_order(Answer("a\0b", [Call("give_up", {"reason": "a\0b"})]))
    run = start_model(service, server)["id"]
    assert service.events(run)[-1]["outcome"] == "gave_up"
    assert http.get(f"/api/runs/{run}/review").status_code == 200


async def test_a_trace_that_several_bring_at_once_is_kept_once(url, tmp_path):
    trace = read_verified((TRACES / "cursor-fork.jsonl").read_bytes())
    async with open_store(tmp_path, url) as store:
        results = await asyncio.gather(*(import_trace(store, OPERATOR, trace.as_file()) for _ in range(4)))
        assert sum(one.new for one in results) == 1


def test_workers_read_a_run_of_many_pages_from_the_database_themselves(service, tmp_path):
    write_trace(file := tmp_path / "run.jsonl", batches("maze/9x9@1"), 2_000)
    path = f"/api/runs/{service.http.post('/api/runs/import', content=file.read_bytes()).json()['id']}"
    assert service.http.get(f"{path}/verify").json()["valid"]
    assert len(service.http.get(f"{path}/review").json()["moves"]) == file.read_text().count('"type":"moved"')
    assert service.http.get(f"{path}/export").content == file.read_bytes()


def test_a_restart_is_ridden_out_and_a_long_absence_stops_the_spending(service, server, cluster):
    server.script = on_cue(cue := threading.Event(), call("act", moves="r"))
    read_up_to(stream := service.stream(start_model(service, server)["id"]), type="prompted")
    cluster.stop()
    cue.set()
    cluster.start()
    assert list(stream)[-1]["outcome"] == "solved"

    server.script, before = on_cue(cue := threading.Event()), len(server.requests)
    run = start_model(service, server)["id"]
    read_up_to(stream := service.stream(run), type="prompted")
    eventually(lambda: len(server.requests) > before)
    cluster.stop()
    cue.set()
    with pytest.raises(StreamError, match=r"stopped spending.*connection") as told:
        next(stream)
    refused = service.http.get("/api/runs")
    cluster.start()
    assert (refused.status_code, PASSWORD in f"{refused.text}{told.value}") == (503, False)
    assert service.events(service.start_run(CORRIDOR, mode="solo")["id"])[-1]["outcome"] == "solved"
    assert (summary(service, run)["moves"], len(server.requests)) == (0, before + 1)


def test_machines_that_start_together_migrate_once(cluster, tmp_path):
    url, waiting = cluster.new_database(), "SELECT count(*) FROM pg_locks WHERE NOT granted"
    with ThreadPoolExecutor() as pool, psycopg.connect(url) as gate:
        gate.execute("SELECT pg_advisory_lock(%s)", [MIGRATION_LOCK])
        starts = [pool.submit(arcade, tmp_path / name, "doctor", ARCADE_DATABASE_URL=url) for name in "ab"]
        eventually(lambda: gate.execute(waiting).fetchone() == (2,))
    for done in (start.result() for start in starts):
        assert (done.returncode, "postgresql" in done.stdout, PASSWORD in done.stdout + done.stderr) == (0, True, False)
    engine = open_database(tmp_path, url)
    with engine.connect() as connection:
        assert compare_metadata(MigrationContext.configure(connection), metadata) == []
    engine.dispose()


def test_a_wrong_password_is_named_and_not_shown(url, tmp_path):
    done = arcade(tmp_path, "doctor", ARCADE_DATABASE_URL=url.replace(PASSWORD, f"{PASSWORD}x"))
    assert (done.returncode, "password authentication failed" in done.stderr) == (1, True)
    assert PASSWORD not in done.stdout + done.stderr


def test_a_deleted_run_still_counts_in_its_race_and_its_row_and_keeps_its_id(service):
    http, token = service.http, None

    def own(method, run, **options):
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        http.request(method, f"/api/runs/{run['id']}", headers=owner, **options).raise_for_status()

    for _ in range(2):
        run = service.start_run(CORRIDOR, agent="external", agent_name="Counted", agent_token=token)
        own("PATCH", run, json={"published": True})
        service.stop(run)
        token = run["agent_token"]
    trace = http.get(f"/api/runs/{run['id']}/export").content
    own("DELETE", run)
    rows = [row for one in http.get("/api/outside-leaderboard").json() for row in one["standings"]]
    assert [(row["runs"], row["deleted"]) for row in rows if row["agent_name"] == "Counted"] == [(2, 1)]
    assert http.post("/api/runs/import", content=trace).json()["renamed_from"] == run["id"]

    race = http.post("/api/races", json={"level": CORRIDOR, "entrants": [{"mode": "solo"}] * 2}).json()
    for run in race["entrants"]:
        service.events(run["id"])
    own("DELETE", race["entrants"][0])
    lanes = http.get(f"/api/races/{race['id']}").json()["lanes"]
    assert [(lane["deleted"], lane["moves"]) for lane in lanes] == [(True, 2), (False, 2)]
    best = http.get("/api/runs", params={"level": CORRIDOR, "best": True, "id": run["id"]}).json()
    assert [one["id"] for one in best] == [run["id"]]
