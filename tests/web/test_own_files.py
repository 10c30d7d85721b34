"""The page as someone with a file of levels, or a photo, meets it."""

import io
import json

import pytest
from PIL import Image
from playwright.async_api import expect

from tests.puzzles.families.escape.manor import changed
from tests.support.service import Service
from tests.web.visitor import button, expect_accessible, menu, skip_to_result, start

pytestmark = pytest.mark.asyncio(loop_scope="session")

MARKUP = '<img src="x" class="injected">'
ONE_PUSH = "#####\n#@$.#\n#####\n"
NO_PLAYER = "#####\n# $.#\n#####\n"
CORNERED = "#####\n#$ .#\n# @ #\n#####\n"


async def open_home(page):
    await page.goto("/")
    await page.wait_for_selector(".gallery")


async def drag_file(page, file, *kinds, others=()):
    """As the system tells the browser of a file that is dragged in from outside."""
    session = await page.context.new_cdp_session(page)
    data = {"items": [], "files": [*map(str, (file, *others))], "dragOperationsMask": 1}
    for kind in kinds or ("dragEnter", "dragOver", "drop"):
        await session.send("Input.dispatchDragEvent", {"type": kind, "x": 200, "y": 200, "data": data})


async def choose(page, name, data, media_type="text/plain"):
    await open_home(page)
    await page.get_by_role("radio", name="Your own").check()
    async with page.expect_file_chooser() as chooser:
        await button(page, "Choose a file").click()
    await (await chooser.value).set_files({"name": name, "mimeType": media_type, "buffer": data})


async def test_a_dropped_file_shows_its_levels_beside_its_problems_and_survives_a_reload(page, tmp_path):
    text = f"{ONE_PUSH}Title: {MARKUP}\n\n{NO_PLAYER}Title: {MARKUP}\n\n{CORNERED}Title: Cornered\n"
    await open_home(page)
    (file := tmp_path / f"{MARKUP}.sok").write_text(text)
    await drag_file(page, file, "dragEnter", "dragOver")
    await expect(page.locator(".drop-zone")).to_be_visible()
    await drag_file(page, file)
    await expect(page.locator(".drop-zone")).to_be_hidden()
    await expect(page.locator(".level .board.sokoban")).to_have_count(2)

    await page.reload()
    await expect(page.locator(".level h3 button")).to_have_text([MARKUP, "Cornered"])
    await expect(page.locator(".problems li")).to_contain_text(f"#2, line 6{MARKUP}")
    await expect(page.locator(".problems li")).to_contain_text("player")
    await expect(page.locator(".injected")).to_have_count(0)
    await page.locator(".level").last.get_by_role("button", name="Find par").click()
    await expect(page.locator(".level .par").last).to_have_text("No solution")
    await expect_accessible(page)

    await button(page, MARKUP).click()
    await expect(page.locator("dialog .par")).to_have_text("Par 1 move · 1 push")
    await expect(page.locator(".level .par").first).to_have_text("Par 1 move · 1 push")
    await page.get_by_role("radio", name="Helpers").check()
    await start(page)
    await skip_to_result(page, "Solved")
    await expect(page.locator("h1")).to_have_text(MARKUP)
    await expect(page.locator(".main-board .target")).to_have_text("Par 1")
    await expect(page.locator(".result")).to_contain_text("on par")

    await open_home(page)
    await button(page, "Close").click()
    await expect(page.locator(".level")).to_have_count(0)


async def test_text_can_be_pasted_anywhere_or_typed(page):
    await open_home(page)
    await page.evaluate("text => navigator.clipboard.writeText(text)", "#####\n#S E#\n#####\n")
    await page.keyboard.press("ControlOrMeta+V")
    await expect(page.locator(".collection .board.maze")).to_have_count(1)
    await button(page, "Type a level").click()
    await page.get_by_label("Level text").fill(ONE_PUSH)
    await button(page, "Read it").click()
    await expect(page.locator(".collection .board.sokoban")).to_have_count(1)


