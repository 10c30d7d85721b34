"""`arcade serve --public`, as strangers and its operator meet it."""

import sqlite3
import threading
import time
from contextlib import closing

import pytest
from prometheus_client.parser import text_string_to_metric_families

from tests.support.games import CORRIDOR, JIGSAW
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, HttpFault, call, in_order
from tests.support.samples import COLLECTION, photo
from tests.support.service import Service, arcade, json_lines

METRICS_TOKEN = "canary-metrics-token"
WIN = call("act", moves="rr")


@pytest.fixture(scope="module")
def listed():
    with FakeProvider() as server:
        yield server


@pytest.fixture(scope="module")
def service(tmp_path_factory, listed):
    settings = {
        "ARCADE_PROVIDER_URLS": listed.base_url("openai"),
        "ARCADE_UNWATCHED_SECONDS": "3",
        "ARCADE_METRICS_TOKEN": METRICS_TOKEN,
    }
    with Service(tmp_path_factory.mktemp("public"), "off", flags=["--public"], **settings) as service:
        yield service


def start_model(service, server, **more):
    return service.start_run(
        CORRIDOR, CANARY_KEY, agent="openai:gpt-6.2-sol", base_url=server.base_url("openai"), **more
    )


def as_owner(ticket):
    return {"Authorization": f"Bearer {ticket['owner_token']}"}


def ids(service, path, **query):
    return [one["id"] for one in service.http.get(path, params=query).raise_for_status().json()]


def stored(service, query):
    with closing(sqlite3.connect(service.data / "arcade.db")) as db, db:
        return db.execute(query).fetchall()


def test_only_listed_providers_are_called_even_when_one_redirects(service, listed):
    with FakeProvider(in_order(WIN)) as unlisted:
        address, key = unlisted.base_url("openai"), {"X-Provider-Key": CANARY_KEY}
        listed.script = in_order(WIN)
        solved = start_model(service, listed)["id"]
        assert service.events(solved)[-1]["outcome"] == "solved"

        model = {"agent": "openai:gpt-6.2-sol", "base_url": address}
        for path, body, headers in [
            ("/api/models", {"provider": "openai", "base_url": address}, key),
            ("/api/runs", {"level": CORRIDOR, **model}, key),
            (f"/api/runs/{solved}/fork", {"at": 1, **model}, key),
            ("/api/races", {"level": CORRIDOR, "entrants": [model, {}]}, {"X-Provider-Key-1": CANARY_KEY}),
        ]:
            answer = service.http.post(path, json=body, headers=headers)
            assert (answer.status_code, "ARCADE_PROVIDER_URLS" in answer.text) == (400, True), path

        listed.script = in_order(HttpFault(307, headers={"location": f"{address}/responses"}))
        end = service.events(start_model(service, listed)["id"])[-1]
        assert (end["outcome"], "redirect" in end["reason"]) == ("failed", True)
    assert unlisted.requests == unlisted.rejections == []


def test_a_run_is_unlisted_until_published_and_only_its_owner_controls_it(service):
    run, other = (service.start_run(CORRIDOR, agent="external") for _ in range(2))
    path = f"/api/runs/{run['id']}"
    for method, end, body in [
        ("POST", "/stop", None),
        ("POST", "/tools/observe", {}),
        ("PATCH", "", {}),
        ("DELETE", "", None),
    ]:
        statuses = [
            service.http.request(method, path + end, json=body, headers=h).status_code for h in ({}, as_owner(other))
        ]
        assert statuses == [401, 403]

    assert service.http.get(path).json()["published"] is False
    assert ids(service, "/api/runs") == ids(service, "/api/runs", level=CORRIDOR) == []
    assert ids(service, "/api/runs", id=[run["id"], "nothing"]) == [run["id"]]
    for published, expected in [(True, [run["id"]]), (False, [])]:
        service.http.patch(path, json={"published": published}, headers=as_owner(run)).raise_for_status()
        assert ids(service, "/api/runs") == expected

    assert service.http.delete(path, headers=as_owner(run)).status_code == 409
    service.stop(run)
    trace = service.http.get(f"{path}/export").content
    assert service.http.get(f"{path}/review").status_code == 200
    assert service.http.delete(path, headers=as_owner(run)).status_code == 204
    assert {service.http.get(path + end).status_code for end in ("", "/events", "/review", "/export")} == {404}
    assert stored(service, f"SELECT * FROM events WHERE run = '{run['id']}'") == []

    first, second = (service.http.post("/api/runs/import", content=trace).json() for _ in range(2))
    assert (first["published"], second["owner_token"]) == (False, None)
    path = f"/api/runs/{second['id']}"
    assert service.http.delete(path, headers=as_owner(run)).status_code == 403
    assert service.http.delete(path, headers=as_owner(first)).status_code == 204


