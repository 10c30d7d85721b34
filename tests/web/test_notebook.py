import asyncio

import pytest
from playwright.async_api import expect

import arcade
from tests.web.visitor import button, expect_result

pytestmark = pytest.mark.asyncio(loop_scope="session")


async def test_a_run_shows_itself_in_a_notebook_as_a_replay_that_cannot_reach_the_notebook(page, tmp_path, monkeypatch):
    monkeypatch.setenv("ARCADE_DATA", str(tmp_path))
    monkeypatch.setenv("ARCADE_SANDBOX", "off")
    run = await arcade.arun("sokoban/first-push", mode="explorers")
    (notebook := tmp_path / "notebook.html").write_text(await asyncio.to_thread(run._repr_html_), encoding="utf-8")
    await page.goto(notebook.as_uri())
    replay = page.frames[1]
    await button(replay, "Skip to the end").click()
    await expect_result(replay, "Solved")
    await expect(replay.locator("main")).to_contain_text(arcade.review(run).summary)
    await button(replay, "Switch between light and dark").click()
    await replay.locator(".journal a[href*='#']").first.click()
    await expect(replay.locator(".main-board svg").first).to_be_visible()
    assert await replay.evaluate("origin") == "null"
    assert page.url == notebook.as_uri()
