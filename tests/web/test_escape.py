"""Escape rooms in the page: played by hand, watched, reviewed and exported."""

import json
import re
import sqlite3
from contextlib import closing
from typing import get_args

import pytest
from playwright.async_api import expect

from puzzles.families.escape.notation import QUESTIONS, read_action
from puzzles.families.escape.parser import PROOF
from puzzles.families.escape.scenario import Art, RoomArt
from puzzles.families.escape.solver import EscapeSolver
from puzzles.registry import FAMILIES
from tests.support.provider import Answer, Call, FakeProvider, in_order
from tests.web.visitor import (
    button,
    enter_key,
    expect_accessible,
    expect_result,
    finished_run,
    menu,
    open_finished_run,
    skip_to_result,
    start,
)

pytestmark = pytest.mark.asyncio(loop_scope="session")

ESCAPE = FAMILIES["escape"]
LEVELS = {level.id: level for level in ESCAPE.levels()}
TUTORIAL, MYSTERY = "escape/the-spare-key", "escape/the-lantern-house"
PHONE = {"width": 390, "height": 844}
MARKUP = '<img src="x" class="injected">'
OWN = {
    "title": f"Attic {MARKUP}",
    "intro": f"Intro {MARKUP}",
    "start": "attic",
    "rooms": {"attic": {"name": f"Room {MARKUP}", "text": MARKUP}},
    "exits": {"door": {"name": f"Door {MARKUP}", "in": "attic", "text": MARKUP}},
    "objects": {
        art: {"name": art, "in": "attic", "art": art, "text": "Dusty."}
        for art in ("bed", "clock", "rug", "plant", "mirror", "chair")
    },
    "containers": {"constructor": {"name": f"Trunk {MARKUP}", "in": "attic", "text": MARKUP}},
    "items": {"key": {"name": f"Key {MARKUP}", "in": "constructor", "text": MARKUP, "reveals": ["tag"]}},
    "locks": {"latch": {"on": "door", "key": "key", "hint": MARKUP}},
    "clues": {"tag": {"name": f"Tag {MARKUP}", "text": f"It says {MARKUP}"}},
    "objectives": {"leave": {"text": f"Leave {MARKUP}"}},
}


async def step_inside(page, level):
    await page.goto(f"/play?level={level}")
    await button(page, "Step inside").click()
    await expect(page.locator(".move-count")).to_have_text("0 moves")
    return page.url.rpartition("/")[2]


def solution(service, level, run):
    """From the seed in this test's own database. No route gives it while the run is in play."""
    with closing(sqlite3.connect(service.data / "arcade.db")) as database:
        (seed,) = database.execute("select seed from runs where id = ?", (run,)).fetchone()
    world = ESCAPE.build(LEVELS[level], seed)
    return list(EscapeSolver(world, "moves").solve(world.start, PROOF).moves)


def thing(page, name):
    return page.locator(f'.hud [data-thing="{name}"]')


async def submit_theory(page, answers, cited):
    await button(page, "Put forward a theory").click()
    for question, answer in zip(QUESTIONS, answers, strict=True):
        await page.locator(f'dialog [name="{question}"][value="{answer}"]').check()
    for clue in cited:
        await page.locator(f'.citing [value="{clue}"]').check()
    await button(page, "Submit the theory").click()


async def attempt(page, move, final_exit):
    """Click a thing in the picture or the inventory, and then its action."""
    action = read_action(move)
    if action.verb == "theory":
        return await submit_theory(page, action.answers, action.cited)
    subject = thing(
        page, {"use": action.second, "enter": action.second, "escape": final_exit}.get(action.verb, action.first)
    )
    if await subject.get_attribute("aria-pressed") != "true":
        await subject.click()
    if action.verb == "enter":
        await page.get_by_role("textbox", name="Code").fill(action.first)
        return await button(page, "Enter").click()
    return await page.locator(f'.action-panel [data-move="{move}"]').click()


async def play(page, moves, before=0, final_exit="door"):
    for number, move in enumerate(moves, before + 1):
        await attempt(page, move, final_exit)
        await expect(page.locator(".move-count")).to_have_text(re.compile(f"^{number} move"))


async def upload(page, scenario):
    await page.goto("/")
    await page.get_by_role("radio", name="Your own").check()
    file = {"name": "attic.json", "mimeType": "application/json", "buffer": json.dumps(scenario).encode()}
    await page.locator(".upload-form input[type=file]").set_input_files(file)


