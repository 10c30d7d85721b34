"""A run's browser: what it can reach, what it is given, and how it ends."""

import asyncio
import re
import signal
import socket
import subprocess
import sys
from contextlib import asynccontextmanager, suppress
from select import select
from types import SimpleNamespace

import pytest

from arcade.errors import OverLimit, SessionFailed
from arcade.live.browser import driver, installation, page, process
from arcade.live.browser.chromium import Chromium
from arcade.live.browser.installation import chromium_problem
from arcade.quotas import OPERATOR, Quotas, Visitor
from arcade.settings import Settings
from tests.faults.scenes import eventually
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
from tests.support.provider import CANARY_KEY

pytestmark = pytest.mark.usefixtures("own_browsers")

HOME = "http://localhost/"
"""A secure context, which has service workers and WebTransport."""
EVERY_WAY_OUT = """async port => {
    const url = `http://127.0.0.1:${port}/`;
    const event = (target, ...names) => new Promise(done => names.forEach(name => target.addEventListener(name, done)));
    const add = (tag, fields) => document.body.appendChild(Object.assign(document.createElement(tag), fields));
    const inWorker = code => event(new Worker(URL.createObjectURL(new Blob([code]))), "message");
    for (const rel of ["preconnect", "dns-prefetch", "prefetch"]) add("link", { rel, href: url });
    const rules = [{ urls: [url] }];
    add("script", { type: "speculationrules", text: JSON.stringify({ prefetch: rules, prerender: rules }) });
    navigator.sendBeacon(url);
    open(url);
    add("iframe", { src: url });
    const tries = {
        fetch: () => fetch(url, { mode: "no-cors" }),
        image: () => event(add("img", { src: url }), "error", "load"),
        socket: () => event(new WebSocket(`ws://127.0.0.1:${port}`), "close", "open"),
        worker: () => inWorker(`new WebSocket("ws://127.0.0.1:${port}").onclose = () => postMessage(0)`),
        transport: () => new WebTransport(`https://127.0.0.1:${port}`).ready,
        serviceWorker: () => navigator.serviceWorker.register("/worker.js"),
        async rtc() {
            const urls = [`stun:127.0.0.1:${port}`, `turn:127.0.0.1:${port}?transport=tcp`];
            const peer = new RTCPeerConnection({ iceServers: [{ urls, username: "a", credential: "b" }] });
            peer.createDataChannel("out");
            await peer.setLocalDescription();
            await event(peer, "icecandidate");
        },
    };
    await Promise.allSettled(Object.values(tries).map(async attempt => attempt()));
    return (await navigator.serviceWorker.getRegistrations()).length;
}"""


def serve(url):
    return (b"<title>Home</title><body>", "text/html") if url == HOME else None


async def new_page(chromium):
    opened = await chromium.new_page(width=160, height=210, scale=2, serve=serve)
    async with opened.guarded():
        await opened.page.goto(HOME)
    return opened


@asynccontextmanager
async def one_page(visitor=OPERATOR, **settings):
    opened = await new_page(Chromium(Settings(**settings), visitor))
    try:
        yield opened
    finally:
        await opened.close()


async def evaluate(opened, expression):
    async with opened.guarded():
        answer = await opened.cdp.send("Runtime.evaluate", {"expression": expression, "awaitPromise": True})
    return answer["result"]["value"]


def gone(processes):
    return asyncio.to_thread(wait_until_gone, processes)


def script(folder, text):
    (program := folder / "browser").write_text(f"#!/bin/sh\n{text}\n")
    program.chmod(0o755)
    return str(program)


@pytest.fixture
def visitor():
    return Visitor(Quotas(Settings(visitor_browsers=1)), "a visitor")


@pytest.fixture
def listeners():
    """TCP and UDP, on one loopback port."""
    with socket.create_server(("127.0.0.1", 0)) as stream, socket.socket(type=socket.SOCK_DGRAM) as datagrams:
        datagrams.bind(stream.getsockname())
        yield stream, datagrams


@pytest.mark.parametrize("program", ["chromium-headless-shell", "chromium"])
async def test_a_page_reaches_no_network(program, listeners, missing):
    if problem := chromium_problem(Settings(chromium=program)):
        missing(problem)
    async with one_page(chromium=program) as opened, opened.guarded():
        assert await opened.page.evaluate(EVERY_WAY_OUT, listeners[0].getsockname()[1]) == 0
        assert await opened.page.title() == "Home"
    assert select(listeners, [], [], 0)[0] == []


