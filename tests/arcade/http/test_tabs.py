"""The extension's routes, with the test in the extension's place. `tests/live/test_extension.py` has the real one."""

import base64
import io
import json
import re
import stat
from contextlib import contextmanager
from pathlib import Path
from typing import get_args

import pytest
from PIL import Image

from arcade.http.routes.tabs import ENDINGS
from arcade.live.browser.tab import messages
from arcade.live.browser.tab.pairing import TOKEN_FILE, pairing_token
from arcade.web_assets import EXTENSION, WEB
from tests.support.provider import CANARY_KEY, Answer, FakeProvider, Hold, call, in_order
from tests.support.service import Service, arcade

EXTENSION_ORIGIN = f"chrome-extension://{'a' * 32}"
ROUTES = [
    ("GET", "/api/tabs/setup"),
    ("POST", "/api/tabs/models"),
    ("POST", "/api/tabs"),
    ("POST", "/api/tabs/r1/answers"),
    ("POST", "/api/tabs/r1/end"),
    ("GET", "/api/tabs/r1/pictures/abc"),
    ("GET", "/api//tabs/setup"),
]


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("service"), "off") as service:
        yield service
    assert service.log_file.read_text() == ""


def paired(service):
    return {"Authorization": f"Bearer {pairing_token(service.data)}", "Origin": EXTENSION_ORIGIN}


def statuses(service, headers):
    return {service.http.request(method, path, headers=headers).status_code for method, path in ROUTES}


def look(size=(40, 30), **changes):
    Image.new("RGB", size).save(picture := io.BytesIO(), "JPEG")
    nodes = [{"depth": 0, "role": "button", "name": "Save", "ref": "e1"}]
    reading = {"title": "Notes", "address": "https://notes.example/", "nodes": nodes}
    screenshot = base64.b64encode(picture.getvalue()).decode()
    return {"reading": reading, "tools": [], "screenshot": screenshot, "remarks": [], **changes}


def order(**changes):
    return {"agent": "openai:gpt-6.2-sol", "goal": "Save.", "origin": "https://notes.example", "look": look()} | changes


@contextmanager
def attached(service, server):
    """Gives a function that reads the stream up to the next message of a name, or event of a type."""
    headers = paired(service) | {"X-Provider-Key": CANARY_KEY}
    with service.http.stream(
        "POST", "/api/tabs", json=order(base_url=server.base_url("openai")), headers=headers
    ) as sent:
        lines = sent.iter_lines()

        def until(name):
            line = next(line for line in lines if line == f"event: {name}" or f'"type":"{name}"' in line)
            return json.loads((next(lines) if line.startswith("event") else line).removeprefix("data: "))

        yield until


def test_the_command_prints_a_token_that_only_its_owner_can_read_until_it_is_reset(tmp_path):
    def token(*flags):
        printed = arcade(tmp_path / "data", "extension", *flags).stdout
        assert (Path(re.search(r"Folder: +(.*)", printed)[1]) / "manifest.json").is_file()
        return re.search(r"Token: +(\S{40,})", printed)[1]

    with Service(tmp_path / "data", "off") as service:
        assert statuses(service, {"Authorization": "Bearer  x"}) == {403}
        first = token()
        assert token() == first
        assert service.http.get("/api/tabs/setup", headers={"Authorization": f"Bearer {first}"}).status_code == 200
        assert token("--reset") != first
        assert statuses(service, {"Authorization": f"Bearer {first}"}) == {403}
    assert stat.S_IMODE((service.data / TOKEN_FILE).stat().st_mode) == 0o600


def test_every_route_needs_the_token(service):
    token = pairing_token(service.data)
    assert statuses(service, {}) == {401}
    for wrong in ("Bearer", f"Bearer {token[:-1]}", f"Bearer {token}x", "Bearer é".encode()):
        assert statuses(service, {"Authorization": wrong}) == {403}


@pytest.mark.parametrize("origin", ["https://site.example", "null", "own", f"{EXTENSION_ORIGIN}.site.example"])
def test_no_web_page_may_use_them_even_with_the_token(service, origin):
    headers = paired(service) | {"Origin": service.url if origin == "own" else origin}
    assert statuses(service, headers) == {403}
    assert "access-control-allow-origin" not in service.http.options("/api/tabs", headers=headers).headers


def test_an_extension_may_use_no_other_route_or_host_name(service):
    headers = paired(service)
    assert service.http.options("/api/tabs", headers=headers).headers["access-control-allow-origin"] == EXTENSION_ORIGIN
    for path in ("/api/runs", "/api/tabsx", "/api/tabs/%2e%2e/runs", "/mcp"):
        refused = service.http.get(path, headers=headers)
        assert (refused.status_code, refused.headers.get("access-control-allow-origin")) == (403, None)
    assert service.http.get("/api/tabs/setup", headers=headers | {"Host": "site.example"}).status_code == 400


