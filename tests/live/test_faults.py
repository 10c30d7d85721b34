"""Runs of web tasks whose browser, or whose service, fails."""

import asyncio
import json
import os
import signal
import subprocess
import sys
import threading
from contextlib import contextmanager

import pytest

import arcade as api
from arcade.errors import OverLimit
from arcade.live.browser import page
from arcade.live.browser.tasks.family import WEB
from arcade.quotas import Quotas, Visitor
from arcade.settings import Settings
from puzzles.registry import find_level
from tests.faults.scenes import HANG, eventually, model_at, read_up_to
from tests.support.browsers import (
    browser_processes,
    browsers,
    drivers,
    is_running,
    profile_folder,
    renderers,
    signal_all,
    wait_until_gone,
)
from tests.support.games import cast, finish, open_test_runtime, start
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, call, in_order
from tests.support.service import ARCADE, TIMEOUT_SECONDS, Service, arcade, environment

pytestmark = pytest.mark.usefixtures("own_browsers")

TASK = "web/click-checkboxes@1"


def move_on(cue):
    return Answer(calls=[Call("act", {"moves": "press Tab"})], until=cue)


def start_waiting(service, server):
    """A run whose model has been called, and never answers."""
    run = service.start_run(TASK, CANARY_KEY, **model_at(server), mode="solo")
    read_up_to(service.stream(run["id"]), call=1)
    return run