async def test_a_person_solves_the_mystery_by_clicking(page, service):
    run = await step_inside(page, MYSTERY)
    moves = solution(service, MYSTERY, run)
    at = next(index for index, move in enumerate(moves) if move.startswith("theory"))
    await expect(page.locator(".floor-plan")).to_have_accessible_name("Map. Seen: The hall. Not yet entered: 3.")
    await play(page, moves[:at])
    await expect(page.locator(".floor-plan")).to_have_accessible_name(re.compile("Not yet entered: 0"))
    await expect(page.locator(".notebook .clues")).to_contain_text("The stopped clock")
    await expect(page.locator(".objectives .met")).to_have_count(2)
    await expect_accessible(page)

    truth = read_action(moves[at])
    innocent = "wren" if truth.answers[0] != "wren" else "quill"
    await submit_theory(page, (innocent, *truth.answers[1:]), truth.cited)
    await expect(page.locator(".caption")).to_contain_text("That theory does not hold")
    await button(page, "Put forward a theory").click()
    await page.reload()
    await expect(page.locator(".citing :checked")).to_have_count(len(truth.cited))
    await expect(page.locator(f'dialog [name="{QUESTIONS[0]}"][value="{innocent}"]')).to_be_checked()
    await expect_accessible(page)
    await button(page, "Close").last.click()

    await play(page, moves[at:], at, "jetty-gate")
    await expect(page.locator(".outcome")).to_have_text("Solved")
    assert [event["move"] for event in service.events(run) if event["type"] == "moved"] == moves

    await page.get_by_role("link", name="Review my game").click()
    await page.get_by_role("tab", name="Review").click()
    card = page.locator(".report-card")
    await expect(card).to_contain_text("Wrong attempts1")
    await expect(card.locator(".discoveries h3")).to_have_text(["rooms5 of 5", "clues15 of 15", "red herrings0 of 3"])
    await expect(card).to_contain_text("Missed: The glove")
    await expect_accessible(page)


@pytest.mark.parametrize("level", [level for level in LEVELS if level != MYSTERY])
async def test_each_room_can_be_finished_on_a_phone(page, service, level):
    await page.set_viewport_size(PHONE)
    run = await step_inside(page, level)
    exits = ESCAPE.build(LEVELS[level], "").index.scenario.exits
    await play(page, solution(service, level, run), final_exit=next(name for name in exits if not exits[name].to))
    await expect(page.locator(".outcome")).to_have_text("Solved")


async def test_the_keyboard_chooses_a_thing_and_undo_hides_what_was_found(page):
    await page.set_viewport_size(PHONE)
    await step_inside(page, TUTORIAL)
    await page.locator(".board").get_by_role("button", name="Doormat").focus()
    for key in ("Enter", "Tab", "Tab", "Tab", "Enter"):
        await page.keyboard.press(key)
    await expect(page.locator(".last-action")).to_contain_text("Found: Brass key")
    await expect(page.get_by_role("button", name="Search")).to_be_focused()
    await expect_accessible(page)
    await page.keyboard.press("Backspace")
    await expect(page.locator(".move-count")).to_have_text("0 moves")
    await expect(page.get_by_role("button", name="Brass key")).to_have_count(0)


async def test_a_typed_code_is_one_action_and_its_refusal_is_shown(page, service):
    run = await step_inside(page, "escape/sticky-fingers")
    await page.locator(".board").get_by_role("button", name="Shop door, locked by a code").click()
    await page.get_by_role("textbox", name="Code").fill("1; look")
    await page.keyboard.press("Enter")
    await expect(page.locator(".caption")).to_have_text(
        "Needs a code: you have not found all that gives the code of Shop door, and no guess opens it."
    )
    await button(page, "Give up and compare").click()
    (tried,) = [event for event in service.events(run) if event["type"] in ("moved", "rejected")]
    assert tried["move"].startswith("enter 1look on ")


async def test_an_upload_with_no_places_plays_and_its_markup_stays_text(page):
    await upload(page, OWN)
    await button(page, OWN["title"]).click()
    await page.get_by_role("link", name="Play it yourself").click()
    await button(page, "Step inside").click()
    await expect(page.locator(".board .thing")).to_have_count(8)
    for name in (*OWN["objects"], "door"):
        await thing(page, name).click()
        await expect(thing(page, name)).to_have_attribute("aria-pressed", "true")
    await play(page, ["open constructor"])
    await page.get_by_role("group", name="Inside").get_by_role("button", name=f"Take Key {MARKUP}").click()
    await expect(page.locator(".move-count")).to_have_text("2 moves")
    await play(page, ["inspect key"], 2)
    await expect(page.locator(".last-action")).to_contain_text(f"It says {MARKUP}")
    await expect(page.locator(".notebook")).to_contain_text(f"Tag {MARKUP}")
    await expect(page.locator(".injected")).to_have_count(0)
    await play(page, ["unlock door with key", "escape"], 3)
    await page.get_by_role("link", name="Review my game").click()
    await skip_to_result(page, "Solved")
    await expect(page.locator(".journal")).to_contain_text(f"Found: Key {MARKUP}")
    await expect(page.locator(".injected")).to_have_count(0)


