import json
import sqlite3
import threading
from contextlib import closing

import pytest

from puzzles.registry import find_level
from tests.support.games import CORRIDOR, JIGSAW
from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, Call, FakeProvider, call, in_order
from tests.support.service import Service, json_lines

OTHER_KEY = "sk-the-second-entrants-own-key"
PLANNER = {"agent": "planner", "mode": "solo"}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data"), "off") as running:
        yield running


def model_at(server, provider="anthropic"):
    return {"agent": f"{provider}:{MODEL_IDS[provider]}", "base_url": server.base_url(provider), "mode": "solo"}


def ask(service, level, entrants, keys=None):
    headers = {f"X-Provider-Key{suffix}": key for suffix, key in (keys or {}).items()}
    return service.http.post("/api/races", json={"level": level, "entrants": entrants}, headers=headers)


def stream(service, race, **options):
    """Yield each message's id and data."""
    with service.http.stream("GET", f"/api/races/{race['id']}/events", **options) as answer:
        for line in answer.iter_lines():
            if line.startswith("id: "):
                place = line[4:]
            elif line.startswith("data: "):
                yield place, json.loads(line[6:])


def test_one_stream_carries_every_entrant_and_resumes_anywhere_and_each_key_goes_to_its_own_address(service):
    go_on = threading.Event()
    slow = in_order(call("act", moves="r"), Answer(calls=[Call("act", {"moves": "r"})], until=go_on))
    with FakeProvider(slow) as one, FakeProvider(in_order(call("act", moves="rr")), key=OTHER_KEY) as two:
        entrants = [model_at(one), PLANNER, model_at(two, "openai")]
        race = ask(service, CORRIDOR, entrants, {"-1": CANARY_KEY, "-3": OTHER_KEY}).json()
        heard = []
        for place, item in stream(service, race):
            heard.append((place, item))
            if item["event"].get("call") == 2:
                break
        assert not service.http.get(f"/api/races/{race['id']}").json()["finished"]
        go_on.set()
        heard += stream(service, race, params={"after": "0,0,0"}, headers={"Last-Event-ID": heard[-1][0]})
    assert one.rejections == two.rejections == []
    assert OTHER_KEY not in str([request.headers for request in one.requests])
    assert CANARY_KEY not in str([request.headers for request in two.requests])
    stored = b"".join(file.read_bytes() for file in service.data.iterdir() if file.is_file())
    assert CANARY_KEY.encode() not in stored
    assert OTHER_KEY.encode() not in stored

    def named(items):
        return sorted((item["run"], item["event"]["seq"]) for item in items)

    summary = service.http.get(f"/api/races/{race['id']}").json()
    assert summary["finished"]
    assert [(run["id"], run["race"], run["outcome"]) for run in summary["entrants"]] == [
        (run["id"], race["id"], "solved") for run in race["entrants"]
    ]
    for run in summary["entrants"]:
        seqs = [item["event"]["seq"] for _, item in heard if item["run"] == run["id"]]
        assert seqs == list(range(1, run["last_seq"] + 1))
    for number, (place, _) in enumerate(heard, 1):
        polled = service.http.get(f"/api/races/{race['id']}/journal", params={"after": place}).json()
        assert named(polled) == named(item for _, item in heard[number:])
    events = f"/api/races/{race['id']}/events"
    assert service.http.get(events, params={"after": heard[-1][0]}).status_code == 204
    for wrong in ("1,2", "1,2,x", "1,2,-3", "1,2,²", "1,2," + "9" * 30):
        assert service.http.get(events, params={"after": wrong}).status_code == 400
    assert service.http.get("/api/races/nothing/events").status_code == 404


def test_one_bad_entrant_or_misplaced_key_starts_nobody(service):
    before = service.http.get("/api/runs").json()
    with FakeProvider() as server:
        model = model_at(server)
        for level, entrants, keys, why in (
            (CORRIDOR, [PLANNER], {}, "at least 2"),
            (CORRIDOR, [PLANNER] * 5, {}, "at most 4"),
            (CORRIDOR, [PLANNER, {"agent": "external"}], {}, "Entrant 2: An external"),
            (CORRIDOR, [model, model], {"-1": CANARY_KEY}, "Entrant 2: An API key"),
            (CORRIDOR, [model, model], {"-0": CANARY_KEY, "-1": OTHER_KEY}, "counting from 1"),
            (CORRIDOR, [model, PLANNER], {"-1": CANARY_KEY, "-2": OTHER_KEY}, "for no model"),
            (CORRIDOR, [model, PLANNER], {"": CANARY_KEY}, "X-Provider-Key-N"),
            (JIGSAW, [model, {"observation": "text"}], {"-1": CANARY_KEY}, "Entrant 2: "),
        ):
            answer = ask(service, level, entrants, keys)
            assert (answer.status_code, why in answer.json()["detail"]) == (400, True), answer.text
    assert server.requests == []
    assert service.http.get("/api/runs").json() == before


