"""Whatever is wrong with a request, a file, an option or a setting is told in the arcade's own words."""

import json
import re

import pytest
from litestar import Litestar
from litestar.di import Provide
from litestar.testing import TestClient
from pydantic import ValidationError
from typer.main import get_command

from arcade.cli import app as commands
from arcade.cli.validation import explain_options
from arcade.errors import BadInput, BadTrace
from arcade.http.app import RESOURCES, routes_in
from arcade.http.errors import error_response
from arcade.runs.config import RunConfig
from arcade.settings import Settings
from arcade.sweeps.suite.schema import read_suite
from arcade.traces.file import read_trace
from puzzles.core.world import BadLevel
from puzzles.families.escape.loading import read_scenario
from tests.puzzles.families.escape.manor import MANOR

pytestmark = pytest.mark.filterwarnings("ignore::DeprecationWarning")

STOCK = re.compile(
    r"Input should|should (have|match|be)|Field required|Extra inputs|Value error|Expected |Expecting|Invalid |"
    r"Validation failed|pydantic|https?://errors|constrained-|function-|literal\[|\[key\]|malformed|`\$|"
    r"\b(str|int|float|bool|dict|tuple|Tuple|None|instance|integer|dictionary)\b|another kind of value"
)
WRONG = (-(10**20), 10**20, 1.5, "?" * 3_000, "", None, [], [{}], {"?": []})


def places(value, place=()):
    inner = value.items() if isinstance(value, dict) else enumerate(value) if isinstance(value, list) else ()
    for key, each in inner:
        yield (*place, key)
        yield from places(each, (*place, key))


def with_value(value, place, wrong):
    if not place:
        return wrong
    copy = value.copy()
    copy[place[0]] = with_value(value[place[0]] if place[1:] else None, place[1:], wrong)
    return copy


def assert_plain(said):
    assert not STOCK.search(said), said
    assert said.endswith((".", "?")), said


@pytest.fixture(scope="module")
def client():
    """The routes with nothing behind them, so that only what is refused gets an answer of 400."""
    names = ("runtime", "visitor", "visitor_sweeps", "settings", "allowlist", "public", "metrics")
    app = Litestar(
        routes_in(*RESOURCES),
        dependencies={name: Provide(lambda: None, sync_to_thread=False) for name in names},
        exception_handlers={Exception: error_response},
        logging_config=None,
        openapi_config=None,
    )
    with TestClient(app) as client:
        yield client


def handlers(client):
    for route in client.app.routes:
        for handler in getattr(route, "route_handlers", ()):
            yield re.sub(r"{.*?}", "x", route.path), min(handler.http_methods), handler


def test_every_field_of_every_request_body_is_refused_in_plain_words(client):
    caps, price = RunConfig().limits.model_dump(), dict.fromkeys(("input", "output", "cache_read", "cache_write"), 1)
    nested = {"limits": caps, "price": price, "entrants": [{"limits": {"max_cost": 1}}, {}], "levels": ["maze"]}
    nested |= {"agents": ["openai:x"], "models": {"openai:x": {"price": {"input": 1}, "requests_per_minute": 1}}}
    told, tried = set(), set()
    for path, method, handler in handlers(client):
        model = handler.parsed_data_field and handler.parsed_data_field.annotation
        fields = {name: nested.get(name) for name in getattr(model, "model_fields", ())}
        for place in places(fields):
            values = WRONG[-1:] if place in tried else WRONG  # Most bodies share their fields.
            tried.add(place)
            for wrong in values:
                body = {"?": 1} | with_value({place[0]: fields[place[0]]}, place, wrong)
                answer = client.request(method, path, json=body)
                assert answer.status_code == 400, (path, body)
                for said in (answer.json()["detail"], *(one["message"] for one in answer.json()["fields"])):
                    assert not STOCK.search(said), said
                told |= {one["field"] for one in answer.json()["fields"]}
    assert {"limits.max_cost", "entrants.0.limits.max_cost", "levels.0", "at", "provider", "published"} <= told


