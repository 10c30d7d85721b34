"""A teacher with a projector and no key."""

import re

import pytest
from playwright.async_api import expect

from tests.support.games import WAREHOUSE
from tests.web.routing import intercept
from tests.web.visitor import button, expect_accessible, finished_run, menu

pytestmark = pytest.mark.asyncio(loop_scope="session")


def play_by_hand(service, run, moves):
    headers = {"Authorization": f"Bearer {run['owner_token']}"}
    assert service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": moves}, headers=headers).json()["ok"]


async def type_move(page, move):
    await page.get_by_label("Type a move").fill(move)
    await page.keyboard.press("Enter")


async def test_a_replay_stops_before_the_fatal_push_and_grades_the_class(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    play_by_hand(service, run, "rd")
    address = f"/api/runs/{run['id']}/guess"
    assert service.http.post(address, json={"at": 1, "moves": "dr"}).status_code == 409
    service.stop(run)
    for body in ({"at": 0}, {"at": True}, {"at": 99}, {"branch": "explorer-1"}, {"moves": "r" * 2_001}):
        assert service.http.post(address, json={"at": 1, "moves": "dr", **body}).status_code == 400

    await page.goto(f"/runs/{run['id']}/present")
    await page.get_by_label("Ask at key moments").check()
    await expect(page.locator(".auto")).to_contain_text("1 question")
    await button(page, "Play").click()
    await expect(page.get_by_role("heading", name="Which push comes next?")).to_be_visible()
    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")
    await page.keyboard.press("ArrowUp")
    await expect(page.locator(".question .alert")).to_contain_text("there is a wall at 0,1")
    await page.keyboard.press("ArrowDown")
    await page.keyboard.press("ArrowRight")
    cards = page.locator(".guess-card")
    await expect(cards).to_contain_text(["✓ BestWalk ↓, push →1 push to go", "The player✗ FatalWalk →, push ↓"])
    await expect(page.locator(".score")).to_have_text("Class 1/1Player 0/1")

    await button(page, "Try another").click()
    await type_move(page, "right, down")
    await expect(cards).to_contain_text(["wall with no goal", "The player", "A better moveWalk ↓, push →"])
    await expect(page.locator(".score")).to_have_text("Class 1/1Player 0/1")
    await button(page, "A better move").click()
    await expect(page.locator(".question > .board-frame .suggestion.good")).to_be_attached()
    await expect_accessible(page)

    await page.keyboard.press("PageDown")
    await expect(page.locator(".narration")).to_have_text("The player was stopped after 2 moves.")

    # A fork's first board is the one that it was forked from.
    fork = service.http.post(f"/api/runs/{run['id']}/fork", json={"at": "fatal"}).json()
    service.stop(fork)
    answer = service.http.post(f"/api/runs/{fork['id']}/guess", json={"at": 1, "moves": "d"}).json()
    assert (answer["guess"]["grade"], answer["played"]) == ("fatal", None)


async def test_a_clicker_goes_scene_by_scene_with_the_explorers_in_view(page, service):
    run, events = finished_run(service, "sokoban/two-deliveries")
    await page.emulate_media(color_scheme="dark")
    await page.goto(f"/runs/{run}/present")
    await expect(page.locator(".key-help")).to_contain_text("One scene on")
    for words in ("says what it plans to do", "Every report is in"):
        await page.keyboard.press("PageDown")
        await expect(page.locator(".narration")).to_contain_text(words)
        await expect(button(page, "Play")).to_be_visible()
    await expect(page.locator(".explorer-board")).to_have_count(
        sum(event["type"] == "branch_started" for event in events)
    )
    await expect(page.locator(".main-board .move-count")).to_have_text("0 moves")
    await expect_accessible(page)
    await page.keyboard.press("PageUp")
    await expect(page.locator(".explorer-board")).to_have_count(0)


@pytest.mark.parametrize(
    ("level", "mode"), [("klotski-cursor/elbow-room", "team"), ("jigsaw-cursor/cat-in-quarters", "helpers")]
)
async def test_a_cursor_run_is_guessed_in_ordinary_moves(page, service, level, mode):
    run, events = finished_run(service, level, mode)
    first = next(event for event in events if event["type"] == "moved" and event["branch"] == "lead")
    await page.goto(f"/runs/{run}/present")
    await button(page, "Ask the class").click()
    await type_move(page, "<b>")
    await expect(page.locator(".question .alert")).to_contain_text("'<b>' is not a move")
    await type_move(page, first["move"])
    await expect(page.locator(".guess-card h3")).to_have_text(["The class✓ Best", "The planner✓ Best"])


async def test_the_lessons_obvious_push_is_fatal_and_the_better_one_is_shown_once(page, service):
    run, _ = finished_run(service, "sokoban/after-you", "solo")
    await page.goto(f"/runs/{run}/present")
    await button(page, "Ask the class").click()
    await type_move(page, "ll")
    await expect(page.locator(".guess-card h3")).to_have_text(["The class✗ Fatal", "The planner✓ Best"])


async def test_a_guess_that_loses_an_unproved_board_shows_its_cause_and_is_not_called_fatal(page, service):
    async def unproved(route):
        answer = await (await route.fetch()).json()
        if answer["guess"]:
            answer["guess"] |= {"grade": "unknown", "better": []}
        await route.fulfill(json=answer)

    run, _ = finished_run(service, "sokoban/after-you", "solo")
    await page.route("**/guess", unproved)
    await page.goto(f"/runs/{run}/present")
    await button(page, "Ask the class").click()
    await type_move(page, "ll")
    await expect(page.locator(".guess-card").first).to_contain_text(re.compile("! Lost by here.*Now the crate at"))


async def expect_score(page, text):
    await expect(page.locator(".score")).to_have_text(text)


async def test_the_lesson_goes_on_to_the_next_question_and_a_reload_loses_nothing(page, service):
    run, _ = finished_run(service, "sokoban/after-you", "solo")
    asked, cards = page.get_by_role("heading", name="Which push comes next?"), page.locator(".guess-card h3")
    await page.goto(f"/runs/{run}/present")
    await menu(page, "Speed").select_option("2")
    await button(page, "Ask the class").click()
    await expect(asked).to_be_visible()
    async with page.expect_response("**/guess"):
        await page.keyboard.press("ArrowLeft")
    await expect(button(page, "Start over")).to_be_visible()
    await page.reload()
    await expect(button(page, "Start over")).to_be_visible()
    await page.get_by_label("Ask at key moments").check()
    await page.keyboard.press("ArrowLeft")
    await expect(cards).to_have_text(["The class✗ Fatal", "The planner✓ Best"])

    await page.reload()
    await expect(cards).to_have_text(["The class✗ Fatal", "The planner✓ Best"])
    await expect_score(page, "Class 0/1Planner 1/1")
    await expect(page.locator(".question .note")).to_be_empty()
    await expect(page.get_by_label("Ask at key moments")).to_be_checked()
    await button(page, "Continue").click()
    await expect(page.locator(".main-board .move-count")).not_to_have_text("0 moves")
    await expect(asked).to_be_visible()
    await page.keyboard.press("Escape")
    await expect(menu(page, "Speed")).to_have_value("2")
    await page.keyboard.press("Home")
    await button(page, "Reset score").click()
    await expect(page.locator(".score")).to_be_hidden()


async def test_a_push_counts_once_from_anywhere_on_the_walk_to_it(page, service):
    run = service.start_run(WAREHOUSE, agent="external")
    play_by_hand(service, run, "dr")
    service.stop(run)
    step = next(event["seq"] for event in service.events(run["id"]) if event["type"] == "moved")
    await page.goto(f"/runs/{run['id']}/present")
    await button(page, "Ask the class").click()
    await type_move(page, "dr")
    await expect_score(page, "Class 1/1Player 1/1")
    await page.keyboard.press("Escape")
    await page.goto(f"/runs/{run['id']}/present#e{step}")
    await expect(page.locator(".main-board .move-count")).to_have_text("1 move")
    await button(page, "Ask the class").click()
    await type_move(page, "r")
    await expect(page.locator(".question .note")).to_have_text("Only the first answer counts for the score.")
    await expect_score(page, "Class 1/1Player 1/1")


async def test_a_move_of_the_class_that_got_no_answer_is_graded_when_the_service_is_back(page, service, console_errors):
    await page.goto(f"/runs/{finished_run(service, 'sokoban/after-you', 'solo')[0]}/present")
    await button(page, "Ask the class").click()
    await expect(page.get_by_role("heading", name="Which push comes next?")).to_be_visible()
    await intercept(page, "**/guess", lambda route: route.abort(), times=1)
    await type_move(page, "ll")
    await expect_score(page, "Class 0/1Planner 1/1")
    assert "ERR_FAILED" in console_errors.pop()
