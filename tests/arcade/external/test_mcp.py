import asyncio
import base64
import json
import signal
import subprocess
import sys
from pathlib import Path

import httpx2
import jsonschema
import pytest

from arcade.agents.tools.schema import spec_of
from arcade.agents.tools.table import tools_for
from arcade.traces.file import read_trace
from arcade.traces.verify import verify
from puzzles.core.blobs import Picture
from puzzles.cursor.drags import read_drag
from puzzles.registry import FAMILIES, pure_families
from puzzles.views import view_of
from tests.support.external import over_http, over_stdio
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE
from tests.support.service import ARCADE, TIMEOUT_SECONDS, Service, arcade, environment

EXAMPLE = Path(__file__).parents[3] / "examples" / "play_over_http.py"


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data")) as running:
        yield running


def first_view(family):
    return view_of(family, family.build(family.levels()[0], "seed"))


async def play_every_family(agent):
    """From what its helpers see, with the planner's searches."""
    listed = (await agent.ask("list_levels")).facts["levels"]
    for family in pure_families().values():
        view, level = first_view(family), next(one for one in listed if one.startswith(f"{family.name}/"))
        said = await agent.start(level)
        assert family.rules.strip() in said.text
        assert bool(said.pictures) == family.needs_vision
        for picture in said.pictures:
            assert Picture.read("", base64.b64decode(picture.data)).media_type == picture.mime_type
        link = said.facts["url"]
        for _ in range(20):
            moves = (await agent("run_helper", code=view.strategies()[0].script)).text.partition("moves:")[2]
            calls = [read_drag(one)._asdict() for one in moves.split()] if view.by_cursor else [{"moves": moves}]
            for arguments in calls:
                said = await agent("drag" if view.by_cursor else "act", revision=said.facts["revision"], **arguments)
                assert said.ok, said.text
            if said.facts["outcome"]:
                break
        assert said.facts["outcome"] == "solved", family.name
        async with httpx2.AsyncClient(trust_env=False) as http:
            assert "<main" in (await http.get(link)).text
            address = link.replace("/runs/", "/api/runs/")
            trace = read_trace((await http.get(f"{address}/export")).content)
            assert (await http.get(f"{address}/review")).json()["card"]["outcome"] == "solved"
        verify(trace)
        assert (trace.started.agent_name, trace.finished.cost_usd) == ("Test agent", None)
        assert {event.by for event in trace.events if event.type == "moved"} == {"agent"}


async def test_every_family_is_played_over_http(service):
    async with over_http(service) as agent:
        await play_every_family(agent)


async def test_every_family_is_played_over_stdio(tmp_path):
    async with over_stdio(tmp_path, "--port=0", sandbox="wasm", mode="legacy") as agent:
        await play_every_family(agent)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
async def test_the_playing_tools_are_those_of_the_built_in_agents(service, mode):
    async with over_http(service, mode=mode) as agent:
        offered = {tool.name: tool for tool in (await agent.client.list_tools()).tools}
    own = {
        tool
        for family in pure_families().values()
        for tool in tools_for("external", "team", first_view(family).by_cursor)
    }
    assert offered.keys() == {"list_levels", "start_run", *(tool.name for tool in own)}
    for spec in map(spec_of, own):
        tool = offered[spec.name]
        jsonschema.Draft202012Validator.check_schema(tool.input_schema)
        assert tool.description == spec.description
        assert spec.schema["properties"].items() <= tool.input_schema["properties"].items()


async def test_a_snapshot_saves_and_restores_and_is_adopted(service):
    async with over_http(service) as agent:
        await agent.start(WAREHOUSE)
        branch = (await agent("open_branch")).facts["branch"]
        await agent("act", branch=branch, moves="rd")
        await agent("rewind", branch=branch, revision=0, from_revision=2)
        tried = await agent("act", branch=branch, moves="drr", revision=3)
        assert (tried.facts["solved"], tried.facts["outcome"]) == (True, None)
        assert (await agent("observe")).facts["revision"] == 0
        assert (await agent("adopt", branch=branch, revision=0)).facts["outcome"] == "solved"
        assert "ended as solved" in (await agent("adopt", branch=branch, revision=0)).text