@pytest.mark.parametrize(
    ("path", "body", "said"),
    [
        (
            "/api/runs",
            {"level": "x", "limits": {"max_cost": 1e9}},
            "The dollar cap (limits.max_cost) is too high: it must be at most 10,000.",
        ),
        (
            "/api/races",
            {"level": "x", "entrants": [{}, {"mode": "duo"}]},
            "The mode of entrant 2 (entrants.1.mode) is not valid: it must be solo, helpers, explorers or team.",
        ),
        ("/api/runs", {}, "The level is missing."),
        (
            "/api/runs",
            {"level": "x", "price": {"input": 1, "output": 1, "cached": 1}},
            "There is no field price.cached. The fields there are input, output, cache_read, cache_write.",
        ),
        ("/api/sweeps/x/resume", {"cap": 1}, "There is no field cap. The fields there are workspace_ids, max_cost."),
        ("/api/runs", [], "The body must be a JSON object."),
        ("/api/runs", b"", "The body must be a JSON object."),
        ("/api/runs", b"{'level': 1}", "The body is not valid JSON near byte 1. JSON takes straight double quotes"),
        ("/api/runs", b'{"level": "\xff"}', "The body is not valid JSON"),
        ("/api/runs", b'{"level": ', "The body is not valid JSON"),
        ("/api/runs", b'{"level": 1e999}', "The "),
        ("/api/status", {}, "This address takes no POST request."),
    ],
)
def test_a_refusal_names_the_thing_what_is_wrong_and_what_is_allowed(client, path, body, said):
    detail = client.post(path, content=body if isinstance(body, bytes) else json.dumps(body)).json()["detail"]
    assert detail.startswith(said)
    assert_plain(detail)


def test_every_parameter_is_refused_in_plain_words(client):
    told = set()
    for path, method, handler in handlers(client):
        for name in handler.parsed_fn_signature.parameters:
            answer = client.request(method, path, params={name: "?" * 2_000})
            if answer.status_code == 400:
                assert_plain(answer.json()["detail"])
                told |= {one["message"] for one in answer.json().get("fields", ())}
    assert {
        "The parameter limit is not valid: it must be a whole number from 1 to 500.",
        "The parameter format is not valid: it must be jsonl, atif or html.",
        "The parameter mode is not valid: it must be solo, helpers, explorers or team.",
        "The parameter best is not valid: it must be true or false.",
        "The parameter level is not valid: it may have at most 200 characters.",
        "The parameter level is missing.",
    } <= told


def test_every_value_of_a_scenario_is_refused_in_plain_words_with_its_place():
    kinds = {tuple(key for depth, key in enumerate(place) if depth != 1): place for place in places(MANOR)}
    told = []
    for place in kinds.values():
        for wrong in WRONG:
            try:
                read_scenario(json.dumps(with_value(MANOR, place, wrong)).encode())
            except BadLevel as refusal:
                told.append(str(refusal))
    assert len(told) > 500
    for said in told:
        assert_plain(said)
        assert re.match(r"[\w.?-]+: ", said), said


def test_every_value_of_a_trace_is_refused_in_plain_words_with_its_event(request):
    sample = next((request.config.rootpath / "tests/fixtures/format-2").rglob("*.jsonl"))
    first = json.loads(sample.read_text().splitlines()[0]) | {"scene": {}, "blobs": {}, "tools": []}
    refused = 0
    for place in places(first):
        for wrong in WRONG:
            try:
                read_trace(json.dumps(with_value(first, place, wrong)).encode())
            except BadTrace as refusal:
                assert_plain(str(refusal))
                refused += refusal.seq == 1
    assert refused > 200


@pytest.mark.parametrize(
    "line",
    ["lessons = [3]", "limits.max_turns = 0", "repeats = 1.5", "models = [1]", "a = 2030-12-25"],
)
def test_a_suite_is_refused_in_plain_words(line):
    with pytest.raises(BadInput) as refused:
        read_suite(f'name = "x"\nlevels = ["maze"]\nagents = ["planner"]\n{line}'.encode())
    assert_plain(str(refused.value))


def test_every_setting_is_refused_in_plain_words_by_its_variable():
    for name in Settings.model_fields.keys() - {"data", "database_url", "sandbox_image", "sandbox_runtime", "chromium"}:
        with pytest.raises(ValidationError) as refused:
            Settings(**{name: [None] if name in ("provider_urls", "metrics_token") else "a/b"})
        assert_plain(said := explain_options(refused.value))
        assert said.startswith(f"ARCADE_{name.upper()} is ")


@pytest.mark.parametrize(
    ("options", "said"),
    [
        (["--max-cost", "lots"], "--max-cost is not valid: it must be a number."),
        (["--max-turns", "1.5"], "--max-turns is not valid: it must be a whole number."),
        (["--mode", "duo"], "--mode is not valid: it must be solo, helpers, explorers or team."),
        (["--size", "9"], "--size is too high: it must be at most 6."),
        (["--max-cost", "1e9"], "--max-cost is too high: it must be at most 10,000."),
        (["--agent", "openai:x", "--price", "1,x"], "The output price in --price is not valid: it must be a number."),
    ],
)
def test_an_option_is_refused_in_plain_words_by_its_name(options, said):
    with pytest.raises((BadInput, ValidationError)) as refused:
        get_command(commands).main(["run", "maze/the-bend", *options], standalone_mode=False)
    error = refused.value
    assert (explain_options(error) if isinstance(error, ValidationError) else str(error)) == said