def test_a_public_service_refuses_it_all_in_words_that_the_panel_can_read(tmp_path):
    with Service(tmp_path, "off", flags=["--public"]) as public:
        assert statuses(public, paired(public)) == {403}
        refused = public.http.get("/api/tabs/setup", headers=paired(public))
    assert "This arcade is public" in refused.json()["detail"]
    assert refused.headers["access-control-allow-origin"] == EXTENSION_ORIGIN


@pytest.mark.parametrize(
    ("changes", "reason"),
    [
        ({"agent": "planner", "base_url": None}, "Only a model"),
        ({"agent": "external", "base_url": None}, "Only a model"),
        ({"mode": "team"}, "no explorers"),
        ({"goal": " "}, "goal"),
        ({"goal": f"Use {CANARY_KEY}"}, "The goal holds your key"),
        ({"origin": "file:///notes"}, "origin"),
        ({"look": look(screenshot="AAAA")}, "not a PNG, JPEG or WebP image"),
        ({"look": look((1000, 800))}, "must fit in 1280 by 768"),
        ({"look": look(remarks=[{"text": "", "quote": "x" * 4_001}])}, "quote"),
        ({"look": look(tools=[{"name": "a", "description": "", "input_schema": ""}] * 31)}, "tools"),
    ],
)
def test_a_run_that_cannot_be_played_is_refused_before_any_call(service, changes, reason):
    with FakeProvider(in_order(call("give_up", reason="No."))) as server:
        body = order(**{"base_url": server.base_url("openai"), **changes})
        refused = service.http.post("/api/tabs", json=body, headers=paired(service) | {"X-Provider-Key": CANARY_KEY})
    assert (refused.status_code, server.requests) == (400, [])
    assert reason in refused.json()["detail"]


def test_only_the_answer_that_was_asked_for_is_taken(service):
    script = in_order(call("act", moves="click e1"), call("finish", summary="Saved."))
    with FakeProvider(script) as server, attached(service, server) as until:
        run = until("created")["id"]

        def answer(**body):
            return service.http.post(f"/api/tabs/{run}/answers", json=body, headers=paired(service)).status_code

        acted = {"narration": "Clicked it.", "path": [[5, 6]], "remarks": []}
        assert until("request") == {"id": 1, "action": {"kind": "click", "targets": [{"ref": "e1"}]}}
        assert [answer(id=2, acted=acted), answer(id=1, look=look()), answer(id=1)] == [409, 409, 400]
        assert answer(id=1, begun="Clicked it.") == 204
        assert [answer(id=1, acted=acted), answer(id=1, acted=acted)] == [204, 409]
        assert until("request") == {"id": 2, "action": None}
        assert answer(id=2, look=look()) == 204
        assert {"outcome": "claimed", "reason": "Saved."}.items() <= until("run_finished").items()
    assert "Clicked it." in server.requests[-1].last_text


async def test_a_dropped_connection_ends_the_run_while_the_model_thinks(service):
    with FakeProvider(in_order(Answer(hold=Hold("thinking", pings=0.05)))) as server:
        with attached(service, server) as until:
            run = until("created")["id"]
            await server.wait_for(held=1)
        last = service.events(run)[-1]
    assert (last["outcome"], last["cause"], len(server.requests)) == ("stopped", "person", 1)


def test_the_extension_asks_for_no_more_than_its_manual_explains():
    manifest = json.loads((EXTENSION / "manifest.json").read_text())
    manual = (WEB.parent / "docs/extension.md").read_text().partition("## Permissions")[2]
    explained = re.findall(r"^\| `(\w+)` \|", manual, re.MULTILINE)
    assert manifest["permissions"] == explained == ["debugger", "declarativeNetRequest", "sidePanel", "storage"]
    assert not [key for key in manifest if re.search("_permissions|content_scripts|externally|web_accessible", key)]
    assert "default-src 'none'; script-src 'self';" in manifest["content_security_policy"]["extension_pages"]


def test_the_extension_and_the_arcade_agree_on_colours_limits_and_endings():
    def colours(sheet):
        return set(re.findall(r"^  --[\w-]+: .*#.*", sheet.read_text(), re.MULTILINE))

    assert set() < colours(EXTENSION / "panel/base.css") <= colours(WEB / "styles/base.css")
    code = "".join(file.read_text() for file in (EXTENSION / "tab").iterdir())
    assert f"[LONG_SIDE, SHORT_SIDE] = [{messages.LONG_SIDE}, {messages.SHORT_SIDE}]" in code
    assert f"[MAX_REMARKS, MAX_QUOTE] = [{messages.MAX_REMARKS}, {messages.MAX_QUOTE:_}]" in code
    name, about, schema = (one["maxLength"] for one in messages.PageTool.model_json_schema()["properties"].values())
    assert f"tools: {messages.MAX_TOOLS}, name: {name}, description: {about}, schema: {schema:_}," in code
    assert tuple(ENDINGS) == get_args(messages.Ending)


def test_the_page_does_not_serve_the_extension(service):
    assert service.http.get("/static/extension/worker.js").status_code == 404
