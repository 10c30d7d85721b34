import hashlib
import re
import threading

import pytest

from puzzles.files import read_collection
from tests.support.games import CORRIDOR, JIGSAW
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, call, in_order
from tests.support.service import Service, arcade, json_lines


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service"), ARCADE_ALLOWED_HOSTS="arcade.example, Other.example") as service:
        yield service
    assert service.log_file.read_text() == ""


def start_model(service, server):
    return service.start_run(CORRIDOR, CANARY_KEY, agent="openai:gpt-6.2-sol", base_url=server.base_url("openai"))


def test_the_featured_level_plays_with_explorers_and_helpers(service):
    run = service.start_run(service.http.get("/api/status").json()["featured"])
    events = service.events(run["id"])

    assert {"branch_started", "helper_finished", "branch_reported", "moved"} <= {event["type"] for event in events}
    summary = service.http.get(f"/api/runs/{run['id']}").json()
    assert (summary["outcome"], summary["last_seq"], summary["moves"]) == ("solved", len(events), events[-1]["moves"])
    assert json_lines(service.http.get(f"/api/runs/{run['id']}/export").text) == events
    assert json_lines(arcade(service.data, "export", run["id"]).stdout) == events


def test_the_levels_that_the_status_puts_forward_exist(service):
    showcase = service.http.get("/api/status").json()["showcase"]
    built_in = {level["id"] for level in service.http.get("/api/levels").json()}
    assert {showcase["quiz"], showcase["spotlight"]["level"], *showcase["search_lessons"]} <= built_in
    assert service.http.get("/api/preview", params={"level": showcase["example_id"]}).status_code == 200
    assert read_collection(showcase["example_text"].encode(), "example").levels


def test_an_unknown_provider_is_refused(service):
    refused = service.http.post("/api/models", json={"provider": "other"})
    assert refused.status_code == 400
    assert "it must be one of anthropic, openai, compatible" in refused.text


def test_a_reconnect_in_mid_run_loses_and_repeats_nothing(service):
    gate = threading.Event()
    with FakeProvider(
        in_order(call("act", moves="r"), Answer(calls=[Call("act", {"moves": "r"})], until=gate))
    ) as server:
        run, seen = start_model(service, server), []
        for event in service.stream(run["id"]):
            seen.append(event)
            if event["type"] == "moved":
                break
        for event in service.stream(run["id"], params={"after": 1}, headers={"Last-Event-ID": str(len(seen))}):
            seen.append(event)
            gate.set()

    assert seen == service.events(run["id"])
    assert seen[-1]["outcome"] == "solved"
    assert service.events(run["id"], params={"after": 3}) == seen[3:]
    assert service.http.get(f"/api/runs/{run['id']}/events", params={"after": len(seen)}).status_code == 204


def test_only_the_owner_stops_a_run(service):
    with FakeProvider(in_order(Answer(delay=120))) as server:
        run, other = start_model(service, server), service.start_run(CORRIDOR)
        assert service.http.post(f"/api/runs/{run['id']}/stop").status_code == 401
        assert service.stop(run | {"owner_token": other["owner_token"]}).status_code == 403
        assert service.stop(run | {"id": "nothing"}).status_code == 404
        assert service.http.get(f"/api/runs/{run['id']}").json()["outcome"] is None

        assert service.stop(run).status_code == 200
        events = service.events(run["id"])
    assert events[-1]["outcome"] == "stopped"
    assert (service.stop(run).status_code, service.events(run["id"])) == (200, events)


def test_runs_are_listed_newest_first_in_pages(service):
    ids = [service.start_run(CORRIDOR, mode="helpers")["id"] for _ in range(3)][::-1]
    first = service.http.get("/api/runs", params={"limit": 2}).json()
    second = service.http.get("/api/runs", params={"limit": 1, "before": first[-1]["id"]}).json()
    assert [run["id"] for run in first + second] == ids
    assert not {"seed", "owner_hash", "owner_token"} & set(first[0])


def test_every_picture_that_an_event_names_can_be_fetched_from_its_run_only(service):
    run, other = service.start_run(JIGSAW), service.start_run(CORRIDOR)
    events = service.events(run["id"])
    names = {events[0]["scene"]["sheet"]} | {one["hash"] for event in events for one in event.get("pictures", ())}
    assert len(names) > 3
    for name in names:
        picture = service.http.get(f"/api/runs/{run['id']}/pictures/{name}")
        assert hashlib.sha256(picture.content).hexdigest() == name
        assert picture.headers["content-type"].startswith("image/")
        assert service.http.get(f"/api/runs/{other['id']}/pictures/{name}").status_code == 404


def test_every_level_has_a_preview(service):
    for level in service.http.get("/api/levels").json():
        preview = service.http.get("/api/preview", params={"level": level["id"]}).json()
        assert preview["scene"]["family"] == level["family"].removesuffix("-cursor").removesuffix("-3d")
        assert set(preview["pictures"]) == {preview["scene"].get(part) for part in ("sheet", "reference")} - {None}