async def test_a_long_file_is_paged_and_only_what_is_seen_is_fetched(page):
    urls = []
    page.on("request", lambda request: urls.append(request.url))
    await choose(page, "many.txt", "\n".join(f"{ONE_PUSH}Title: Room {n}\n" for n in range(1, 501)).encode())
    await expect(page.locator(".pager")).to_contain_text("12 of 500")
    await button(page, "Next levels").click()
    await expect(page.locator(".level h3 button").first).to_have_text("Room 13")
    urls.clear()
    await page.set_viewport_size({"width": 360, "height": 400})
    await page.get_by_label("Page of levels", exact=True).fill("99")
    await page.keyboard.press("Enter")
    await expect(page.locator(".level h3 button")).to_have_text([f"Room {n}" for n in range(493, 501)])
    await expect(page.locator(".level").first.locator(".board")).to_have_count(1)
    await expect(page.locator(".level").last.locator(".pending")).to_have_count(1)
    await expect(button(page, "Next levels")).to_be_disabled()
    assert not [url for url in urls if "/api/par" in url]


async def test_a_photo_is_cut_again_as_asked_and_warns_of_alike_tiles(page):
    photo = io.BytesIO()
    Image.new("RGB", (400, 400), "teal").save(photo, "PNG")
    await choose(page, "wall.png", photo.getvalue(), "image/png")
    await expect(page.locator(".level .warn")).to_contain_text("alike")
    await expect(page.locator(".level image")).to_have_count(2)
    await page.reload()
    await page.locator(".level").scroll_into_view_if_needed()
    await menu(page, "Tiles").select_option("2")
    await expect(page.locator(".level .cuts")).to_have_attribute("d", "M0 100h200M100 0v200")
    await page.get_by_label("Show the finished picture").uncheck()
    await expect(page.locator(".level image")).to_have_count(1)
    await menu(page, "Tiles").select_option("4")
    await expect(page.locator(".level .par")).to_have_text("Par 16 moves")
    await page.reload()
    await expect(menu(page, "Tiles")).to_have_value("4")
    await expect(page.get_by_label("Show the finished picture")).not_to_be_checked()
    await expect(page.locator(".uploads a", has_text="wall.png")).to_have_count(1)


async def test_a_file_that_is_given_twice_is_uploaded_once(page, service, tmp_path):
    await open_home(page)
    (file := tmp_path / "twice.xsb").write_text(ONE_PUSH)
    await drag_file(page, file, *["dragEnter", "dragOver", "drop"] * 2)
    await expect(page.locator(".collection h3").first).to_have_text("twice.xsb")
    await button(page, "Close").click()
    await page.reload()
    await page.wait_for_selector(".gallery")
    await drag_file(page, file)
    await expect(page.locator(".level .board.sokoban")).to_have_count(1)
    assert [one["name"] for one in service.http.get("/api/uploads").json()].count("twice.xsb") == 1
    file.write_text(ONE_PUSH.replace("@$.", ".$@"))
    await drag_file(page, file)
    await expect(page.locator(".uploads a", has_text="twice.xsb")).to_have_count(2)


async def test_a_collection_is_played_through_and_a_restart_loses_nothing(page, tmp_path):
    async def solve(title, *keys):
        await expect(page.locator(".game h1")).to_have_text(title)
        for key in keys:
            await page.keyboard.press(key)
        await expect(page.locator(".standings .you")).to_contain_text(f"{len(keys)} move")

    two_pushes, barred = "######\n#@$ .#\n######\n", "|####\n#.$@#\n#####\n"
    text = f"; 1\n{ONE_PUSH}\n; 2\n{NO_PLAYER}\n; Longer\n{two_pushes}\n; 4\n{barred}"
    with Service(tmp_path, "off", flags=["--public"]) as service:
        upload = service.http.post("/api/levels?name=Starter.txt", content=text).json()["id"]
        await page.goto(f"{service.url}/?upload={upload}")
        await page.get_by_role("link", name="Play from level 1").click()
        await solve("Starter, level 1", "ArrowRight")
        await expect(page).to_have_title("Play Starter, level 1 · Agent Arcade")
        await page.get_by_role("link", name="Next level").click()
        await solve("Starter: Longer", "ArrowRight", "ArrowLeft", "ArrowRight", "ArrowRight")
        await expect(page.locator(".standings .par")).to_contain_text("2 moves")
        await page.goto("/static/icon.svg")

    with Service(tmp_path, "off", port=service.port, flags=["--public"]) as service:
        await page.goto(f"{service.url}/")
        await expect(page.locator(".collection-progress")).to_contain_text("2 of 3 solved")
        await expect(page.locator(".level .best")).to_have_text(["✓ Solved in 1 move", "✓ Solved in 4 moves"])
        await expect(page.locator(".level .known").last).to_have_text("Par 2 moves")
        await expect(page.locator(".problems li")).to_contain_text("#2, line 7")
        await expect(page.locator(".level .warn")).to_contain_text("read as a wall")
        await expect_accessible(page)
        await page.get_by_role("link", name="Go on with level 4").click()
        await solve("Starter, level 4", "ArrowLeft")
        await page.get_by_role("link", name="Review my game").click()
        await expect(page.locator(".heading h1")).to_have_text("Starter, level 4")
        await page.go_back()
        await page.get_by_role("link", name="Back to the collection").click()
        await expect(page.locator(".collection-progress")).to_have_text("3 of 3 solved")
        await page.goto("/static/icon.svg")