def test_an_upload_is_its_owners_alone_even_when_a_stranger_has_the_same_file(service):
    mine, theirs = (service.http.post(f"/api/levels?name={name}", content=COLLECTION).json() for name in ("a", "b"))
    path = f"/api/uploads/{mine['id']}"
    assert not set(mine["ids"]) & set(theirs["ids"])
    assert ids(service, "/api/uploads") == []
    assert [(one["number"], one["id"]) for one in service.http.get(path).json()["levels"]] == list(
        zip((1, 3), mine["ids"], strict=True)
    )
    assert service.http.patch(path, json={"published": True}, headers=as_owner(theirs)).status_code == 403
    assert service.http.delete(path, headers=as_owner(theirs)).status_code == 403
    service.http.patch(path, json={"published": True}, headers=as_owner(mine)).raise_for_status()
    assert ids(service, "/api/uploads") == [mine["id"]]

    assert service.http.delete(path, headers=as_owner(mine)).status_code == 204
    previews = [service.http.get("/api/preview", params={"level": one["ids"][0]}).status_code for one in (mine, theirs)]
    assert previews == [400, 200]


def test_a_photo_goes_with_the_last_upload_or_run_that_needs_it(service):
    before = stored(service, "SELECT hash FROM pictures")
    upload = service.http.post("/api/levels?name=me.jpg&size=2", content=photo()).json()
    run = service.start_run(upload["ids"][0], agent="external")
    service.stop(run)
    service.http.delete(f"/api/uploads/{upload['id']}", headers=as_owner(upload)).raise_for_status()
    assert service.http.get(f"/api/runs/{run['id']}/verify").json()["valid"]
    service.http.delete(f"/api/runs/{run['id']}", headers=as_owner(run)).raise_for_status()
    assert stored(service, "SELECT hash FROM pictures") == before


def test_a_paid_run_stops_when_nobody_watches_unless_its_owner_said_to_go_on(service, listed):
    go_on = threading.Event()
    listed.script = in_order(Answer(calls=[Call("act", {"moves": "rr"})], until=go_on))
    streamed = service.stream(start_model(service, listed)["id"])
    next(streamed)
    polled, asked, asked_later = (start_model(service, listed, unattended=n == 1) for n in range(3))
    service.http.patch(f"/api/runs/{asked_later['id']}", json={"unattended": True}, headers=as_owner(asked_later))
    forgotten = start_model(service, listed)["id"]
    while not service.http.get("/api/runs", params={"id": forgotten}).json()[0]["outcome"]:
        service.http.get(f"/api/runs/{polled['id']}/journal?after=99")
        time.sleep(0.2)
    go_on.set()

    end = service.events(forgotten)[-1]
    assert (end["outcome"], end["reason"][:37]) == ("stopped", "Nobody had watched this run for 3 s, ")
    ends = [list(streamed)[-1], *(service.events(run["id"])[-1] for run in (polled, asked, asked_later))]
    assert [end["outcome"] for end in ends] == ["solved"] * 4


def test_logs_are_json_and_like_the_metrics_hold_no_secret(service, listed):
    listed.script = in_order(WIN)
    run = start_model(service, listed)
    service.events(run["id"])
    service.stop(run)
    service.http.get(f"/nowhere/{run['id']}?key={CANARY_KEY}")
    assert [service.http.get("/metrics", headers=h).status_code for h in ({}, as_owner(run))] == [401, 403]
    metrics = service.http.get("/metrics", headers={"Authorization": f"Bearer {METRICS_TOKEN}"}).text
    log = service.log_file.read_text()

    for secret in (CANARY_KEY, METRICS_TOKEN, run["id"], run["owner_token"]):
        assert secret not in log + metrics
    lines = json_lines(log)
    assert {line["level"] for line in lines} == {"INFO"}
    assert ("POST", "/api/runs/{run_id}/stop", 200) in [
        (x.get("method"), x.get("route"), x.get("status")) for x in lines
    ]
    samples = {
        (sample.name, *sample.labels.values()): sample.value
        for family in text_string_to_metric_families(metrics)
        for sample in family.samples
    }
    assert samples["arcade_runs_total", "solved"] == sum(line.get("outcome") == "solved" for line in lines) > 0
    assert samples["arcade_used", "runs"] == samples["arcade_used", "searches"] == 0


