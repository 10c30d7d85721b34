"""Web tasks in real Chromium, through the command, Python, HTTP, MCP and Inspect."""

import base64
import math
import re
import shlex
import signal
import threading

import pytest
from inspect_ai import eval as evaluate
from inspect_ai.model import ModelOutput, ModelUsage, get_model

import arcade as api
from arcade.evals import SUITES
from tests.faults.scenes import eventually, model_at
from tests.support.browsers import browser_processes, browsers, drivers, signal_all, wait_until_gone
from tests.support.external import over_http
from tests.support.provider import CANARY_KEY, FakeProvider, call
from tests.support.service import Service, arcade, json_lines

pytestmark = pytest.mark.usefixtures("chromium")

TASK = "web/enter-text@1"
KEY = {"OPENAI_API_KEY": CANARY_KEY}


@pytest.fixture
def in_this_process(tmp_path, monkeypatch):
    """Other tests count this process's drivers, so the Python API's may not linger."""
    folders = {"ARCADE_DATA": tmp_path, "XDG_DATA_HOME": tmp_path, "INSPECT_LOG_DIR": tmp_path / "logs"}
    for name, value in {"ARCADE_SANDBOX": "off", **KEY, **folders}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setattr("arcade.live.browser.driver.IDLE_SECONDS", 0)
    before = set(drivers())
    yield
    eventually(lambda: set(drivers()) <= before)


def reference(role, observation):
    return re.findall(rf"(e\d+) {role}", observation)[-1]


def typing(observation, text=None):
    """By default, of the text that the goal asks for."""
    text = text or re.search(r'Goal: Enter "(\w+)"', observation)[1]
    return f'type {reference("textbox", observation)} "{text}"'


def submitting(observation):
    return f"click {reference('button', observation)}"


def solution(observation):
    return f"{typing(observation)}; {submitting(observation)}"


def test_the_command_shows_a_wrong_answer_and_the_command_that_it_prints_retries_it(tmp_path):
    def script(request):
        page = request.texts[0]
        wrong = "; ".join([typing(page, "x\u202e\x9b2J"), submitting(page)])
        return call("act", moves=solution(page) if is_retry else wrong)

    is_retry = False
    with FakeProvider(script) as server:
        agent, address = model_at(server).values()
        lost = arcade(tmp_path, "run", TASK, "--mode=solo", "--agent", agent, "--base-url", address, **KEY)
        is_retry, (retry,) = True, re.findall(r"arcade (fork .*)", lost.stdout)
        (won,) = json_lines(arcade(tmp_path, *shlex.split(retry), "--json", **KEY).stdout)

    shown = " ".join(lost.stdout.split())
    assert lost.returncode == 0
    assert all(words in shown for words in ("Goal: Enter", 'Clicked the button "Submit"', "wrong answer: The task's"))
    assert "\u202e" not in shown
    assert "\x9b" not in shown
    assert (won["outcome"], "wrong_answer" in won) == ("solved", False)

    arcade(tmp_path, "export", won["id"], "-o", trace := tmp_path / "run.jsonl")
    assert "The world was not run again" in arcade(tmp_path, "verify", trace).stdout
    assert json_lines(arcade(tmp_path / "other", "import", trace, "--json").stdout) == [{"id": won["id"], "new": True}]


def test_a_python_sweep_goes_on_from_its_journal_after_its_browser_is_killed(in_this_process):
    killed = threading.Event()

    def script(request):
        if request.turn == 1:
            return call("act", moves=typing(request.texts[0]))
        if not killed.is_set():
            killed.set()
            signal_all(processes := browser_processes(), signal.SIGKILL)
            wait_until_gone(processes)
        return call("act", moves=submitting(request.texts[0]))

    with FakeProvider(script) as server:
        agent, address = model_at(server).values()
        sweep = api.sweep(levels=[TASK], agents=[agent], modes=["solo"], base_urls={"openai": address})

    figures = sweep.results.entries[0].overall
    assert (figures.solved, figures.attempts, len(server.requests)) == (1, 2, 2)