async def test_a_faulty_scenario_is_refused_with_the_place_of_its_fault(page, console_errors):
    await upload(page, OWN | {"locks": {"latch": {"on": "door", "key": "crowbar"}}})
    await expect(page.locator(".upload > .alert.bad")).to_contain_text(re.compile("locks.latch.key.*crowbar"))
    assert "400" in console_errors.pop()


async def test_every_art_has_a_drawing(page):
    await page.goto("/runs")
    drawn = await page.evaluate("""async () => [
        Object.keys((await import("/static/boards/escape/things.js")).ARTS),
        Object.keys((await import("/static/boards/escape/art/backdrops.js")).BACKDROPS),
    ]""")
    assert list(map(set, drawn)) == [set(get_args(Art)), set(get_args(RoomArt))]


def scripted():
    guess = {"goal": "Find the key", "hypothesis": f"In the fern {MARKUP}", "confidence": 0.4}
    better = {"hypothesis": "Under the mat", "confidence": 0.9}
    world = ESCAPE.build(LEVELS[TUTORIAL], "")
    moves = world.format_moves(EscapeSolver(world, "moves").solve(world.start, PROOF).moves)
    return in_order(
        *(
            Answer(calls=[Call("publish", {"observation": "", "plan": "Look.", **state}), Call("act", {"moves": act})])
            for state, act in ((guess, "escape"), (better, moves))
        )
    )


async def test_the_goal_and_lessons_follow_the_cursor(page, service):
    with FakeProvider(scripted()) as server:
        await enter_key(page, server)
        await expect(button(page, "Start the run")).to_be_visible()
        await expect(page.get_by_role("switch", name=re.compile("^Lessons"))).to_be_hidden()
        run = await start(page, TUTORIAL)
        await skip_to_result(page, "Solved")
    state = page.get_by_role("region", name="Goal and lessons")
    await expect(state.locator("dd")).to_contain_text(["Find the key", "Under the mat", "90%"])
    await expect(page.locator(".journal")).to_contain_text("Confidence: 40%")
    await expect(page.locator(".journal")).to_contain_text("Found: Brass key")
    await expect_accessible(page)

    taught = next(event for event in service.events(run) if event.get("lessons"))
    await page.goto(f"/runs/{run}#e{taught['seq']}")
    await expect(state.locator("dd")).to_contain_text(["Find the key", MARKUP, "40%", "Escape: refused."])
    await expect(state.locator("li")).to_have_text("Escape: refused. Needs an item: Garden door is locked.")
    await page.get_by_role("slider").press("Home")
    await expect(state.locator("dd")).to_have_count(0)


async def test_a_run_without_lessons_is_marked_and_its_retry_starts_without_them(page, service):
    with FakeProvider(scripted()) as server:
        await enter_key(page, server)
        await menu(page, "Level").select_option(TUTORIAL)
        await page.get_by_role("switch", name=re.compile("^Lessons")).uncheck()
        run = await start(page)
        await skip_to_result(page, "Solved")
    await expect(page.locator(".heading")).to_contain_text("No lessons")
    assert [event["lessons"] for event in service.events(run) if "lessons" in event] == [False]
    await page.get_by_role("slider").press("Home")
    await button(page, "Retry from here").click()
    await expect(page.get_by_role("switch", name=re.compile("^Lessons"))).not_to_be_checked()


async def test_a_person_takes_over_a_room_and_hands_it_on(page, service):
    run, events = finished_run(service, TUTORIAL)
    found = next(event for event in events if event["type"] == "moved" and event["move"].startswith("take"))
    await page.goto(f"/play?from={run}&at={found['seq']}")
    await page.locator(".inventory").get_by_role("button", name="Brass key").click()
    await page.get_by_role("group", name="Use on").get_by_role("button", name="Garden door").click()
    await expect(page.locator(".board").get_by_role("button", name="Garden door", exact=True)).to_be_visible()
    await button(page, "Hand to an agent").click()
    await start(page)
    await skip_to_result(page, "Solved")


