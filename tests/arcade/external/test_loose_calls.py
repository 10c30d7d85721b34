"""Loose calls with one meaning are run over MCP and plain HTTP, as they are for a model."""

import json

import pytest

from tests.support.external import over_http
from tests.support.games import CORRIDOR
from tests.support.service import Service

FENCED = "```python\nprint(6 * 7)\n```"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data")) as running:
        yield running


def post(service, tool, body):
    run = service.start_run(CORRIDOR, agent="external", mode="team")
    headers = {"Authorization": f"Bearer {run['owner_token']}", "Content-Type": "application/json"}
    answer = service.http.post(f"/api/runs/{run['id']}/tools/{tool}", content=body, headers=headers)
    board = service.http.post(f"/api/runs/{run['id']}/tools/observe", headers=headers)
    return answer, board.json()["revision"]


async def test_loose_calls_are_run_over_mcp(service):
    async with over_http(service) as agent:
        assert (await agent.ask("functions.list_levels", family=None, toolCallId="1")).ok
        for tool, arguments in [
            ("act", {"moves": ["r"]}),
            ("act", {"moves": "r", "reason": "push it", "toolCallId": "call-1"}),
            ("act", {"moves": "r", "branch": None, "revision": ""}),
            ("functions.act", {"moves": "```lurd\nr\n```"}),
            ("act<|channel|>commentary", {"moves": "r", "branch": "", "revision": None}),
        ]:
            await agent.start(CORRIDOR, mode="", observation=None, lessons=None, published="", toolCallId="1")
            said = await agent(tool, **arguments)
            assert (said.ok, said.facts["revision"]) == (True, 1), said.text
        assert "42" in (await agent("run_helper", code=FENCED)).text.split()


async def test_a_near_miss_of_a_field_is_refused_over_mcp(service):
    async with over_http(service) as agent:
        await agent.start(CORRIDOR)
        for field, meant in [("revison", "revision"), ("Branch", "branch")]:
            said = await agent("act", moves="r", **{field: 5})
            assert (said.ok, said.facts["revision"], f"did you mean {meant}?" in said.text) == (False, 0, True)
        assert "did you mean mode?" in (await agent.ask("start_run", level=CORRIDOR, agent_name="A", modes="solo")).text


@pytest.mark.parametrize(
    ("tool", "body"),
    [
        ("act", '{"moves": ["r"]}'),
        ("act", '{"moves": "r", "reason": "push it", "branch": "", "revision": null, "observe": null}'),
        ("act", json.dumps('{"moves": "r", "revision": 0}')),
        ("act", "{'moves': 'r'}"),
        ("act", '{"moves": "r\n"}'),
        ("functions.act", '{"arguments": {"moves": "r"}}'),
        ("act<|channel|>commentary", '{"moves": "r"}'),
    ],
)
def test_loose_calls_are_run_over_http(service, tool, body):
    answer, revision = post(service, tool, body)
    assert (answer.status_code, revision) == (200, 1), answer.text


def test_fenced_code_is_run_over_http(service):
    answer, _ = post(service, "run_helper", json.dumps({"code": FENCED}))
    assert "42" in answer.json()["text"].split()


@pytest.mark.parametrize(
    ("body", "status", "reason"),
    [
        ('{"moves": "r', 400, "no closing quote"),
        ('{"moves": "x", "moves": "r"}', 400, "given twice"),
        ('{"moves": "r", "revison": 5}', 200, "did you mean revision?"),
        (json.dumps('{"moves": "r", "revision": 5}'), 200, "Nothing was done"),
    ],
)
def test_a_cut_off_or_unclear_call_moves_nothing_over_http(service, body, status, reason):
    answer, revision = post(service, "act", body)
    assert (answer.status_code, reason in answer.text, revision) == (status, True, 0), answer.text