async def test_the_process_itself_has_no_network_even_for_a_context_without_routes(listeners):
    async with one_page() as opened:
        bare = await opened.page.context.browser.new_page()
        with pytest.raises(Exception, match="ERR_NAME_NOT_RESOLVED"):
            await bare.goto(f"http://127.0.0.1:{listeners[0].getsockname()[1]}/")
    assert select(listeners, [], [], 0)[0] == []


async def test_the_arcades_switches_leave_playwrights_in_force():
    async with one_page():
        command = " ".join(browsers()[0].cmdline())
    (disabled,) = re.findall(r"--disable-features=(\S+)", command)
    assert {"MediaRouter", "WebUIOmniboxPopup"} <= set(disabled.split(","))


async def test_no_process_gets_a_key_or_the_databases_url(monkeypatch):
    for name in ("ANTHROPIC_API_KEY", "ARCADE_DATABASE_URL", "PGPASSWORD"):
        monkeypatch.setenv(name, CANARY_KEY)
    async with one_page():
        environments = [one.environ() for one in drivers() + browsers()]
    assert len(environments) >= 2
    assert all("PATH" in one and CANARY_KEY not in one.values() for one in environments)


async def test_the_process_lasts_from_the_first_page_to_the_last_and_counts_once(visitor):
    chromium = Chromium(Settings(), visitor)
    assert not browsers()
    first, second = await asyncio.gather(new_page(chromium), new_page(chromium))
    assert (len(browsers()), visitor.quotas.used("browsers")) == (1, 1)
    with pytest.raises(OverLimit, match="ARCADE_VISITOR_BROWSERS"):
        await new_page(Chromium(Settings(), visitor))

    await evaluate(first, "localStorage.mark = 'set'")
    await first.close()
    await first.close()
    assert await evaluate(second, "localStorage.length") == 0
    started, folder = browser_processes(), profile_folder(*drivers())
    assert list(folder.iterdir())
    await second.close()
    await gone(started)
    assert visitor.quotas.used("browsers") == 0
    await asyncio.to_thread(eventually, lambda: not list(folder.iterdir()))

    again = await new_page(chromium)
    assert await evaluate(again, "devicePixelRatio * innerWidth") == 320
    await again.close()


async def test_an_opening_that_is_cancelled_at_any_point_leaves_nothing(visitor):
    async def cancel_later_and_later(chromium):
        seconds = 0.001
        while True:
            try:
                async with asyncio.timeout(seconds):
                    return await chromium.new_page(width=9, height=9, scale=1, serve=serve)
            except TimeoutError:
                seconds *= 1.6

    chromium = Chromium(Settings(), visitor)
    first = await cancel_later_and_later(chromium)
    second = await cancel_later_and_later(chromium)
    await asyncio.to_thread(eventually, lambda: len(first.page.context.browser.contexts) == 2)
    await asyncio.gather(first.close(), second.close())
    assert visitor.quotas.used("browsers") == 0
    await asyncio.to_thread(eventually, lambda: not browsers())


@pytest.mark.parametrize("victims", [renderers, browser_processes, drivers])
async def test_a_crash_ends_a_waiting_command_and_the_next_browser_works(victims, visitor):
    async with one_page(visitor) as opened:
        started, folder = browser_processes(), profile_folder(*drivers())
        waiting = asyncio.create_task(evaluate(opened, "new Promise(() => {})"))
        await evaluate(opened, "1")
        signal_all(victims(), signal.SIGKILL)
        for command in (waiting, evaluate(opened, "1")):
            with pytest.raises(SessionFailed, match=r"^The browser('s page)? crashed\.$"):
                await command
    await gone(started)
    await asyncio.to_thread(eventually, lambda: not list(folder.glob("playwright*")))
    async with one_page(visitor) as opened:
        assert await evaluate(opened, "1") == 1


@pytest.mark.parametrize("victims", [browser_processes, drivers])
async def test_a_stopped_process_counts_as_hung_and_is_killed(victims, visitor, monkeypatch):
    async with one_page(visitor) as opened:
        started = browser_processes() + victims()
        signal_all(victims(), signal.SIGSTOP)
        monkeypatch.setattr(page, "HANG_SECONDS", 0.1)
        if victims is drivers:
            monkeypatch.setattr(driver, "END_SECONDS", 0.1)
        with pytest.raises(SessionFailed, match="did not answer"):
            await evaluate(opened, "1")
    await gone(started)
    monkeypatch.undo()
    async with one_page(visitor) as opened:
        assert await evaluate(opened, "1") == 1