@pytest.mark.parametrize("ending", ["stopped", "interrupted"])
def test_an_early_finisher_keeps_the_seed_until_the_last_entrant_ends_even_by_a_crash(service, ending):
    photo = find_level(JIGSAW).sealed[0].hash
    hang = in_order(Answer(until=threading.Event()))
    with FakeProvider(hang) as server, Service(service.data, "off") as driver:
        race = ask(driver, JIGSAW, [PLANNER, model_at(server)], {"-2": CANARY_KEY}).json()
        early, late = race["entrants"]
        home = f"/api/runs/{early['id']}"
        public = []
        for asked in (driver, service):
            events = asked.events(early["id"])
            assert (events[-1]["outcome"], events[-1]["secret_seed"]) == ("solved", None)
            open_paths = (home, f"{home}/journal", f"{home}/export", f"/api/races/{race['id']}/journal")
            public += [json.dumps(events), *(asked.http.get(path).raise_for_status().text for path in open_paths)]
            for path in ("review", "verify", "export?format=html"):
                assert asked.http.get(f"{home}/{path}").status_code == 409
            assert asked.http.post(f"{home}/fork", json={"agent": "external"}).status_code == 409
            assert asked.http.get(f"{home}/pictures/{photo}").status_code == 404
        unfinished = service.http.get(f"{home}/export")
        assert not any(photo in event.get("blobs", ()) for event in json_lines(unfinished.text))
        assert "no seed" in service.http.post("/api/runs/import", content=unfinished.content).json()["detail"]

        if ending == "stopped":
            service.stop(late)
        else:
            driver.process.kill()
            driver.process.wait()
            with closing(sqlite3.connect(service.data / "arcade.db")) as db, db:
                db.execute("UPDATE runs SET lease_until = 0 WHERE id = ?", (late["id"],))
        end = (driver if ending == "stopped" else service).events(late["id"])[-1]

    assert end["outcome"] == ending
    assert end["secret_seed"] not in "".join([*public, *(request.text for request in server.requests)])
    assert service.events(early["id"])[-1]["secret_seed"] == end["secret_seed"]
    assert service.events(early["id"])[0]["scene"] == service.events(late["id"])[0]["scene"]
    assert service.http.get(f"{home}/pictures/{photo}").status_code == 200
    assert service.http.get(f"{home}/verify").json()["valid"]
    for run in (early, late):
        whole = service.http.get(f"/api/runs/{run['id']}/export").content
        assert service.http.post("/api/runs/import", content=whole).status_code == 200


def test_a_deleted_entrant_keeps_its_lane_and_its_result(service):
    race = ask(service, CORRIDOR, [PLANNER] * 3).json()
    path, (gone, *others) = f"/api/races/{race['id']}", race["entrants"]
    *_, (end, _) = stream(service, race)
    before = service.http.get(path).json()["lanes"]
    service.http.delete(f"/api/runs/{gone['id']}", headers={"Authorization": f"Bearer {gone['owner_token']}"})

    after = service.http.get(path).json()
    assert after["lanes"] == [before[0] | {"deleted": True, "run": None}, *before[1:]]
    assert (after["lanes"][0]["outcome"], after["lanes"][0]["moves"]) == ("solved", 2)
    assert [run["id"] for run in after["entrants"]] == [run["id"] for run in others]
    heard = list(stream(service, race))
    for items in ([item for _, item in heard], service.http.get(f"{path}/journal").json()):
        assert [item["lanes"] for item in items if item["event"]["seq"] == 1] == [after["lanes"]] * 2
    for place in (end, heard[-1][0], end.partition(",")[2]):
        assert service.http.get(f"{path}/events", params={"after": place}).status_code == 204


@pytest.mark.parametrize("lane", [1, 2])
def test_an_entrant_that_the_first_release_deleted_is_a_deleted_lane_with_no_result(service, lane):
    race = ask(service, CORRIDOR, [PLANNER] * 2).json()
    list(stream(service, race))
    with closing(sqlite3.connect(service.data / "arcade.db")) as db, db:
        db.execute("DELETE FROM runs WHERE race = ? AND lane = ?", [race["id"], lane])
    lanes = service.http.get(f"/api/races/{race['id']}").json()["lanes"]
    assert [(one["number"], one["outcome"]) for one in lanes if one["deleted"]] == [(lane, None)]


@pytest.mark.parametrize(
    ("path", "body"),
    [
        ("/api/runs", {"level": CORRIDOR, **PLANNER}),
        ("/api/races", {"level": CORRIDOR, "entrants": [PLANNER] * 2}),
    ],
)
def test_a_request_that_is_sent_again_with_its_idempotency_key_starts_nothing_more(service, path, body):
    keys = ["a-random-key-of-one-client", "a-random-key-of-one-client", "a-random-key-of-another", "short"]
    first, again, other, short = (service.http.post(path, json=body, headers={"Idempotency-Key": key}) for key in keys)
    assert (again.status_code, again.json()) == (201, first.json())
    assert other.json()["id"] != first.json()["id"]
    assert short.status_code == 400
