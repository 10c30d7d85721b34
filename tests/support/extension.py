"""A person at the extension's panel, and a model that a test moves one turn at a time.

The panel is opened as a tab behind the one to attach. It finds the current tab just as it does in the side panel.
"""

import asyncio
import base64
import io
import json
import queue
import re

from PIL import Image
from playwright.async_api import expect

from arcade.live.browser.tab.pairing import pairing_token
from tests.support.provider import CANARY_KEY, call

TURN_SECONDS = 60


class Model:
    """A script for `FakeProvider`. Each request waits for the test's next answer."""

    def __init__(self):
        self.requests = []
        self._arrived, self._answers = queue.Queue(), queue.Queue()

    def __call__(self, request):
        self.requests.append(request)
        self._arrived.put(request)
        return self._answers.get()

    async def told(self):
        """What its next request adds."""
        return (await asyncio.to_thread(self._arrived.get, timeout=TURN_SECONDS)).last_text

    def call(self, tool, **arguments):
        self._answers.put(call(tool, **arguments))

    def send(self, moves):
        """`<Save>` stands for the latest reference of what has that name."""
        self.call("act", moves=re.sub(r"<([\w ]+)>", lambda name: self.line(name[1])[1], moves))

    async def act(self, moves):
        self.send(moves)
        return await self.told()

    def line(self, name):
        """Its groups are the reference, and the centre's x and y."""
        *_, last = re.finditer(rf'(e\d+) (?!text )\S+ "{name}"(?:.*@(\d+),(\d+))?', self.requests[-1].text)
        return last

    @property
    def screenshot(self):
        data = re.findall(r"base64,([^\"]+)", json.dumps(self.requests[-1].body))[-1]
        return Image.open(io.BytesIO(base64.b64decode(data)))


class Panel:
    def __init__(self, page, service):
        self.page, self.service = page, service

    def button(self, name):
        return self.page.get_by_role("button", name=name, exact=True)

    async def pair(self, token=None, address=None):
        await self.page.get_by_label("Address").fill(address or self.service.url)
        await self.page.get_by_label("Pairing token").fill(token or pairing_token(self.service.data))
        await self.button("Pair").click()

    async def enter_key(self, provider):
        await self.page.get_by_label("Provider").select_option("openai")
        await self.page.get_by_text("Server", exact=True).click()
        await self.page.get_by_label("Base URL").fill(provider.base_url("openai"))
        await self.page.get_by_label("API key").fill(CANARY_KEY)
        await self.button("List models").click()
        await self.models_listed()

    async def models_listed(self):
        await expect(self.page.get_by_role("combobox", name="Model")).to_be_visible()

    async def start(self, origin, goal="Do the task.", *, asks=True):
        await self.models_listed()
        await expect(self.page.get_by_label("Current tab")).to_contain_text(origin)
        await self.page.get_by_label("Goal").fill(goal)
        await self.button("Attach and start").click()
        link = await self.page.get_by_role("link", name="Open in the arcade").get_attribute("href")
        self.link, self.run = link, re.search(r"/runs/(\w+)", link)[1]
        await self.page.get_by_label("Ask before each action").set_checked(asks)

    async def answer(self, choice, *shown):
        """Press a button of the question that shows these texts."""
        for text in shown:
            await expect(self.page.locator(".question")).to_contain_text(text)
        await self.button(choice).click()

    async def events(self):
        """All of them, once the run has ended."""
        return await asyncio.to_thread(self.service.events, self.run)

    async def ending(self):
        last = (await self.events())[-1]
        return last["outcome"], last["cause"], last["reason"]
