"""Thinking models win from the page, with nothing changed from its defaults."""

import pytest
from playwright.async_api import expect

from tests.support.games import CORRIDOR
from tests.support.provider import FakeProvider
from tests.support.provider.thinking_models import THINKERS
from tests.web.visitor import enter_key, skip_to_result, start

pytestmark = pytest.mark.asyncio(loop_scope="session")


@pytest.mark.parametrize("thinker", THINKERS)
async def test_a_thinking_model_wins_under_the_default_cap(page, service, thinker):
    with FakeProvider(thinker) as server:
        await enter_key(page, server)
        run = await start(page, CORRIDOR)
        await skip_to_result(page, "Solved")
    cost = service.events(run)[-1]["cost_usd"]
    assert 0.2 < cost <= 1
    await expect(page.locator(".reading")).to_contain_text("of $1.00")
