"""Runs in live worlds: web tasks in a real browser, and a small counter for what a task cannot be made to do."""

import asyncio
import re

import pytest
from playwright.async_api import expect

from tests.support.games import cast, play
from tests.support.live import SOLUTION, claim_on_a_tab, counters_as_web_tasks
from tests.support.provider import FakeProvider
from tests.support.scripts import act, explore, report, turn
from tests.support.service import Service
from tests.web.routing import intercept
from tests.web.visitor import (
    PHONE,
    button,
    expect_accessible,
    expect_result,
    finished_run,
    menu,
    run_shown,
    skip_to_result,
    start,
    start_model_run,
    use_tools,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

TASK, LOGIN = "web/click-button@5", "web/login-user@7"
MARKUP = '<img src="x" class="injected">'
SCREENSHOT, CURSOR = "image.shown", ".live-cursor > g"
NOTE_EACH_FRAME = """board => {
    window.seen = [];
    new MutationObserver(() => seen.push({
        picture: board.querySelector("image.shown")?.getAttribute("href").split("/").pop(),
        cursor: board.querySelector(".live-cursor > g").getAttribute("transform"),
        ripples: board.querySelector(".ripple").r.baseVal.value > 0,
    })).observe(board, { subtree: true, attributes: true });
}"""
TO_WINDOW = """(board, point) => {
    const { x, y } = new DOMPoint(...point).matrixTransform(board.getScreenCTM());
    return [x, y];
}"""


def of_type(events, kind, branch="lead"):
    return [event for event in events if (event["type"], event["branch"]) == (kind, branch)]


def buttons_of(service):
    """The right button of TASK and a wrong one, each as its reference and its middle."""
    events = finished_run(service, TASK, "solo")[1]
    right = of_type(events, "moved")[0]["move"].split()[1]
    listed = re.findall(r'(e\d+) button "[^"]*".* @(\d+),(\d+)', of_type(events, "observed")[0]["text"])
    points = {ref: (int(x), int(y)) for ref, x, y in listed}
    return (right, points.pop(right)), points.popitem()


async def expect_shown(board, screenshot, cursor=None):
    await expect(board.locator(SCREENSHOT)).to_have_attribute("href", re.compile(f"/{screenshot}$"))
    if cursor:
        place = re.compile(re.escape("translate({},{}) ".format(*cursor)))
        await expect(board.locator(CURSOR)).to_have_attribute("transform", place)


async def move_to(page, point):
    """In pixels of the screenshot."""
    await page.mouse.move(*await page.locator(".playable").evaluate(TO_WINDOW, list(point)))


async def click_at(page, point):
    await move_to(page, point)
    await page.mouse.down()
    await page.mouse.up()


async def start_game(page, level):
    await page.goto(f"/play?level={level}")
    await button(page, "Start").click()
    await expect(page.locator(f".playable {SCREENSHOT}")).to_be_visible()


async def import_trace(page, game, folder):
    """Return what the page says of it, and open the run."""
    (file := folder / "run.jsonl").write_bytes(game.trace.as_file())
    await page.goto("/runs")
    async with page.expect_file_chooser() as chooser:
        await button(page, "Import a trace").click()
    await (await chooser.value).set_files(file)
    said = await page.locator(".alert", has_text="run.jsonl was imported").text_content()
    await page.get_by_role("link", name="Open the run").click()
    return said


async def test_one_press_on_the_home_page_plays_a_web_task_with_no_word_of_par(page):
    await page.goto("/")
    await button(page, "See it use a web page").click()
    await skip_to_result(page, "Solved")
    await expect(page.locator(".live-verdict")).to_contain_text("✓")
    assert not re.search(r"\bpar\b", await page.locator("main").inner_text(), re.IGNORECASE)
    await page.get_by_role("tab", name="Review").click()
    await expect(page.locator(".report-card .caveat")).to_contain_text("the only grade")
    await expect(page.locator(".graph, .grade, .grade-bar")).to_have_count(0)
    await expect_accessible(page)


async def test_the_cursor_clicks_on_the_old_screenshot_before_the_new_one_appears(page, service):
    run, events = finished_run(service, LOGIN, "solo")
    scene, moved = events[0]["scene"], of_type(events, "moved")[0]
    before, after, target = scene["screenshot"], moved["patch"]["screenshot"], moved["patch"]["cursor"]
    board = page.locator(".main-board .board")
    await page.emulate_media(reduced_motion="no-preference")
    await page.goto(f"/runs/{run}#e1")
    await expect_shown(board, before)
    await expect(page.locator(".live-goal p")).to_have_text(scene["about"]["goal"])
    box = await board.bounding_box()
    assert box["width"] / box["height"] == pytest.approx(scene["width"] / scene["height"], abs=0.01)

    await expect(board.locator(f"image[href$='{after}']")).to_have_attribute("data-state", "load")
    await board.evaluate(NOTE_EACH_FRAME)
    await button(page, "Play").click()
    await page.wait_for_function("after => seen.some(({ picture }) => picture === after)", arg=after)
    seen = await page.evaluate("seen")
    assert all(frame.get("picture") for frame in seen), "The board went blank."
    earlier = seen[: [frame["picture"] for frame in seen].index(after)]
    assert {frame["picture"] for frame in earlier} == {before}
    assert len({frame["cursor"] for frame in earlier}) > 2
    clicked = {frame["cursor"].split()[0] for frame in earlier if frame["ripples"]}
    assert clicked == {"translate({},{})".format(*target)}

    await page.goto(f"/runs/{run}#e{moved['seq']}")
    await expect_shown(board, after, target)
    await expect(page.locator(".live-action")).to_have_text(moved["patch"]["action"]["text"])
    await page.keyboard.press("ArrowLeft")
    await expect_shown(board, before)
    await expect(page.locator(".live-action")).to_be_empty()


async def test_a_screenshot_stays_until_the_next_has_loaded_and_one_that_fails_says_so(page, service, console_errors):
    run, events = finished_run(service, LOGIN, "solo")
    moved, held = of_type(events, "moved")[0], asyncio.Queue()
    await intercept(page, f"**/pictures/{moved['patch']['screenshot']}", held.put)
    await page.goto(f"/runs/{run}#e1", wait_until="commit")
    board = page.locator(".main-board .board")
    await expect_shown(board, events[0]["scene"]["screenshot"])
    await page.evaluate("seq => location.hash = `e${seq}`", moved["seq"])
    await expect_shown(board, events[0]["scene"]["screenshot"], moved["patch"]["cursor"])
    async with page.expect_console_message():
        await (await held.get()).abort()
    await expect(board.locator(".missing")).to_be_visible()
    await expect(board.locator(SCREENSHOT)).to_have_count(0)
    assert "ERR_FAILED" in console_errors.pop()


async def test_explorers_have_their_own_screens_and_a_wrong_answer_is_retried_from_before_it(page, service):
    (right, _), (wrong, _) = buttons_of(service)
    script = cast(
        lead=[turn(explore(2)), turn(act("click e999")), turn(act(f"click {wrong}"))],
        explorer_1=[turn(act(f"click {wrong}")), turn(report("", False))],
        explorer_2=[turn(act(f"hover {right}")), turn(report("", False))],
    )
    with FakeProvider(script) as server:
        run = start_model_run(service, server, TASK, mode="explorers")["id"]
        events = service.events(run)
    asked = []
    await intercept(page, "**/{outlook,par}?*", lambda route: asked.append(route.request.url))
    await page.goto(f"/runs/{run}")
    await skip_to_result(page, "Failed")
    for number in (1, 2):
        scene = events[0]["scene"] | of_type(events, "moved", f"explorer-{number}")[0]["patch"]
        await expect_shown(page.locator(f".explorer.who-{number}"), scene["screenshot"], scene["cursor"])
    await expect(page.locator(".live-verdict")).to_contain_text("✗")
    await expect(page.locator(".entry.rejected")).to_contain_text("click e999")
    await expect(button(page, "Retry from here")).to_be_disabled()
    await expect(page.locator(".entry.moved.who-0 .grade")).to_have_accessible_name("fatal")
    seen = page.locator(".entry.observed.who-0").first
    await seen.get_by_text("Observation").click()
    await expect(seen.locator("pre")).to_contain_text(f"{right} button")
    await expect(seen.locator("img")).to_have_js_property("naturalWidth", events[0]["scene"]["width"])
    await expect(page.locator(".continue")).to_have_count(0)
    await expect_accessible(page)

    await button(page, "Retry from before the wrong answer").click()
    await expect(page.locator(".heading")).to_contain_text("Forked from event")
    await skip_to_result(page, "Solved")
    assert asked == []


async def test_a_person_clicks_types_drags_and_scrolls_on_the_screenshot_or_writes_an_action(page, service):
    await start_game(page, LOGIN)
    name, password = re.findall('"([^"]+)"', await page.locator(".live-goal p").text_content())
    await page.get_by_text("Read the screen as text").click()
    tree = page.get_by_role("group", name="The screen as text")
    await expect(tree).to_contain_text("textbox")
    (_, *first), (second, *_) = re.findall(r"(e\d+) textbox.* @(\d+),(\d+)", await tree.text_content())
    count = page.locator(".move-count")

    await click_at(page, map(int, first))
    await page.keyboard.insert_text(f"{name}x")
    await expect(count).to_have_text("2 moves")
    await page.keyboard.press("Backspace")
    await expect(tree).to_contain_text(f'textbox = "{name}"')
    await move_to(page, (400, 600))
    await page.mouse.down()
    await move_to(page, (440, 560))
    await page.mouse.up()
    await expect(count).to_have_text("4 moves")
    async with page.expect_request("**/tools/act") as scrolled:
        await page.mouse.wheel(0, 120)
    assert re.fullmatch(r"scroll 440,560 down \d+", (await scrolled.value).post_data_json["moves"])
    await expect_accessible(page)

    for key in ("ArrowLeft", "Shift+ArrowDown", "Enter"):
        await page.locator(".playable").press(key)
    action = page.get_by_label("Or write an action")
    await action.fill("click e999")
    await action.press("Enter")
    await expect(page.locator(".caption")).to_contain_text("e999")
    login = re.search(r"(e\d+) button", await tree.text_content())[1]
    await action.fill(f'type {second} "{password}"; click {login}')
    await button(page, "Do it").click()
    await expect(page.locator(".outcome")).to_have_text("Solved")
    moves = [event["move"] for event in of_type(service.events(run_shown(page)), "moved")]
    assert moves[:4] == ["click {},{}".format(*first), f'type "{name}x"', "press Backspace", "drag 400,600 440,560"]
    assert moves[-3] == "click 200,323"
    await expect(page.locator(".standings")).to_contain_text("Next level")
    assert not re.search(r"\bpar\b", await page.locator("main").inner_text(), re.IGNORECASE)


async def test_a_person_tabs_copies_hovers_and_waits(page, service):
    await start_game(page, LOGIN)
    await page.get_by_label("Hover, without clicking").check()
    await click_at(page, (200, 260))
    await page.get_by_label("Hover, without clicking").uncheck()
    await button(page, "Wait 0.2 s").click()
    await click_at(page, (200, 260))
    await page.keyboard.insert_text("ada")
    keys = ["Control+a", "Control+c", "Tab", "Control+v"]
    for key in (*keys, "Escape", "Tab"):
        await page.keyboard.press(key)
    await expect(page.get_by_label("Or write an action")).to_be_focused()
    await expect(page.locator(".move-count")).to_have_text("8 moves")

    await page.get_by_text("Read the screen as text").click()
    await expect(page.get_by_role("group", name="The screen as text")).to_contain_text('textbox = "•••"')
    await expect(page.locator(".live-action")).to_contain_text("Pressed Control+v")


async def test_a_wrong_answer_ends_a_persons_game_and_they_can_try_again(page, service):
    (_, right), (_, wrong) = buttons_of(service)
    await page.set_viewport_size(PHONE)
    await start_game(page, TASK)
    await click_at(page, wrong)
    await expect(page.locator(".outcome")).to_have_text("Failed")
    await expect(button(page, "Try again")).to_be_visible()
    await expect(page.get_by_text(re.compile("Continue from here|Hand to an agent"))).to_have_count(0)
    await expect_accessible(page)
    await button(page, "Try again").click()
    await expect(page.locator(f".playable {SCREENSHOT}")).to_be_visible()
    await click_at(page, right)
    await expect(page.locator(".outcome")).to_have_text("Solved")


async def test_a_stopped_run_is_taken_over_on_a_rebuilt_screen(page, service):
    (right, point), _ = buttons_of(service)
    run = service.start_run(TASK, agent="external")
    use_tools(service, run, ("act", {"moves": f"hover {right}"}))
    service.stop(run)
    await page.goto(f"/runs/{run['id']}")
    await skip_to_result(page, "Stopped")
    await expect(button(page, "Continue")).to_be_visible()
    await page.get_by_role("link", name="Take over from here").click()
    await button(page, "Take over").click()
    await expect(page.locator(".game")).to_contain_text("after 1 inherited")
    await click_at(page, point)
    await expect(page.locator(".outcome")).to_have_text("Solved")


async def test_the_gallery_filters_tasks_and_the_picker_starts_one_with_a_seed(page, service):
    await page.goto("/")
    await expect(page.get_by_role("radio", name="Your own tab")).to_have_count(0)
    await page.get_by_role("radio", name="Web tasks").check()
    await expect(page.locator(".level")).to_have_count(10)
    await expect(page.locator(".gallery")).to_contain_text("arcade extension")
    await page.get_by_label("Filter the levels").fill("web/login-user")
    await expect(page.locator(".level .live-cover").first).to_be_visible()
    await expect_accessible(page)
    await page.locator(".level h3 button").first.click()
    await expect(menu(page, "Level").locator("optgroup[label='Your own tab']")).to_have_count(0)
    await menu(page, "Level").select_option("web/click-button")
    await page.get_by_label("Seed, to repeat").fill("5")
    await page.get_by_role("radio", name="Tree").check()
    await page.get_by_role("radio", name="Solo").check()
    await page.reload()
    await expect(page.get_by_label("Level id", exact=True)).to_have_value(TASK)
    started = service.events(await start(page))[0]
    assert (started["level"]["id"], started["observation"]) == (TASK, "text")
    await expect(page.locator(".heading")).to_contain_text("Sees the tree")


async def test_without_chromium_tasks_are_listed_and_one_sentence_replaces_each_start_button(page, tmp_path):
    with Service(tmp_path, "off", ARCADE_CHROMIUM=str(tmp_path / "none")) as bare:
        for path, name in (("/", "Start the run"), ("/race", "Start the race"), ("/play", "Start")):
            await page.goto(f"{bare.url}{path}?level={TASK}")
            await expect(page.get_by_text("ARCADE_CHROMIUM names no program")).to_be_visible()
            await expect(page.locator(".live-cover")).to_be_visible()
            await expect(button(page, name)).to_have_count(0)
            await expect(page.get_by_text("See it use a web page")).to_have_count(0)
        assert bare.http.get("/api/par", params={"level": TASK}).json()["status"] == "unknown"
        await page.goto("about:blank")


async def test_a_race_and_a_presentation_show_the_screen_and_ask_no_question(page, service):
    entrants = [{"agent": "planner", "mode": mode} for mode in ("solo", "explorers")]
    race = service.http.post("/api/races", json={"level": "web/click-button", "entrants": entrants}).json()
    first, _ = (service.events(run["id"]) for run in race["entrants"])
    await page.goto(f"/races/{race['id']}")
    await button(page, "Skip to the end").click()
    await expect(page.locator(".lane .result h2")).to_have_text(["Solved"] * 2)
    await expect(page.locator(".lane .live-goal p")).to_have_text([first[0]["scene"]["about"]["goal"]] * 2)
    await expect(page.locator(f".lane .main-board {SCREENSHOT}")).to_have_count(2)
    await expect_accessible(page)

    await page.goto(f"/runs/{race['entrants'][0]['id']}/present")
    await button(page, "Skip to the end").click()
    await expect(page.locator(".narration")).to_have_text("The planner solved the task in 1 move.")
    await expect(page.get_by_text(re.compile("Ask the class|Ask at key moments"))).to_have_count(0)


async def test_the_sweep_form_offers_the_suite_of_web_tasks_within_its_limit(page):
    await page.goto("/sweep")
    await page.get_by_role("link", name="Use the suite of web tasks").click()
    await expect(page.get_by_label("Name", exact=True)).to_have_value("web")
    await expect(page.locator(".total")).to_contain_text("60 runs")
    await expect(button(page, "Start the sweep")).to_be_enabled()
    await expect(menu(page, "Add levels").locator("option[value=tab]")).to_have_count(0)


async def test_an_exported_replay_carries_every_screenshot(page, service, tmp_path):
    run, events = finished_run(service, LOGIN, "solo")
    (file := tmp_path / "replay.html").write_bytes(service.http.get(f"/api/runs/{run}/export?format=html").content)
    shown = set()
    for event in (events[0], *(one for one in of_type(events, "moved") if "screenshot" in one["patch"])):
        await page.goto("about:blank")
        await page.goto(f"{file.as_uri()}#e{event['seq']}")
        shown.add(await page.locator(f".main-board {SCREENSHOT}").get_attribute("href"))
    assert len(shown) > 2
    assert all(address.startswith("data:image/") for address in shown)


async def test_a_claim_never_looks_like_a_solve_and_a_tab_cannot_be_forked(page, tmp_path):
    said = await import_trace(page, await claim_on_a_tab(tmp_path, MARKUP), tmp_path)
    assert "nothing has checked that the goal was met" in said
    await button(page, "Skip to the end").click()
    await expect_result(page, "Unchecked claim")
    await expect(page.locator(".result")).to_contain_text(MARKUP)
    await expect(page.locator(".good, .solved, .injected, .continue")).to_have_count(0)
    await expect(page.get_by_text(re.compile("Retry from|Take over"))).to_have_count(0)
    await expect_accessible(page)
    await page.get_by_role("link", name="Full trace").click()
    await expect(page.locator(".caveat")).to_contain_text("nothing has checked that the goal was met")


async def test_a_copy_that_differs_is_marked_on_its_card_and_in_the_journal(page, tmp_path):
    script = cast(lead=[turn(explore(1)), turn(act(SOLUTION))], explorer_1=[turn(act("click e1"), report("", False))])
    with counters_as_web_tasks() as world:
        world.later_copies = "text"
        game = await play(tmp_path, TASK, script, mode="explorers")
    await import_trace(page, game, tmp_path)
    await skip_to_result(page, "Solved")
    await expect(page.locator(".explorer").get_by_text("The rebuilt copy differs")).to_be_visible()
    await page.get_by_label("Problems only").check()
    await expect(page.locator(".entry.differs.who-1")).to_contain_text("its content is not the same")
