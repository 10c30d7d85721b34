"""What is in view, and whole, on a phone, a tablet, a projector and a laptop."""

import pytest
from playwright.async_api import expect

from tests.web.pressing import NEXT_FRAME, press, touch_screen
from tests.web.scenes import PLANNED, QUESTIONS, prepared_scenes
from tests.web.test_escape import MYSTERY, solution
from tests.web.visitor import LAPTOP, PHONE, button

pytestmark = pytest.mark.asyncio(loop_scope="session")

TABLET = {"width": 768, "height": 1024}
PROJECTOR = {"width": 1024, "height": 768}
SIZES = (PHONE, TABLET, PROJECTOR, LAPTOP)
OUT_OF_VIEW = """selectors => selectors.flatMap(selector => {
    const found = [...document.querySelectorAll(selector)];
    const hidden = element => {
        const {left, top, right, bottom, width, height} = element.getBoundingClientRect();
        const least = element.matches(".board") ? 80 : 8;
        if (Math.min(width, height) < least) return `is ${width} by ${height} px`;
        if (left < -1 || top < -1 || right > innerWidth + 1 || bottom > innerHeight + 1) return `ends at ${bottom}`;
        const bars = ".foot-bar, .status-bar, .playback-controls, .race > header > .actions";
        const over = [top + 2, bottom - 2].map(y => document.elementFromPoint(left + width / 2, y)?.closest(bars));
        return over.some(bar => bar && !bar.contains(element)) && "is under a bar";
    };
    const faults = found.length ? found.map(hidden).filter(Boolean) : ["is missing"];
    if (document.documentElement.scrollWidth > innerWidth) faults.push("is on a page that scrolls sideways");
    return faults.map(fault => `At ${innerWidth} px, ${selector} ${fault}`);
})"""
IS_WHOLE = "parts => parts.map(part => part.scrollHeight <= part.clientHeight + 1)"
BOARD, TRANSPORT = ".main-board .board", ".playback-controls > :is(button, input, select)"
RUN = (BOARD, TRANSPORT, ".now .activity", ".meter .reading", ".status-bar .danger")


@pytest.fixture(scope="module")
def scenes(service):
    with prepared_scenes(service) as ready:
        yield ready


async def out_of_view(page, *selectors):
    await page.evaluate(NEXT_FRAME)
    return await page.evaluate(OUT_OF_VIEW, selectors)


async def expect_in_first_view(page, *selectors):
    """At each size, unscrolled. The two smaller ones have touch screens, where controls are larger."""

    async def measure(sizes):
        faults = []
        for size in sizes:
            await page.set_viewport_size(size)
            await page.evaluate("scrollTo(0, 0)")
            faults += await out_of_view(page, *selectors)
        return faults

    for selector in selectors:
        await expect(page.locator(selector).first).to_be_attached()
    async with touch_screen(page):
        faults = await measure(SIZES[:2])
    faults += await measure(SIZES[2:])
    assert not faults, "\n".join(faults)


@pytest.mark.parametrize("scene", ["four explorers", "live escape"])
async def test_a_live_run_shows_board_activity_cost_and_controls_with_or_without_the_hint_box(page, scenes, scene):
    await scenes.open(page, scene)
    await expect_in_first_view(page, *RUN, ".live-calls > li", ".hint-toggle")
    await press(button(page, "Send a hint"))
    await expect_in_first_view(page, *RUN, ".hint-box")


@pytest.mark.parametrize("scene", [*PLANNED, "cut short", "rate limited"])
async def test_an_ended_run_shows_board_result_cost_and_controls(page, scenes, scene):
    await scenes.open(page, scene)
    await press(button(page, "Skip to the end"))
    await expect(page.locator(".report-card")).to_be_attached()
    await expect_in_first_view(page, *RUN, ".result", *([".continue button"] if scene not in PLANNED else []))


@pytest.mark.parametrize("scene", ["race of 2", "race of 4"])
async def test_a_race_shows_every_lanes_board_activity_and_cost(page, scenes, scene):
    await scenes.open(page, scene)
    await expect_in_first_view(page, BOARD, TRANSPORT, ".lane .status-text", ".lane .reading", ".race .danger")


@pytest.mark.parametrize("scene", ["four explorers", "live escape"])
async def test_a_presented_run_shows_board_caption_cost_and_controls(page, scenes, scene):
    await scenes.open(page, scene, "/present")
    await expect_in_first_view(page, BOARD, TRANSPORT, ".narration", ".meter .reading", ".spending .danger")


@pytest.mark.parametrize("family", PLANNED)
async def test_a_game_shows_its_board_and_controls(page, family):
    await page.goto(f"/play?level={PLANNED[family]}")
    if family in ("escape", "jigsaw", "web"):
        await press(page.locator(".start-screen .primary"))
    pad = [".pad button"] if family in ("sokoban", "maze") else []
    await expect_in_first_view(page, ".holder .board", ".move-count", ".steps button", *pad)