def test_the_model_list_checks_the_key_and_defaults_to_a_known_price(service):
    with FakeProvider() as server:
        body = {"provider": "anthropic", "base_url": server.base_url("anthropic")}
        listed = service.http.post("/api/models", json=body, headers={"X-Provider-Key": CANARY_KEY}).json()
        refused = service.http.post("/api/models", json=body, headers={"X-Provider-Key": "sk-wrong"})

    prices = {model["id"]: model["price"] for model in listed["models"]}
    assert (listed["default"], prices["claude-sonnet-5-5"]["output"]) == ("claude-sonnet-5-5", 10)
    assert prices["claude-sonnet-5-6"]["source"] == "catalog"
    assert refused.status_code == 400
    assert "key" in refused.json()["detail"]


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        ({"level": "maze/front-dor"}, "maze/front-door"),
        ({"level": __file__}, "no level"),
        ({"agent": "claude"}, "anthropic:MODEL"),
        ({"agent": "anthropic:"}, "anthropic:MODEL"),
        ({"agent": "compatible:local"}, "base URL"),
        ({"mode": "duo"}, "mode"),
        ({"limits": {"max_cost": 0}}, "max_cost"),
        ({"limits": {"max_turns": True}}, "max_turns"),
        ({"limits": {"max_dollars": 1}}, "max_dollars"),
        ({"effort": "low"}, "no model"),
    ],
)
def test_a_bad_request_names_its_fault(service, body, cause):
    answer = service.http.post("/api/runs", json={"level": CORRIDOR, **body})
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]


@pytest.mark.parametrize(
    ("content", "status"), [(b"{", 400), (b"", 400), (b"\xff", 400), (b"[" * 30_000, 400), (b" " * 70_000, 413)]
)
def test_a_body_that_is_no_request_is_refused(service, content, status):
    assert service.http.post("/api/runs", content=content).status_code == status


@pytest.mark.parametrize(
    ("headers", "status"),
    [
        ({"Host": "localhost:1"}, 200),
        ({"Host": "[::1]:1"}, 200),
        ({"Host": "other.example", "Origin": "https://other.example"}, 200),
        ({"Host": "rebound.example"}, 400),
        ({"Host": "localhost.rebound.example"}, 400),
        ({"Origin": "http://elsewhere.example"}, 403),
        ({"Origin": "http://127.0.0.1:1"}, 403),
        ({"Origin": "null"}, 403),
    ],
)
def test_host_and_origin_are_checked(service, headers, status):
    assert service.http.get("/api/runs", headers=headers).status_code == status
    started = service.http.post("/api/runs", json={"level": CORRIDOR, "mode": "helpers"}, headers=headers)
    assert started.status_code == (201 if status == 200 else status)


def test_the_page_and_the_api_docs_load_only_local_files(service):
    for path in ("/", "/runs/any/trace", "/docs"):
        page = service.http.get(path, follow_redirects=True)
        assert "default-src 'self'" in page.headers["content-security-policy"]
        files = re.findall(r'<(?:script|link)[^>]* (?:src|href)="([^"]+)"', page.text)
        assert files
        assert all(file.startswith("/") and service.http.get(file).status_code == 200 for file in files)
    assert "/api/runs/{run_id}/events" in service.http.get("/schema/openapi.json").json()["paths"]


def test_sigterm_with_a_stream_open_ends_the_run_and_the_service(tmp_path):
    with FakeProvider(in_order(Answer(delay=120))) as server, Service(tmp_path, "off") as service:
        run = start_model(service, server)
        for event in service.stream(run["id"]):
            if event["type"] == "prompted":
                service.process.terminate()
        service.process.wait(30)
    assert event == json_lines(arcade(tmp_path, "export", run["id"]).stdout)[-1]
    assert event["outcome"] == "interrupted"
    assert "shut down" in event["reason"]


@pytest.mark.parametrize("path", ["/static/%00", "/static/boards", f"/static/{'x' * 300}", "/api/runs/%00"])
def test_an_odd_address_is_not_found_and_names_no_folder(service, path):
    assert service.http.get(path).json() == {"status_code": 404, "detail": "There is nothing at this address."}


def test_an_uptime_check_may_use_head(service):
    assert [service.http.head(path).status_code for path in ("/", "/healthz")] == [200, 200]
    assert service.http.get("/healthz", headers={"Host": "10.1.2.3:8420"}).status_code == 200


def test_a_browser_gets_the_page_at_an_unknown_address(service):
    answer = service.http.get("/nothing", headers={"Accept": "text/html,*/*"})
    assert (answer.status_code, "/static/app.js" in answer.text) == (404, True)


def test_only_a_runs_owner_can_send_it_a_hint(service):
    run = service.start_run("maze/front-door", agent="external")

    def hint(token):
        headers = {"Authorization": f"Bearer {token}"}
        return service.http.post(f"/api/runs/{run['id']}/hints", json={"text": "Right."}, headers=headers)

    assert hint("a stranger's").status_code == 403
    assert "model" in hint(run["owner_token"]).json()["detail"]


def test_the_schema_describes_a_bounded_map_as_an_object(service):
    fields = service.http.get("/schema/openapi.json").json()["components"]["schemas"]["SweepRequest"]["properties"]
    assert [fields[name]["type"] for name in ("models", "workspace_ids")] == ["object", "object"]
    workspaces = {f"agent-{number}": "w" for number in range(101)}
    suite = {"name": "s", "levels": ["sokoban/first-push"], "agents": ["planner"], "workspace_ids": workspaces}
    assert "at most 100" in service.http.post("/api/sweeps/forecast", json=suite).json()["fields"][0]["message"]
