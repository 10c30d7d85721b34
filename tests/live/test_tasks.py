"""MiniWoB++ tasks in a real browser: each can be solved, plays the same twice, and keeps its answer."""

import asyncio
import re
import subprocess
import sys
import tomllib
from contextlib import AsyncExitStack
from pathlib import Path

import pytest

from arcade.live.browser.chromium import Chromium
from arcade.live.browser.tasks import world
from arcade.live.browser.tasks.catalog import tasks
from arcade.live.browser.tasks.family import WEB
from arcade.live.browser.tasks.files import ORIGIN, serve_task, task_address
from arcade.quotas import OPERATOR
from arcade.settings import Settings
from puzzles.core.world import BadLevel, IllegalMove, Level

SOLUTIONS = tomllib.loads(Path(__file__).with_name("task_solutions.toml").read_text())
SHARDS = 8


def world_of(description, secret_seed="secret"):
    return WEB.world(Level("web/any", "web", "", "", description), secret_seed, Settings(), OPERATOR)


@pytest.fixture
async def open_task(chromium, monkeypatch):
    """Opens `NAME` or `NAME@SEED`. A test's screens share one browser, and are closed when it ends."""
    shared = Chromium(Settings(), OPERATOR)
    monkeypatch.setattr(world, "Chromium", lambda *_: shared)
    async with AsyncExitStack() as screens:

        async def opened(level, secret_seed="secret"):
            screen = await world_of(dict(zip(("task", "seed"), level.split("@"), strict=False)), secret_seed).open()
            screens.push_async_callback(screen.close)
            return screen

        yield opened


async def play(screen, moves):
    """As a run does, with a look before and after each move."""
    view = await screen.look()
    for move in WEB.parse(moves):
        await screen.act(move)
        view = await screen.look()
    return view


def test_every_task_on_offer_has_a_solution_here():
    assert [level.partition("@")[0] for level in SOLUTIONS] == list(tasks())
    assert len(tasks()) >= 100


@pytest.mark.parametrize("shard", range(SHARDS))
async def test_each_task_is_solved_and_a_rebuilt_copy_has_the_same_text_and_pixels(open_task, shard):
    async def rebuilt(screen, moves):
        for move in moves:
            await screen.act(move)
        return await screen.look()

    await open_task("click-test")  # It keeps the browser open between tasks.
    for level, solution in list(SOLUTIONS.items())[shard::SHARDS]:
        *moves, last = WEB.parse(solution)
        first, second = await asyncio.gather(open_task(level), open_task(level))
        seen, copy = await asyncio.gather(
            play(first, "; ".join(moves)) if moves else first.look(), rebuilt(second, moves)
        )
        assert seen.verdict is None, level
        assert (copy.text, copy.screenshot.data) == (seen.text, seen.screenshot.data), level
        verdict = (await rebuilt(first, [last])).verdict
        assert verdict, level
        assert verdict.solved, (level, verdict.text)
        await asyncio.gather(first.close(), second.close())


async def test_a_view_has_the_goal_the_tree_and_a_screenshot(open_task):
    view = await (await open_task("email-inbox-forward-nl@1")).look()
    assert view.about == {"goal": "Forward to Cathrine the email from Evy."}
    assert view.heading == "Goal: Forward to Cathrine the email from Evy."
    assert (view.screenshot.width, view.screenshot.height) == (480, 630)
    assert 'image "delete.png"' in view.text
    assert "Evy" in [node["name"] for node in view.data["nodes"]]


async def test_without_a_seed_the_secret_seed_decides_the_page(open_task):
    goals = [(await (await open_task("enter-text-dynamic", secret)).look()).heading for secret in ("a", "b", "a")]
    assert goals[0] == goals[2] != goals[1]


@pytest.mark.parametrize("task", ["guess-number", "find-greatest", "click-color", "hot-cold", "simon-says"])
async def test_the_tree_is_the_same_whatever_the_hidden_answer(open_task, task):
    async def below_goal(seed):
        nodes = (await (await open_task(f"{task}@{seed}")).look()).data["nodes"]
        return [node | {"ref": None} for node in nodes if node["box"][1] >= 150]

    first, *others = await asyncio.gather(*map(below_goal, range(3)))
    assert first
    assert others == [first, first]