async def test_a_stale_revision_is_refused_with_the_board(service):
    async with over_http(service) as agent:
        await agent.start(JIGSAW)
        tile = service.http.get(f"/api/runs/{agent.run}/journal").json()[0]["scene"]["tiles"][0]
        both = await asyncio.gather(*(agent("act", moves=f"{tile}:0,{col}", revision=0) for col in (0, 1)))
        stale = [said for said in both if not said.ok]
        assert len(stale) == 1
        await agent("open_branch")
        await agent("act", branch="explorer-1", moves=f"{tile}:1,1")
        stale += [
            await agent("rewind", revision=0, from_revision=0),
            await agent("adopt", branch="explorer-1", revision=0),
            await agent("give_up", reason="No.", revision=0),
        ]
    for said in stale:
        assert (said.ok, said.facts["revision"], said.text[:16]) == (False, 1, "Nothing was done")
        assert said.pictures


async def test_mistakes_are_results_that_say_what_to_do(service):
    async with over_http(service) as agent:
        await agent.start(CORRIDOR, mode="solo")
        for said, advice in [
            (await agent.ask("solve"), "Your tools are: list_levels, start_run"),
            (await agent.ask("list_levels", family="chess"), "The families are sokoban"),
            (await agent.ask("start_run", level="maze/front-dor", agent_name="A"), "Did you mean maze/front-door"),
            (await agent.ask("start_run", level=str(EXAMPLE), agent_name="A"), "There is no level"),
            (await agent.ask("start_run", level=CORRIDOR), "agent_name: it is missing"),
            (await agent.ask("start_run", level=CORRIDOR, agent_name="A\x1b[2J"), "one line of printable text"),
            (await agent.ask("start_run", level=JIGSAW, agent_name="A", observation="text"), "only as 'both'"),
            (await agent.ask("act", moves="r"), "start_run gives a run and its token"),
            (await agent("act", moves="r", owner_token="guess"), "not this run's owner_token"),
            (await agent("act", moves="r", run="r\0"), "no run with that id"),
            (await agent("act", moves=[1]), "moves: it must be text"),
            (await agent("act", moves="r", revision="new"), "revision: it must be a whole number"),
            (await agent("rewind", revision=0, from_revision="new"), "(from_revision: it must be"),
            (await agent("act", moves="r", branch="explorer-9"), "The branches of this run are lead"),
            (await agent("act", moves="u"), "was refused"),
            (await agent("run_helper", code="1"), "Your tools are: act"),
        ]:
            assert (said.ok, advice in said.text) == (False, True), said.text
        assert (await agent("observe", branch="")).facts["revision"] == 0


async def test_a_snapshots_moves_are_never_adopted_twice(service):
    async with over_http(service) as agent:
        await agent.start(WAREHOUSE)
        await agent("open_branch")
        await agent("act", branch="explorer-1", moves="r")
        mixed_up = (await agent("adopt", branch="explorer-1", revision=1)).text
        assert "Each board counts its own" in mixed_up
        assert "got through" not in mixed_up
        assert "Yours are explorer-1." in (await agent("adopt", branch="explorer-2")).text
        assert (await agent("adopt", branch="explorer-1")).ok
        assert (await agent("adopt", branch="explorer-1")).text.endswith("1 move along explorer-1. It has no more.")
        await agent("act", branch="explorer-1", moves="l")
        again = await agent("adopt", branch="explorer-1", revision=1)
        assert (again.ok, again.facts["revision"]) == (False, 1)
        assert again.text.endswith("Play the rest yourself: l")


async def test_a_cancelled_call_is_finished(tmp_path):
    async with over_stdio(tmp_path, "--port=0", sandbox="wasm") as agent, httpx2.AsyncClient(trust_env=False) as http:
        address = (await agent.start(CORRIDOR)).facts["url"].replace("/runs/", "/api/runs/")
        call = asyncio.create_task(agent("run_helper", code="import time; time.sleep(1); print('done')"))
        async with http.stream("GET", f"{address}/events", timeout=TIMEOUT_SECONDS) as stream:
            async for line in stream.aiter_lines():
                if "helper_started" in line:
                    break
        call.cancel()
        assert (await agent("observe")).ok
        events = (await http.get(f"{address}/journal")).json()
    assert [event["output"] for event in events if event["type"] == "helper_finished"] == ["done\n"]


async def test_nothing_grades_or_forks_a_run_in_play(service):
    async with over_http(service) as agent:
        await agent.start(JIGSAW)
    here = f"/api/runs/{agent.run}"
    answers = [service.http.get(f"{here}/{route}") for route in ("review", "verify", "export?format=html")]
    answers += [
        service.http.post(f"{here}/guess", json={"at": 1, "moves": "r"}),
        service.http.post(f"{here}/fork", json={}),
    ]
    assert {answer.status_code for answer in answers} == {409}