@contextmanager
def python_playing(data, *command):
    pipes = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
    variables = environment(data, "off", OPENAI_API_KEY=CANARY_KEY)
    with subprocess.Popen(command, env=variables, start_new_session=True, text=True, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


@pytest.mark.parametrize(
    ("number", "says"), [(signal.SIGKILL, "The browser crashed."), (signal.SIGSTOP, "The browser did not answer")]
)
async def test_a_browser_that_dies_or_hangs_ends_the_run_as_the_services_fault(number, says, tmp_path, monkeypatch):
    cue = threading.Event()
    with FakeProvider(in_order(move_on(cue))) as server:
        async with open_test_runtime(tmp_path) as runtime:
            run = await start(runtime, TASK, server, mode="solo")
            await server.wait_for(requests=1)
            signal_all(started := browser_processes(), number)
            if number == signal.SIGSTOP:
                monkeypatch.setattr(page, "HANG_SECONDS", 0.1)
            cue.set()
            end = (await finish(runtime, run, server)).end
            assert (end.outcome, end.cause, end.moves) == ("failed", "service", 0)
            assert says in end.reason
            await asyncio.to_thread(wait_until_gone, started)


async def test_an_explorers_crashed_page_ends_the_run_as_the_services_fault(tmp_path):
    send, cue = threading.Event(), threading.Event()
    explore = Answer(calls=[Call("explore", {"questions": ["What is there?"], "wait_for_all": True})], until=send)
    script = cast(lead=[explore, call("give_up", reason="No report.")], explorers=[call("observe"), move_on(cue)])
    with FakeProvider(script) as server:
        async with open_test_runtime(tmp_path) as runtime:
            run = await start(runtime, TASK, server, mode="explorers")
            await server.wait_for(requests=1)
            of_the_lead = renderers()
            send.set()
            await server.wait_for(requests=3)
            started = browser_processes()
            signal_all([one for one in renderers() if one not in of_the_lead], signal.SIGKILL)
            cue.set()
            end = (await finish(runtime, run, server)).end
            assert (end.outcome, end.cause) == ("failed", "service")
            assert "page crashed" in end.reason
            await asyncio.to_thread(wait_until_gone, started)


@pytest.mark.parametrize("number", [signal.SIGKILL, signal.SIGTERM])
def test_no_browser_outlives_the_service_even_a_hung_one(number, tmp_path):
    with FakeProvider(in_order(HANG)) as server, Service(tmp_path, "off") as service:
        pid = service.process.pid
        start_waiting(service, server)
        signal_all(browser_processes(pid), signal.SIGSTOP)
        start_waiting(service, server)
        assert len(browsers(pid)) == 2
        started, folder = browser_processes(pid) + drivers(pid), profile_folder(*drivers(pid))
        service.process.send_signal(number)
        wait_until_gone(started)
        assert not folder.exists()
    assert "Traceback" not in service.log_file.read_text()


def test_ctrl_c_stops_the_commands_run_and_is_no_crash(tmp_path):
    with FakeProvider(in_order(HANG)) as server:
        asked = model_at(server)
        options = ["--mode=solo", "--json", "--agent", asked["agent"], "--base-url", asked["base_url"]]
        with python_playing(tmp_path, *ARCADE, "run", TASK, *options) as command:
            eventually(lambda: server.requests)
            started = browser_processes(command.pid) + drivers(command.pid)
            os.killpg(command.pid, signal.SIGINT)
            printed, complaints = command.communicate(timeout=TIMEOUT_SECONDS)
    end = json.loads(printed)
    assert (end["outcome"], end["cause"], complaints) == ("stopped", "person", "")
    wait_until_gone(started)


def test_a_python_script_that_plays_twice_shares_one_driver_and_exits_quietly(tmp_path):
    code = "import arcade\nprint(*(arcade.run('web/click-button', mode='solo').outcome for _ in 'ab'), flush=True)\n"
    code += "open(0).read()"
    with python_playing(tmp_path, sys.executable, "-c", code) as script:
        assert script.stdout.readline() == "solved solved\n"
        eventually(lambda: not browsers(script.pid))
        (driver,) = drivers(script.pid)
        folder = profile_folder(driver)
        assert script.communicate(timeout=TIMEOUT_SECONDS) == ("", "")
    wait_until_gone([driver])
    assert not folder.exists()


def test_a_visitor_past_the_limit_on_browsers_is_refused_until_one_closes(tmp_path):
    asked = {"level": "web/click-button", "agent": "planner", "mode": "solo"}
    with FakeProvider(in_order(HANG)) as server:
        limits = {"ARCADE_VISITOR_BROWSERS": "1", "ARCADE_PROVIDER_URLS": server.base_url("openai")}
        with Service(tmp_path, "off", flags=["--public"], **limits) as service:
            first = start_waiting(service, server)
            (browser,) = browsers(service.process.pid)
            refusal = service.http.post("/api/runs", json=asked)
            assert (refusal.status_code, "Retry-After" in refusal.headers) == (429, True)
            assert "ARCADE_VISITOR_BROWSERS" in refusal.text
            assert is_running(browser)

            service.stop(first)
            assert service.events(first["id"])[-1]["outcome"] == "stopped"
            for _ in range(2):  # With no wait: a run's end comes after its browser's.
                assert service.events(service.start_run(**asked)["id"])[-1]["outcome"] == "solved"


def test_games_that_a_visitor_left_make_room_for_the_next(tmp_path):
    def hover(service, run):
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        return service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": "hover 5,5"}, headers=owner).json()

    with Service(tmp_path, "off", flags=["--public"], ARCADE_VISITOR_BROWSERS="1") as service:
        games = []
        for _ in range(2):
            games.append(service.start_run(TASK, agent="external"))
            assert hover(service, games[-1])["revision"] == 1
        assert hover(service, games[0])["revision"] == 2
        assert len(browsers(service.process.pid)) == 1


async def test_a_browsers_work_is_charged_to_its_visitor():
    visitor = Visitor(Quotas(Settings(visitor_browser_seconds=100)), "a visitor")
    screen = await WEB.open_world(find_level(TASK), "", Settings(), visitor).open()
    try:
        before = visitor.quotas.used("browser_seconds")
        await screen.act("hover 5,5")
        assert visitor.quotas.used("browser_seconds") > before > 0
        visitor.spend("browser_seconds", 100)
        with pytest.raises(OverLimit, match="ARCADE_VISITOR_BROWSER_SECONDS"):
            await screen.act("hover 9,9")
    finally:
        await screen.close()


def test_without_chromium_the_command_http_and_python_say_the_same(tmp_path, monkeypatch):
    absent = {"ARCADE_CHROMIUM": str(tmp_path / "absent")}
    says = "ARCADE_CHROMIUM names no program, so set it to the path of Chromium or Chrome, or unset it."
    done = arcade(tmp_path, "run", TASK, **absent)
    assert (done.returncode, done.stdout) == (2, "")
    assert " ".join(done.stderr.split()).endswith(says)

    with Service(tmp_path, "off", **absent) as service:
        refusal = service.http.post("/api/runs", json={"level": TASK, "agent": "planner"})
        assert (refusal.status_code, refusal.json()["detail"]) == (400, says)

    for name, value in environment(tmp_path, "off", **absent).items():
        monkeypatch.setenv(name, value)
    with pytest.raises(api.BadInput, match=says):
        api.run(TASK)


@pytest.mark.parametrize(
    ("program", "web", "code"), [("", "worked", 0), ("absent", "missing", 0), ("false", "failed", 1)]
)
def test_the_doctor_says_whether_web_tasks_can_run(program, web, code, tmp_path):
    done = arcade(tmp_path, "doctor", "--json", ARCADE_CHROMIUM=program)
    assert (json.loads(done.stdout)["web"], done.returncode) == (web, code)