async def test_a_level_that_cannot_be_won_or_starts_solved_does_not_hold_up_its_collection(page, service):
    text = f"Dead\n{CORNERED}\nDone\n#####\n#@ *#\n#####\n\nLast\n{ONE_PUSH}"
    upload = service.http.post("/api/levels?name=Odd.txt", content=text).json()["id"]
    await page.goto(f"/?upload={upload}")
    await page.get_by_role("link", name="Play from level 1").click()
    await page.get_by_role("link", name="Skip this level").click()
    await expect(page.locator(".caption")).to_contain_text("starts solved")
    await expect(page.get_by_role("link", name="Next level")).to_be_visible()
    await expect_accessible(page)
    await page.get_by_role("link", name="Back to the collection").click()
    await expect(page.locator(".collection-progress")).to_contain_text("1 of 3 solved")
    await page.get_by_role("link", name="Go on with level 3").click()
    await expect(page.locator(".game h1")).to_have_text("Odd: Last")
    await page.keyboard.press("ArrowRight")
    await page.locator(".standings").get_by_role("link", name="Back to the collection").click()
    await expect(page.get_by_role("link", name="Go on with level 1")).to_be_visible()


async def test_a_level_that_is_being_typed_survives_a_reload(page):
    await open_home(page)
    await page.get_by_role("radio", name="Your own").check()
    await button(page, "Type a level").click()
    await page.keyboard.type("#@$")
    await page.reload()
    await expect(page.get_by_role("textbox", name="Level text")).to_have_value("#@$")


async def test_several_files_at_once_are_refused_in_words(page, tmp_path):
    files = [tmp_path / "one.sok", tmp_path / "two.sok"]
    for file in files:
        file.write_text(ONE_PUSH)
    await open_home(page)
    await drag_file(page, files[0], others=files[1:])
    await expect(page.get_by_text("Bring one file at a time. None of these 2 was read.")).to_be_visible()


async def test_a_family_is_offered_when_the_file_does_not_show_one(page, console_errors):
    await choose(page, "notes.txt", b"Nothing but words.\n")
    problem = page.locator(".upload").get_by_role("alert")
    await expect(problem).to_contain_text("notes.txt did not load")
    await expect(problem).not_to_contain_text("--family")
    await button(page, "Read it as Maze").click()
    await expect(problem).to_contain_text("no maze board")
    assert ["400" in console_errors.pop() for _ in range(2)] == [True, True]


async def test_each_fault_of_a_scenario_has_a_line(page, console_errors):
    await choose(page, "manor.json", json.dumps(changed(start="hal", objects__rug__in="hal")).encode())
    problem = page.locator(".upload").get_by_role("alert")
    await expect(problem).to_contain_text("manor.json did not load")
    lines = (await problem.inner_text()).splitlines()
    assert [line.partition(":")[0] for line in lines] == ["manor.json did not load.", "start", "objects.rug.in"]
    assert "400" in console_errors.pop()


async def test_too_large_a_file_is_refused_without_being_sent(page, service):
    status = service.http.get("/api/status").json() | {"max_file_bytes": 2**20}
    await page.route("**/api/status", lambda route: route.fulfill(json=status))
    methods = set()
    page.on("request", lambda request: methods.add(request.method))
    await choose(page, "big.txt", b" " * (3 * 2**19))
    await expect(page.locator(".upload").get_by_role("alert")).to_contain_text("1.5 MB, and the limit is 1 MB")
    assert methods == {"GET"}


async def test_a_huge_maze_is_drawn_with_a_few_shapes(page):
    pillars, corridor = "# " * 250 + "#", "#" + " " * 499 + "#"
    rows = ["#" * 501, "#S" + corridor[2:], *[pillars, corridor] * 248, pillars, corridor[:-2] + "E#", "#" * 501]
    await choose(page, "huge.txt", "\n".join(rows).encode())
    await expect(page.locator(".level .maze image")).to_have_attribute("width", "50100")
    assert len(await page.locator(".level .maze").inner_html()) < 100_000