async def test_a_page_that_hangs_is_ended_and_the_others_go_on(monkeypatch):
    chromium = Chromium(Settings(), OPERATOR)
    hung = await new_page(chromium)
    spinning = renderers()
    other = await new_page(chromium)
    with monkeypatch.context() as patch:
        patch.setattr(page, "HANG_SECONDS", 0.2)
        with pytest.raises(SessionFailed, match="did not answer"):
            await evaluate(hung, "for (;;);")
    await hung.close()
    await asyncio.to_thread(eventually, lambda: not all(map(is_running, spinning)))
    assert await evaluate(other, "1") == 1
    await other.close()


async def test_a_driver_ends_once_it_has_been_idle(monkeypatch):
    monkeypatch.setattr(driver, "IDLE_SECONDS", 0)
    async with one_page():
        started = drivers()
    await gone(started)


async def test_a_program_that_is_no_browser_fails_without_showing_its_path(tmp_path, visitor, caplog):
    with pytest.raises(SessionFailed, match="would not start") as failure:
        await new_page(Chromium(Settings(chromium=script(tmp_path, "echo No libnss3. >&2; exit 1")), visitor))
    assert "/" not in str(failure.value)
    assert "No libnss3." in caplog.text
    assert visitor.quotas.used("browsers") == 0


async def test_a_program_that_never_answers_is_killed(tmp_path, monkeypatch):
    async with one_page():
        started = drivers()
    await asyncio.to_thread(eventually, lambda: not browsers())
    deadline = asyncio.timeout(None)
    monkeypatch.setattr(process, "asyncio", SimpleNamespace(**vars(asyncio) | {"timeout": lambda _seconds: deadline}))
    opening = asyncio.create_task(new_page(Chromium(Settings(chromium=script(tmp_path, "exec sleep 600")), OPERATOR)))
    started += await asyncio.to_thread(eventually, browsers)
    deadline.reschedule(0)
    with pytest.raises(SessionFailed, match="would not start"):
        await opening
    await gone(started)


@pytest.mark.parametrize(
    ("complaint", "tries"), [("No usable sandbox!", ["on", "off", "off"]), ("Out of memory.", ["on", "on"])]
)
async def test_the_sandbox_is_left_off_only_where_the_system_refuses_it(
    complaint, tries, chromium, tmp_path, monkeypatch
):
    monkeypatch.setattr("os.geteuid", lambda: 1000)
    program = script(
        tmp_path,
        f"""case "$*" in *--no-sandbox*) echo off >>"$0.log"; exec "{chromium}" "$@";; esac
        echo on >>"$0.log"; echo {complaint} >&2; exit 1""",
    )
    for _ in range(2):
        with suppress(SessionFailed):
            async with one_page(chromium=program):
                pass
    assert (tmp_path / "browser.log").read_text().split() == tries


@pytest.mark.parametrize(
    ("modules", "setting", "says"),
    [
        (("playwright",), None, "To play web tasks, install Chromium or Chrome"),
        (("absent_module",), sys.executable, 'To play web tasks, install the extra "web"'),
        (("absent_module",), None, '".[web]") and Chromium or Chrome'),
        (("playwright",), "/private/place/chrome", "ARCADE_CHROMIUM names no program"),
    ],
)
def test_one_sentence_says_what_to_install(modules, setting, says, tmp_path, monkeypatch):
    monkeypatch.setenv("PATH", str(tmp_path))
    monkeypatch.setattr(installation, "MACOS_PROGRAMS", ())
    monkeypatch.setattr(installation, "EXTRA_MODULES", modules)
    problem = chromium_problem(Settings(chromium=setting))
    assert says in problem
    assert "/" not in problem
    assert ". " not in problem


def test_the_check_loads_no_playwright():
    code = "import sys; from arcade.live.browser.chromium import *; from arcade.settings import Settings\n"
    code += "assert chromium_problem(Settings()) is None and 'playwright' not in sys.modules"
    subprocess.run([sys.executable, "-c", code], check=True)