async def test_the_class_chooses_an_action(page, service):
    run, _ = finished_run(service, TUTORIAL)
    await page.goto(f"/runs/{run}/present")
    await page.get_by_label("Ask at key moments").check()
    await expect(page.locator(".auto")).to_contain_text("question")
    await button(page, "Ask the class").click()
    await page.locator(".question .board").get_by_role("button", name="Doormat").click()
    await button(page, "Search").click()
    await expect(page.locator(".guess-card").first).to_contain_text("Best")


async def test_explorers_have_rooms_of_their_own_and_exploring_is_no_mistake(page, service):
    await open_finished_run(page, service, TUTORIAL)
    await expect(page.locator(".explorer .board.escape")).to_have_count(2)
    await expect(page.locator(".explorer .hud")).to_have_count(0)
    await page.get_by_role("tab", name="Review").click()
    await expect(page.locator(".report-card")).to_contain_text("exploring")
    await expect(page.locator(".grade.wasted")).to_have_count(0)


async def test_the_story_opens_in_full_and_the_journal_keeps_up_with_a_long_run(page, service):
    await page.set_viewport_size({"width": 1280, "height": 800})
    run, _ = finished_run(service, MYSTERY)
    await page.goto(f"/runs/{run}")
    await expect(page.locator(".last-action")).to_contain_text("the ferry will take you home")
    assert await page.locator(".last-action").evaluate("news => news.scrollHeight <= news.clientHeight")
    # On the way, entries of many heights leave the top of the list.
    await expect(page.get_by_text(re.compile(r"^Event (2[89]\d|[3-9]\d\d) of"))).to_be_visible()
    await expect(page.locator(".journal .latest")).to_be_hidden()
    await page.locator(".journal .scroller").hover()
    await page.mouse.wheel(0, -600)
    await expect(page.locator(".journal .latest")).to_be_visible()


async def test_the_exported_replay_draws_the_room(page, service, tmp_path):
    run, _ = finished_run(service, TUTORIAL)
    file = tmp_path / "replay.html"
    file.write_bytes(service.http.get(f"/api/runs/{run}/export", params={"format": "html"}).content)
    await page.goto(file.as_uri())
    await button(page, "Skip to the end").click()
    await expect_result(page, "Solved")
    await expect(page.locator(".main-board [data-name]", has_text="Doormat")).to_have_css("fill", "rgb(255, 255, 255)")
    await page.get_by_role("tab", name="Notebook").click()
    await expect(page.locator(".notebook")).to_contain_text("The story")


async def test_a_sweep_of_escape_rooms_shows_what_an_escape_takes(page):
    await page.goto("/sweep")
    await page.get_by_role("textbox", name="Levels").fill("")
    await menu(page, "Add levels").select_option("escape")
    await expect(page.locator(".total")).to_contain_text(f"{2 * len(LEVELS)} runs")
    await page.get_by_role("textbox", name="Levels").fill(TUTORIAL)
    await page.get_by_role("textbox", name="Name").fill("escapes")
    await page.get_by_role("checkbox", name="Explorers No code").uncheck()
    await button(page, "Start the sweep").click()
    await expect(page.locator(".economy")).to_have_text(re.compile(r"^\d+\.0 actions\d+\.0 wrong · "))
    await expect_accessible(page)


async def test_a_first_look_is_exploring_a_second_is_wasted_and_a_snapshots_tries_count(page, service):
    run = service.start_run(TUTORIAL, agent="external")
    calls = [
        *[("act", {"moves": "inspect doormat"})] * 2,
        ("open_branch", {}),
        ("act", {"branch": "explorer-1", "moves": "take moon"}),
        ("give_up", {"reason": "Stuck."}),
    ]
    for tool, body in calls:
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        service.http.post(f"/api/runs/{run['id']}/tools/{tool}", json=body, headers=owner)
    await page.goto(f"/runs/{run['id']}#e1")
    await page.get_by_role("tab", name="Review").click()
    await expect(page.locator(".report-card")).to_contain_text("Wrong attempts11 on snapshots")
    await expect(page.locator(".branch-grades li")).to_contain_text(["1 exploring · 1 wasted", "1 refused"])

    await page.goto(f"/runs/{run['id']}/present#e1")
    await button(page, "Ask the class").click()
    await page.get_by_label("Type a move").fill("inspect doormat")
    await button(page, "Play it").click()
    await expect(page.locator(".guess-card").first).to_contain_text("Exploring")
    await expect(page.locator(".score")).to_contain_text("Class 1/1")