def test_retention_deletes_what_has_outlived_its_time(tmp_path):
    with Service(tmp_path, "off") as service:
        old, kept, too_old, new = (service.start_run(JIGSAW, agent="external") for _ in range(4))
        uploads = [service.http.post("/api/levels", content=COLLECTION).json() for _ in range(2)]
        for run in (kept, too_old):
            service.http.patch(f"/api/runs/{run['id']}", json={"published": True}, headers=as_owner(run))
    for run, days in [(old, 8), (kept, 8), (too_old, 31), (new, 6)]:
        stored(service, f"UPDATE runs SET started_at = started_at - {days} * 86400 WHERE id = '{run['id']}'")
    stored(service, f"UPDATE uploads SET added_at = added_at - 8 * 86400 WHERE id = '{uploads[0]['id']}'")

    with Service(tmp_path, "off", ARCADE_RETENTION_DAYS="7", ARCADE_PUBLISHED_RETENTION_DAYS="30") as service:
        while len(ids(service, "/api/runs")) == 4:
            time.sleep(0.1)
        assert ids(service, "/api/runs") == [new["id"], kept["id"]]
        assert ids(service, "/api/uploads") == [uploads[1]["id"]]
        assert service.http.get("/api/preview", params={"level": uploads[0]["ids"][0]}).status_code == 200
        assert service.http.get("/api/status").json()["retention_days"] == 7

        service.stop(new)
        assert [arcade(tmp_path, "delete", one["id"]).returncode for one in (new, uploads[1], kept)] == [0, 0, 2]
        assert (ids(service, "/api/runs"), ids(service, "/api/uploads")) == ([kept["id"]], [])


def test_a_link_is_not_enough_to_list_someones_run_or_upload(service):
    def publish(kind, ticket):
        return service.http.patch(f"/api/{kind}/{ticket['id']}", json={"published": True}, headers=as_owner(ticket))

    upload = service.http.post("/api/levels", params={"name": "mine.xsb"}, content=COLLECTION).json()
    parent = service.start_run(upload["ids"][0], agent="external")
    service.stop(parent)
    fork = service.http.post(f"/api/runs/{parent['id']}/fork", json={"agent": "external"}).json()
    assert "forked from" in publish("runs", fork).json()["detail"]
    assert "Publish the upload first" in publish("runs", parent).json()["detail"]
    assert not {fork["id"], parent["id"]} & set(ids(service, "/api/runs"))
    for kind, ticket in (("uploads", upload), ("runs", parent), ("runs", fork)):
        assert publish(kind, ticket).status_code == 200


def test_a_fork_of_a_sweeps_run_can_be_listed_once_the_sweep_is(service):
    def publish(kind, ticket):
        return service.http.patch(f"/api/{kind}/{ticket['id']}", json={"published": True}, headers=as_owner(ticket))

    suite = {"name": "forked", "levels": [CORRIDOR], "agents": ["planner"], "modes": ["solo"]}
    sweep = service.http.post("/api/sweeps", json=suite).json()
    while service.http.get(f"/api/sweeps/{sweep['id']}").json()["state"] == "running":
        time.sleep(0.05)
    [[parent]] = service.http.get(f"/api/sweeps/{sweep['id']}/results").json()["grid"][0]["cells"].values()
    fork = service.http.post(f"/api/runs/{parent['id']}/fork", json={"agent": "external", "at": 1}).json()
    assert publish("runs", fork).json()["detail"].endswith("Publish that run's sweep first.")
    assert [publish(*one).status_code for one in (("sweeps", sweep), ("runs", fork))] == [200, 200]
    assert fork["id"] in ids(service, "/api/runs")


def test_the_operator_can_stop_and_delete_anyones_run(service):
    run = service.start_run(CORRIDOR, agent="external")["id"]
    assert [arcade(service.data, verb, run).returncode for verb in ("delete", "stop", "delete", "stop")] == [2, 0, 0, 2]


def test_a_mistyped_setting_is_named(tmp_path):
    refused = arcade(tmp_path, "serve", ARCADE_ALLOWED_HOSTS="https://arcade.example")
    assert (refused.returncode, "ARCADE_ALLOWED_HOSTS is not valid: give bare host names" in refused.stderr) == (
        2,
        True,
    )
    with Service(tmp_path, "off", ARCADE_RETENTION_DAY="1") as service:
        assert "Did you mean ARCADE_RETENTION_DAYS?" in service.log_file.read_text()


def test_a_deleted_runs_link_stays_dead_whoever_imports_it(service, tmp_path):
    run = service.start_run(CORRIDOR, mode="solo")
    service.events(run["id"])
    path = f"/api/runs/{run['id']}"
    (backup := tmp_path / "backup.jsonl").write_text(service.http.get(f"{path}/export").text)
    title = service.http.get(path).json()["title"]
    service.http.delete(path, headers=as_owner(run)).raise_for_status()

    answer = service.http.post("/api/runs/import", content=backup.read_text().replace(title, "Edited"))
    copy = answer.json()
    assert (answer.status_code, copy["title"], copy["renamed_from"]) == (201, "Edited", run["id"])
    assert f"That is a new id: {run['id']} was used here before" in arcade(service.data, "import", backup).stdout
    assert service.http.get(path).status_code == 404
    assert service.http.get(f"/api/runs/{copy['id']}/verify").json()["valid"]
    assert service.http.delete(f"/api/runs/{copy['id']}", headers=as_owner(copy)).status_code == 204