async def test_the_first_screen_shows_both_ways_to_start_and_the_first_levels(page):
    await page.goto("/")
    await expect_in_first_view(page, ".pitch button", "#quick-key", ".gallery .choices")
    for size in SIZES:
        await page.set_viewport_size(size)
        await expect(page.locator(".level").first).to_be_in_viewport(ratio=0.1 if size is PHONE else 1)


@pytest.mark.parametrize("size", [PHONE, TABLET, PROJECTOR])
async def test_whatever_moves_the_board_brings_it_into_view(page, scenes, size):
    await page.set_viewport_size(size)
    await scenes.open(page, "cut short")
    await press(button(page, "Skip to the end"))
    see_move = page.get_by_role("link", name="See move 2")
    journal, review = (page.get_by_role("tab", name=name) for name in ("Journal", "Review"))
    # The second time, the address already names the move.
    for tab, control in ((journal, see_move), (review, see_move), (journal, page.locator(".entry > .badge").last)):
        await press(tab)
        await press(control)
        assert await out_of_view(page, BOARD, TRANSPORT) == []


async def test_a_search_of_the_journal_on_a_phone_stays_in_the_journal(page, scenes):
    await page.set_viewport_size(PHONE)
    await scenes.open(page, "sokoban")
    search = page.get_by_role("searchbox")
    await search.fill("explorer")
    await search.press("Enter")
    await expect(page.locator(".entry.current")).to_be_attached()
    await expect(search).to_be_in_viewport()


async def test_every_cost_in_a_table_is_in_view_on_a_phone(page, scenes):
    async def expect_costs_in_view(cells):
        await expect(cells.first).to_be_visible()
        rights = await cells.evaluate_all("cells => cells.map(cell => cell.getBoundingClientRect().right)")
        assert max(rights) <= PHONE["width"]

    await page.set_viewport_size(PHONE)
    await scenes.open(page, "cut short")
    await expect(page.locator(".continue .alert.warn")).to_be_visible()
    await press(button(page, "Skip to the end"))
    await expect(page.locator(".graph")).to_be_visible()
    await press(page.locator(".meter"))
    await expect_costs_in_view(page.locator(".breakdown [data-name=Cost]"))
    await page.keyboard.press("Escape")
    await press(page.get_by_role("tab", name="Review"))
    for fold in ("All figures", "Tokens and cost in full"):
        await press(page.get_by_text(fold))
    await expect(page.locator(".review .table")).to_have_count(3)
    await expect_costs_in_view(page.locator(".review [data-name=Cost]"))
    await scenes.open(page, "race of 4")
    await expect_costs_in_view(page.locator(".standings [data-name=Cost]"))
    await page.goto("/runs")
    await expect_costs_in_view(page.locator(".history").get_by_text("$"))
    await scenes.open(page, "sweep")
    await expect_costs_in_view(page.locator(".group [data-name^=Cost]"))


async def test_four_explorers_show_their_whole_questions_on_a_laptop(page, scenes):
    await page.set_viewport_size(LAPTOP)
    await scenes.open(page, "four explorers")
    questions = page.locator(".explorer .question > :first-child")
    await expect(questions).to_have_text(QUESTIONS)
    assert await page.locator(".explorer, .explorer .question, .question > p").evaluate_all(IS_WHOLE) == [True] * 16
    for question in await questions.all():
        await expect(question).to_be_in_viewport(ratio=1)


async def test_the_mysterys_solution_is_whole_on_a_small_projector(page, service):
    run = service.start_run(MYSTERY, agent="external")
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    for move in solution(service, MYSTERY, run["id"]):
        service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": move}, headers=owner)
    theory = next(event["seq"] for event in service.events(run["id"]) if event.get("move", "").startswith("theory"))
    await page.set_viewport_size({"width": 1280, "height": 720})
    for path in ("/present", ""):
        await page.goto(f"/runs/{run['id']}{path}#e{theory}")
        await expect(page.locator(".last-action")).to_contain_text("the ferry lights its lamps")
        assert await page.locator(".last-action").evaluate_all(IS_WHOLE) == [True]
    await press(page.get_by_role("tab", name="Review"))
    await expect(page.locator(".graph")).to_be_visible()
    assert await page.locator(".last-action").evaluate_all(IS_WHOLE) == [True]


async def test_a_lessons_captions_are_large_on_a_projector(page):
    await page.set_viewport_size(PROJECTOR)
    await page.goto("/teach?level=sokoban/the-long-way-round&step=40&present=true")
    words = page.locator(".search-caption, .search-card dt, .search-card .idea").locator("visible=true")
    await expect(words.first).to_be_visible()
    assert min(await words.evaluate_all("all => all.map(one => parseFloat(getComputedStyle(one).fontSize))")) >= 14
    assert await out_of_view(page, ".search-card", ".search-controls") == []