def test_a_public_service_with_one_browser_plays_a_sweep_and_searches_nothing(tmp_path):
    suite = {"name": "clicks", "levels": ["web/click-button@1..2"], "agents": ["planner"], "modes": ["solo"]}
    with Service(tmp_path, "off", flags=["--public"], ARCADE_VISITOR_BROWSERS="1") as service:
        http = service.http
        assert http.post("/api/sweeps/forecast", json=suite).json()["runs"] == 2
        sweep = f"/api/sweeps/{http.post('/api/sweeps', json=suite).raise_for_status().json()['id']}"
        eventually(lambda: http.get(sweep).json()["state"] == "finished")
        results = http.get(f"{sweep}/results").json()
        assert [results["sweep"][name] for name in ("solved", "failed", "attempts")] == [2, 0, 2]

        ((played,),) = results["grid"][0]["cells"].values()
        run = f"/api/runs/{played['id']}"
        assert "the only grade" in http.get(f"{run}/review").json()["caveat"]
        assert http.get(f"{run}/outlook").json()["solvable"] is None
        guess = http.post(f"{run}/guess", json={"at": 1, "moves": "click e1"})
        assert (guess.status_code, "cannot be graded" in guess.text) == (400, True)


async def test_an_outside_agent_tries_a_copy_and_its_tries_count_and_stop_closes_its_browser(tmp_path):
    with Service(tmp_path, "off") as service:
        async with over_http(service) as agent:
            brief, whole = await agent.ask("list_levels"), await agent.ask("list_levels", family="web")
            assert brief.text.count("\n- web/") < 5 < 100 < whole.text.count("\n- web/")

            page = (started := await agent.start(TASK)).text
            assert base64.b64decode(started.pictures[0].data).startswith(b"\x89PNG")
            await agent("open_branch", question="Is an empty field right?")
            assert "The board is lost" in (await agent("act", moves=submitting(page), branch="explorer-1")).text
            await agent("rewind", revision=0, branch="explorer-1")
            assert (await agent("act", moves=solution(page), branch="explorer-1")).facts["solved"]
            assert (await agent("adopt", branch="explorer-1")).facts["outcome"] == "solved"

            await agent.start(TASK, "Hasty agent")
            assert (await agent("act", moves=submitting(page))).facts["outcome"] == "failed"

            await agent.start(TASK, "Stopped agent")
            running = eventually(lambda: browsers(service.process.pid))
            service.stop({"id": agent.run, **agent.ticket})
            wait_until_gone(running)
        (board,) = service.http.get("/api/outside-leaderboard").json()

    ranks = {one["agent_name"]: (one["rank"], one["best"] and one["best"]["tries"]) for one in board["standings"]}
    assert board["ranked_by"] == "tries"
    assert ranks == {"Test agent": (1, 3), "Hasty agent": (None, None), "Stopped agent": (None, None)}


def test_inspect_plays_the_web_suite_and_grades_no_move(in_this_process):
    async def reply(messages, *_):
        page = messages[0].text
        moves = solution(page) if not played else submitting(page)
        played.append(moves)
        output = ModelOutput.for_tool_call("mockllm/model", "act", {"moves": moves})
        output.usage = ModelUsage(input_tokens=90, output_tokens=10, total_tokens=100)
        return output

    played = []
    model, samples = get_model("mockllm/model", custom_outputs=reply), [TASK, "web/enter-text@2"]
    (log,) = evaluate(SUITES["web"](), model=model, sample_id=samples, max_samples=1, display="none")

    right, wrong = (sample.scores.popitem()[1] for sample in log.samples)
    assert (right.value["solved"], right.value["fatal"], right.answer) == (1, 0, played[0])
    assert (wrong.value["solved"], wrong.value["fatal"], wrong.metadata["wrong_answer"]) == (0, 1, True)
    assert all(math.isnan(wrong.value[name]) for name in ("moves_over_par", "best_share", "wasted_share"))