async def test_a_run_outlives_the_process_that_started_it(tmp_path):
    async with over_stdio(tmp_path, "--port=0") as first:
        await first.start(WAREHOUSE)
        await first("open_branch")
        await first("act", branch="explorer-1", moves="dr")
    with Service(tmp_path, "off") as service:
        async with over_http(service) as again:
            again.ticket = first.ticket
            assert FAMILIES["sokoban"].rules.strip() in (await again("read_rules")).text
            await again("act", branch="explorer-1", moves="r", revision=2)
            assert (await again("adopt", branch="explorer-1")).facts["outcome"] == "solved"
    table = arcade(tmp_path, "results", "--outside", "--csv").stdout.splitlines()
    assert table[1].startswith(f"{WAREHOUSE},team,text,1,Test agent,3,0,")
    assert "Test agent (self-declared)" in arcade(tmp_path, "runs", COLUMNS="200").stdout


@pytest.mark.parametrize("blow", [None, signal.SIGINT, signal.SIGTERM])
def test_the_command_ends_quietly_and_prints_only_mcp(tmp_path, blow):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    with subprocess.Popen(
        [*ARCADE, "mcp", "--port=0"], env=environment(tmp_path, "off"), text=True, **pipes
    ) as process:
        try:
            print(json.dumps({"jsonrpc": "2.0", "id": 1, "method": "ping"}), file=process.stdin, flush=True)
            assert json.loads(process.stdout.readline())["id"] == 1
            assert httpx2.get(f"{process.stderr.readline().split()[-1]}/healthz", trust_env=False).is_success
            process.send_signal(blow) if blow else process.stdin.close()
            assert process.wait(TIMEOUT_SECONDS) == (-blow if blow else 0)
        finally:
            process.kill()
        assert (process.stdout.read(), process.stderr.read()) == ("", "")


async def test_the_guards_and_limits_of_a_public_service_apply(tmp_path):
    limits = {"ARCADE_VISITOR_STARTS": "2", "ARCADE_VISITOR_HELPERS": "0"}
    with Service(tmp_path, "off", flags=["--public"], **limits) as service:
        ping = {"jsonrpc": "2.0", "id": 1, "method": "ping"}
        statuses = [
            service.http.post("/mcp", json=body, headers={"Accept": "application/json"} | headers).status_code
            for body, headers in [
                (ping, {}),
                (ping, {"Host": "elsewhere.example"}),
                (ping, {"Origin": "https://elsewhere.example"}),
                (ping | {"params": {"padding": "x" * 70_000}}, {}),
            ]
        ]
        assert statuses == [200, 400, 403, 413]
        assert service.http.get("/mcp").status_code == 405
        async with over_http(service) as agent:
            for published in (False, True):
                await agent.start(CORRIDOR, f"Published: {published}", published=published)
                assert "ARCADE_VISITOR_HELPERS" in (await agent("run_helper", code="1")).text
                await agent("act", moves="rr")
            assert "ARCADE_VISITOR_STARTS" in (await agent.ask("start_run", level=CORRIDOR, agent_name="A")).text
        (contest,) = service.http.get("/api/outside-leaderboard").json()
        assert [one["agent_name"] for one in contest["standings"]] == ["Published: True"]
    assert agent.ticket["owner_token"] not in service.log_file.read_text()


async def test_a_client_that_asks_too_often_is_told_when_to_come_back(tmp_path):
    with Service(tmp_path, "off", flags=["--public"], ARCADE_VISITOR_REQUESTS="5") as service:
        async with over_http(service) as agent:
            answers = await asyncio.gather(*(agent.ask("list_levels") for _ in range(12)), return_exceptions=True)
    assert any("(ARCADE_VISITOR_REQUESTS). Try again in" in str(answer) for answer in answers)


async def test_a_move_that_is_refused_twice_running_says_so(service):
    async with over_http(service) as agent:
        await agent.start(CORRIDOR)
        assert ["last time too" in (await agent("act", moves="u")).text for _ in range(2)] == [False, True]


def test_the_example_plays_over_plain_http(service):
    done = subprocess.run(
        [sys.executable, EXAMPLE, service.url], capture_output=True, text=True, timeout=TIMEOUT_SECONDS
    )
    assert "Solved in" in done.stdout, done.stderr
    (contest,) = service.http.get("/api/outside-leaderboard", params={"level": "maze/9x9@1"}).json()
    assert [(one["agent_name"], one["rank"]) for one in contest["standings"]] == [("Depth-first example", 1)]
