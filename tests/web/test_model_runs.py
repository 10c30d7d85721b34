"""The page as someone with a key meets it. The model is a script on loopback."""

import re
import threading

import pytest
from playwright.async_api import expect

from arcade.journal.values import Usage
from tests.support.provider import CANARY_KEY, UNKNOWN_MODEL, Answer, Call, FakeProvider, HttpFault, call, in_order
from tests.web.visitor import (
    button,
    enter_key,
    expect_accessible,
    expect_result,
    journal_seqs,
    menu,
    skip_to_result,
    start,
    start_model_run,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

LEVEL = "sokoban/first-push"
"""One push to the right solves it."""
USAGE = Usage(input=1_000, output=200, cache_read=3_000, cache_write=400)
MARKUP = '<img src="x" class="injected"><script>document.title = "injected"</script>'


def act(moves, **options):
    return Answer(calls=[Call("act", {"moves": moves})], usage=USAGE, **options)


async def test_a_key_starts_a_run_whose_cost_counts_up_and_survives_a_reload(page, service):
    go_on = threading.Event()
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    with FakeProvider(in_order(act("l"), act("r", until=go_on))) as server:
        await enter_key(page, server)
        await expect(page.locator(".bound")).to_contain_text("A run spends at most $1.00")
        await menu(page, "Effort").select_option("medium")
        await page.get_by_label("Dollars", exact=True).fill("0.75")
        await expect_accessible(page)
        run = await start(page, LEVEL)
        await expect(page.locator(".now")).to_contain_text("Waiting for the model, turn 2")
        await expect(page.locator(".journal")).to_contain_text("Move refused")
        await expect(page.locator(".meter")).to_contain_text("reserved")
        first_reading = await page.locator(".reading").inner_text()
        await expect_accessible(page)

        before = await journal_seqs(page)
        await page.reload()
        await expect(page.locator(".now")).to_contain_text("Waiting for the model, turn 2")
        assert await journal_seqs(page) == before
        go_on.set()
        await skip_to_result(page, "Solved")

    assert [request.effort for request in server.requests] == ["medium", "medium"]
    seqs = await journal_seqs(page)
    assert seqs == sorted(set(seqs))
    cost = service.events(run)[-1]["cost_usd"]
    assert first_reading == f"${cost / 2:.4f} of $0.75"
    await expect(page.locator(".reading")).to_have_text(f"${cost:.4f} of $0.75")
    await page.locator(".meter").click()
    total = page.get_by_role("row", name="Whole run").get_by_role("cell")
    await expect(total).to_contain_text(["2,000", "6,000", "800", "400", f"${cost:.4f}"])

    assert CANARY_KEY in await page.evaluate("JSON.stringify(sessionStorage)")
    lasting = await page.evaluate("JSON.stringify([localStorage, document.cookie, history.state])")
    assert CANARY_KEY not in lasting + await page.content() + " ".join(urls)
    assert all(url.startswith((service.url, "data:")) for url in urls)

    await page.keyboard.press("Escape")
    await page.get_by_role("link", name="Full trace").click()
    await page.get_by_text("Cost of each call").click()
    await expect(page.get_by_role("row", name="Call 2")).to_contain_text(f"${cost / 2:.4f}")


async def test_an_assumed_price_is_said_before_the_start_and_its_costs_are_upper_bounds(page, service):
    with FakeProvider(in_order(act("r"))) as server:
        await enter_key(page, server)
        await menu(page, "Model").select_option(UNKNOWN_MODEL)
        await expect(page.locator(".bound")).to_contain_text(re.compile(r"at most \$1.00.*assumed to cost at most \$"))
        await expect(page.get_by_label("Minutes")).to_have_value("180")
        await page.get_by_label("Minutes").fill("90")
        await page.get_by_label("Lead\u2019s reply").fill("7000")
        await page.get_by_label("Explorer\u2019s reply").fill("5000")
        run = await start(page, LEVEL)
        await skip_to_result(page, "Solved")
    started, *_, finished = service.events(run)
    assert (server.requests[0].max_tokens, started["limits"]["max_explorer_reply_tokens"]) == (7000, 5000)
    cost = f"at most ${finished['cost_usd']:.4f}".removesuffix("00")
    await expect(page.locator(".reading")).to_have_text(f"{cost} of $1.00")
    await expect(page.locator(".journal")).to_contain_text(cost)
    await page.get_by_role("tab", name="Review").click()
    for part in (".figures", ".cost-row"):
        await expect(page.locator(part)).to_contain_text(cost)
    await page.locator(".meter").click()
    await expect(page.locator(".breakdown")).to_contain_text("or 1 h 30 min.")
    await page.goto("/runs")
    await expect(page.locator(".history li").first).to_contain_text(cost)


async def test_a_local_server_with_no_key_says_that_it_is_free(page):
    with FakeProvider(in_order(act("r")), key=None) as server:
        await enter_key(page, server, "compatible", key="")
        await expect(page.get_by_role("dialog").locator(".bound")).to_have_text("A local server with no key is free.")
        await start(page, LEVEL)
        await skip_to_result(page, "Solved")
    await expect(page.locator(".reading")).to_have_text("Free on a local server")
    await expect(page.locator("main")).not_to_contain_text(re.compile(r"\$|cost unknown", re.IGNORECASE))


async def test_a_compatible_model_that_lists_no_efforts_is_sent_none(page):
    bare_list = HttpFault(200, {"data": [{"id": "local"}]})
    with FakeProvider(in_order(act("r")), key=None, lookups=lambda _: bare_list) as server:
        await enter_key(page, server, "compatible", key="")
        await start(page, LEVEL)
        await skip_to_result(page, "Solved")
    assert server.requests[0].effort is None


async def test_cut_offs_are_counted_apart_from_bad_calls_and_a_refusal_gives_its_reason(page, service):
    def explain(body):
        body["stop_details"] = {"type": "refusal", "category": "cyber", "explanation": "It could do harm."}

    script = in_order(Answer(thinking=10**6), call("jump"), call("jump"), Answer(stop="refusal", reshape=explain))
    with FakeProvider(script) as server:
        run = start_model_run(service, server, LEVEL, limits={"max_reply_tokens": 1000})["id"]
        service.events(run)
    await page.goto(f"/runs/{run}")
    await button(page, "Skip to the end").click()
    await expect(page.locator(".meter")).to_contain_text("1 cut-off · 2 bad calls")
    await expect(page.locator(".entry.notice b")).to_contain_text(
        ["Cut off at the reply limit", "Bad call", "Bad call"]
    )
    await expect(page.locator(".journal")).to_contain_text("Category: cyberExplanation: It could do harm")
    for kind, matches in {"Cut-offs": 1, "Bad calls": 2}.items():
        await menu(page, "Kind of event").select_option(kind)
        await expect(page.locator(".entry")).to_have_count(matches)
    await page.get_by_role("tab", name="Review").click()
    await expect(page.locator(".figures")).to_contain_text(re.compile("Cut-offs1.*Bad calls2"))


async def test_a_typed_model_runs_at_the_visitors_own_price_with_no_key(page):
    with FakeProvider(in_order(act("r")), key=None) as server:
        await enter_key(page, server, "compatible", key="")
        await menu(page, "Model").select_option(label="Another model id…")
        await page.get_by_role("dialog").get_by_label("Model id", exact=True).fill("local")
        for part, dollars in {"Input": "10", "Output": "50", "Cache read": "10"}.items():
            await page.get_by_label(part, exact=True).fill(dollars)
        await expect(page.locator(".bound")).to_contain_text("A run spends at most $1.00")
        await start(page, LEVEL)
        await skip_to_result(page, "Solved")
    await expect(page.locator(".reading")).to_have_text("$0.0540 of $1.00")
    await page.goto("/runs")
    await expect(page.locator(".history li").first).to_contain_text("local · Compatible at 127.0.0.1:")


async def test_a_bad_key_is_explained_and_not_kept(page, console_errors):
    with FakeProvider() as server:
        await enter_key(page, server, key="sk-ant-wrong")
        await expect(page.get_by_role("dialog").get_by_role("alert")).to_contain_text("key")
    assert len(server.rejections) == 1
    assert "sk-ant-wrong" not in await page.evaluate("JSON.stringify([sessionStorage, localStorage])")
    assert "Failed to load resource" in console_errors.pop()


async def test_a_keys_prefix_picks_its_provider_until_the_visitor_does(page):
    await page.goto("/")
    await button(page, "Use your own model").click()
    for key, provider in (("sk-proj-1", "OpenAI"), ("sk-or-1", "Compatible"), ("sk-ant-1", "Anthropic")):
        await page.get_by_label("API key").fill(key)
        await expect(page.get_by_role("radio", name=provider)).to_be_checked()
    await expect(page.get_by_label("Base URL")).to_be_empty()
    await page.get_by_role("radio", name="Compatible").check()
    await page.get_by_label("API key").fill("sk-of-another-service")
    await expect(page.get_by_role("radio", name="Compatible")).to_be_checked()


async def test_an_address_guessed_from_one_key_is_not_kept_for_another_provider(page):
    await page.goto("/")
    await button(page, "Use your own model").click()
    address = page.get_by_label("Base URL")
    await page.get_by_label("API key").fill("sk-or-1")
    await expect(address).not_to_be_empty()
    await page.get_by_role("radio", name="Anthropic").check()
    await expect(address).to_be_empty()
    await address.fill("http://127.0.0.1:1")
    await page.get_by_role("radio", name="OpenAI").check()
    await expect(address).to_have_value("http://127.0.0.1:1")


async def test_the_picker_warns_of_a_blind_model_and_forgets_a_key(page):
    with FakeProvider() as server:
        await enter_key(page, server)
        await menu(page, "Model").select_option("text-only")
    warning = page.get_by_text("This model reads only text")
    await expect(warning).to_have_count(0)
    await page.get_by_role("radio", name="Both").check()
    await expect(warning).to_be_visible()
    await page.get_by_role("radio", name="Text", exact=True).check()
    await expect(warning).to_have_count(0)
    await menu(page, "Level").select_option("jigsaw/cat-in-quarters")
    await expect(warning).to_be_visible()

    await button(page, "Forget this key").click()
    await expect(page.get_by_role("radio", name="Planner")).to_be_checked()
    assert CANARY_KEY not in await page.evaluate("JSON.stringify(sessionStorage)")


@pytest.mark.parametrize("reopened", [False, True])
async def test_stop_ends_a_run_and_shows_its_open_call_as_an_estimate(page, reopened):
    with FakeProvider(in_order(act("r", until=threading.Event()))) as server:
        await enter_key(page, server, "openai")
        await start(page, LEVEL)
        await server.wait_for(requests=1)
        if reopened:
            # A tab that is opened again has lost its session's storage, and the key with it.
            await page.evaluate("sessionStorage.clear()")
            await page.reload()
        await button(page, "Pause").click()
        await button(page, "Stop").click()
        await expect_result(page, "Stopped")
        await server.wait_for(abandoned=1)
    await expect(page.locator(".meter")).to_contain_text("estimated")
    await expect(button(page, "Stop")).to_be_disabled()


async def test_markup_from_a_model_stays_text_and_a_false_claim_is_marked(page):
    lead = in_order(
        Answer(MARKUP, calls=[Call("publish", {"observation": MARKUP, "plan": MARKUP})]),
        call("explore", questions=[MARKUP]),
        call("give_up", reason=MARKUP),
    )
    explorer = in_order(
        call("run_helper", code=f"print({MARKUP!r})"),
        call("act", moves=MARKUP),
        call("report", summary=MARKUP, moves="l", solves=True),
    )
    with FakeProvider(lambda request: (explorer if "report" in request.tools else lead)(request)) as server:
        await enter_key(page, server)
        run = await start(page, LEVEL)
        await skip_to_result(page, "Gave up")
    await expect(page.locator(".explorer dd")).to_have_text(["solves it", "✗ refused after 0 moves"])
    await expect(page.locator(".explorer")).to_contain_text("Not adopted")

    async def expect_only_text(item):
        await page.wait_for_selector(item)
        await page.locator("details").evaluate_all("folds => folds.forEach(fold => { fold.open = true; })")
        await expect(page.locator("details:not(:has(> div))")).to_have_count(0)
        assert await page.locator(item, has_text=MARKUP).count() >= 6
        await expect(page.locator(".injected, main script")).to_have_count(0)

    await expect_only_text(".entry")
    await page.goto(f"/runs/{run}/trace")
    await expect_only_text(".row")
