"""A model's calls, while they are in flight. The model is a script on loopback."""

import re
import threading
from contextlib import asynccontextmanager
from datetime import UTC, datetime, timedelta
from email.utils import format_datetime

import pytest
from playwright.async_api import expect

from tests.support.provider import CANARY_KEY, CANARY_REASONING, Answer, Call, FakeProvider, Hold, call, in_order
from tests.web.visitor import LAPTOP, PHONE, button, expect_accessible, expect_result, start_model_run

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEVEL = "sokoban/first-push"
MARKUP = '<img src="x" class="injected">'
TEXT = f"{MARKUP} The crate is beside its goal. " + "One push will do. " * 60
CODE = "import heapq\n" + "frontier = []\n" * 40


def tile(page, name):
    return page.locator(".live-calls").get_by_role("listitem", name=name)


async def expect_ticking(timer):
    await expect(timer).to_have_text(re.compile(r"^\d+:\d\d$"))
    await expect(timer).not_to_have_text(await timer.inner_text())


@asynccontextmanager
async def streamed_to(page):
    """The name and the data of each message that the browser gets on a stream."""
    messages = []
    session = await page.context.new_cdp_session(page)
    session.on("Network.eventSourceMessageReceived", lambda one: messages.append((one["eventName"], one["data"])))
    await session.send("Network.enable")
    yield messages
    await session.detach()


async def test_the_lead_is_seen_to_wait_think_and_write_until_its_reply_takes_over(page, service):
    answers, thought, wrote, coded = (threading.Event() for _ in range(4))
    holds = [Hold("thinking", thought), Hold("text", wrote), Hold("arguments", coded)]
    helper = Answer(TEXT, [Call("run_helper", {"code": CODE})], until=answers, hold=holds)
    lead, board = tile(page, "Lead"), page.locator(".main-board .holder")
    await page.set_viewport_size(LAPTOP)
    with FakeProvider(in_order(helper, call("act", moves="r"))) as server:
        async with streamed_to(page) as messages:
            await page.goto(f"/runs/{start_model_run(service, server, LEVEL)['id']}")
            await expect(lead).to_contain_text("Waiting for the")
            place = await board.bounding_box()
            answers.set()
            await expect(lead.locator(".phase")).to_have_text("Thinking")
            await expect_ticking(lead.get_by_role("timer"))
            thought.set()
            await expect(lead.locator(".text")).to_contain_text(f"{MARKUP} The crate")
            wrote.set()
            await expect(lead.locator(".phase")).to_have_text("Writing a helper")
            await expect(lead.locator(".line").last).to_be_in_viewport(ratio=0.9)
            await expect(lead.locator(".code")).to_contain_text("frontier = []")
            assert await board.bounding_box() == place
            await expect(page.locator(".injected, :is([aria-live], [role=status]) .live-calls")).to_have_count(0)

            await page.set_viewport_size(PHONE)
            await expect(lead).to_be_in_viewport(ratio=1)
            await expect(board).to_be_in_viewport(ratio=1)
            await expect_accessible(page)
            place = await board.bounding_box()
            await page.keyboard.press("Home")
            await expect(lead).to_have_count(0)
            assert await board.bounding_box() == place
            await button(page, "Back to live").click()
            await expect(lead).to_contain_text("frontier = []")

            coded.set()
            await expect_result(page, "Solved")
            await expect(lead).to_have_count(0)
    assert {name for name, _ in messages} == {"message", "progress"}
    assert CANARY_REASONING not in repr(messages) + await page.content()

    await page.reload()
    await expect(board).to_be_visible()
    await expect(page.locator(".live-calls")).to_have_count(0)


async def test_each_explorer_has_a_tile_until_the_first_solution_calls_the_others_off(page, service):
    first, second = threading.Event(), threading.Event()
    lead = in_order(call("explore", questions=["Push it?", "Walk about?"]), call("give_up", reason="Seen enough."))
    solution = Call("report", {"summary": "It goes in.", "moves": "r", "solves": True})

    def script(request):
        if "report" not in request.tools:
            return lead(request)
        if "Push it?" in request.text and "Walk about?" not in request.last_text:
            return Answer("Pushing it right. " * 4, [solution], hold=Hold("text", first))
        return Answer(calls=[Call("act", {"moves": "l"})], hold=Hold("thinking", second))

    with FakeProvider(script) as server:
        run = start_model_run(service, server, LEVEL)["id"]
        for address in (f"/runs/{run}/present", f"/runs/{run}"):
            await page.goto(address)
            await expect(page.locator(".live-calls .phase")).to_have_text(["Writing", "Thinking"])
            await expect(tile(page, "Explorer 1")).to_contain_text("Pushing it right.")
            await expect(tile(page, "Explorer 2")).to_be_in_viewport(ratio=1)
        first.set()
        await expect(page.locator(".live-calls .phase")).to_have_text(["Reported back", "Thinking"])
        await expect(tile(page, "Explorer 1")).not_to_contain_text("Pushing")
        await button(page, "Explorer 2").click()
        await expect(page.locator(".live-calls .phase")).to_have_text(["Thinking"])
        second.set()
        await expect(page.locator(".journal")).to_contain_text("Called off")
        await expect(page.locator(".explorer").last).to_contain_text("called off")


async def test_race_lanes_show_their_own_calls_and_only_a_count_where_text_may_hold_reasoning(page, service):
    def script(request):
        if request.provider == "openai":
            return Answer(TEXT, hold=Hold("text"))
        return Answer(f"{CANARY_REASONING * 20}</think>", reasoning=False, hold=Hold("text"))

    with FakeProvider(script) as server:
        entrants = [
            {"agent": agent, "base_url": server.base_url(agent.partition(":")[0])}
            for agent in ("openai:gpt-6.2-sol", "compatible:local")
        ]
        keys = {f"X-Provider-Key-{number}": CANARY_KEY for number in (1, 2)}
        race = service.http.post("/api/races", json={"level": LEVEL, "entrants": entrants}, headers=keys).json()
        await page.goto(f"/races/{race['id']}")
        public, private = tile(page, "Lead").first, tile(page, "Lead").last
        await expect(public).to_contain_text("The crate is beside its goal.")
        await expect(private).to_contain_text(re.compile(r"\d characters so far"))
        assert CANARY_REASONING not in await page.content()
        await expect(private).to_be_in_viewport(ratio=1)
        await page.keyboard.press("Home")
        await expect(page.locator(".live-calls li")).to_have_count(0)
        for run in race["entrants"]:
            service.stop(run)


async def test_with_no_stream_the_time_waited_counts_from_the_prompt_by_the_services_clock(page, service):
    async def ten_minutes_later(route):
        answer = await route.fetch()
        later = format_datetime(datetime.now(UTC) + timedelta(minutes=10, seconds=5), usegmt=True)
        await route.fulfill(response=answer, headers=answer.headers | {"date": later})

    with FakeProvider(in_order(Answer(hold=Hold("thinking")))) as server:
        run = start_model_run(service, server, LEVEL)
        await server.wait_for(requests=1)
        await page.route(re.compile(r"/api/"), ten_minutes_later)
        await page.route("**/events?*", lambda _held: None)
        await page.goto(f"/runs/{run['id']}")
        await expect(tile(page, "Lead").locator(".phase")).to_have_text("Waiting for the model")
        timer = tile(page, "Lead").get_by_role("timer")
        await expect(timer).to_have_text(re.compile(r"^1\d:"))
        await expect_ticking(timer)
        service.stop(run)