async def test_a_wrong_answer_is_final_and_the_page_stays_in_view(open_task):
    screen = await open_task("click-test-2@1")
    view = await play(screen, "click e3")
    assert view.verdict == (False, "The task's checker gave a score of -1, and 1 is needed.")
    assert 'button "TWO"' in view.text
    assert not re.search("START|reward|Time left", view.text)


async def test_a_player_with_no_tree_learns_none_of_it_from_a_refusal(open_task):
    screen = await open_task("text-transform@1")
    letters = [node for node in (await screen.look()).data["nodes"] if len(node["name"]) == 1]
    assert letters
    for node in letters:
        x, y, width, height = node["box"]
        for target in (node["ref"], f"{x + width // 2},{y + height // 2}"):
            for move in (f'type {target} "x"', f'select {target} "x"'):
                with pytest.raises(IllegalMove) as refused:
                    await screen.act(move, by_picture=True)
                assert '"' not in str(refused.value)
    with pytest.raises(IllegalMove, match="no references"):
        await screen.act("hover e1", by_picture=True)
    with pytest.raises(IllegalMove, match=r'Write: select \d+,\d+ "An option". It has "\w+", '):
        await (await open_task("choose-list@1")).act("click 200,200", by_picture=True)


async def test_a_player_is_told_what_the_goal_leaves_out(open_task):
    told = {task: (await (await open_task(task)).look()).heading for task in ("moving-items", "use-colorwheel-2")}
    assert "all ten circles" in told["moving-items"]
    assert told["use-colorwheel-2"].endswith("Needs the picture. A score of 0.9 passes.")


@pytest.mark.parametrize(
    ("level", "moves", "solved", "words"),
    [
        ("find-greatest@1", "click e2; click e5", False, r"0\.1, and 1 is needed"),
        ("circle-center@1", "click 143,357; click e4", True, r"0\.9\d*, and 0\.9 passes"),
        ("circle-center@1", "click 170,357; click e4", False, r"0\.6\d*, and 0\.9 is needed"),
    ],
)
async def test_partial_credit_passes_only_at_a_stated_mark(open_task, level, moves, solved, words):
    verdict = (await play(await open_task(level), moves)).verdict
    assert verdict.solved == solved
    assert re.search(words, verdict.text)


async def test_time_passes_only_by_waiting_and_never_runs_out(open_task):
    market = await open_task("stock-market@1")
    before = await play(market, "wait 1")
    assert (await play(market, "hover 5,5; hover 9,9")).text == before.text
    assert (await play(market, "wait 1")).text != before.text
    assert (await play(await open_task("click-test@1"), "wait 30; wait 30; click e2")).verdict.solved


async def test_a_key_has_finished_scrolling_when_its_action_ends(open_task):
    view = await play(await open_task("order-food@1"), "click e4; press End")
    assert "e2 region [scrolls up]" in view.text


async def test_a_task_cannot_be_left_restarted_or_held_up(open_task):
    screen = await open_task("click-test-2@1")
    await screen._page.page.evaluate("""() => document.querySelector("#query").addEventListener("click", () => {
        alert(confirm(prompt())); open("click-test.html"); core.startEpisode(); core.startEpisodeReal();
        location.reload(); location.href = "about:blank";
    })""")
    before = await screen.look()
    assert (await play(screen, "click e1")).text == before.text
    assert (await play(screen, "click e2")).verdict.solved


@pytest.mark.parametrize(
    "description",
    [{}, {"task": "../core/core"}, {"task": ["click-test"]}, {"task": "hover-shape"}]
    + [{"task": "click-test", "seed": seed} for seed in (7, "", "1); alert(1", "9" * 5000)],
)
def test_a_description_names_a_known_task_and_a_whole_seed(description):
    with pytest.raises(BadLevel):
        world_of(description)


@pytest.mark.usefixtures("chromium")
def test_only_the_tasks_own_page_and_the_packages_assets_are_served():
    assert b"arcadeTask" in serve_task("click-test", task_address("click-test"))[0]
    assert serve_task("click-test", f"{ORIGIN}/core/core.css")[1] == "text/css"
    for url in (
        task_address("click-link"),
        f"{ORIGIN}/../__init__.py",
        f"{ORIGIN}//etc/hosts",
        "http://a/core/core.js",
    ):
        assert serve_task("click-test", url) is None


def test_listing_the_tasks_loads_no_browser_library():
    code = """
import sys
from arcade.live.browser.tasks.family import WEB
WEB.levels()
print(sorted({"playwright", "miniwob", "pydantic"} & set(sys.modules)))"""
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout == "[]\n"
