"""The pool's own rules, over links that are scripted by the test."""

import asyncio
import os
from contextlib import asynccontextmanager, suppress

import pytest

from sandbox import SandboxLimits, pool
from sandbox.guest import wire
from sandbox.pool import Pool, RunnerFactory
from sandbox.runner import Unavailable
from tests.support.sandboxes import eventually


class ScriptedLink:
    def __init__(self):
        reading, writing = os.pipe()
        self.reader, self._writer = os.fdopen(reading, "rb"), os.fdopen(writing, "wb", buffering=0)
        self.job = None
        self.say(wire.pack(wire.READY, b"math"))

    def say(self, data):
        with suppress(ValueError):
            self._writer.write(data)

    def write(self, data):
        self.say(wire.pack(wire.STARTED))
        self.job = data

    def kill(self):
        self._writer.close()

    def release(self):
        self.reader.close()

    def exit_reason(self):
        return "It ended."


class Source:
    def __init__(self):
        self.links = []
        self.fault = None

    def launch(self):
        if self.fault:
            raise self.fault
        self.links.append(link := ScriptedLink())
        return link

    def used(self):
        return [link for link in self.links if link.job]

    @asynccontextmanager
    async def pool(self, *, cores, seconds=600):
        factory = RunnerFactory(self.launch, cores=cores, warm=3, reusable=False)
        started = await Pool(factory, SandboxLimits(seconds=seconds)).start()
        yield started
        await started.close()


@pytest.fixture
def source():
    return Source()


async def test_no_more_helpers_run_at_once_than_there_are_cores(source):
    async with source.pool(cores=2) as helpers:
        runs = asyncio.gather(*(helpers.run(b"job") for _ in range(3)))
        await eventually(lambda: len(source.links) == 5)
        first, second = await eventually(lambda: len(source.used()) > 1 and source.used())
        first.say(wire.pack(wire.ENDED, b"ok"))
        await eventually(lambda: len(source.used()) == 3)
        for link in {*source.used(), second} - {first}:
            link.say(wire.pack(wire.ENDED, b"ok"))
        assert [result.status for result in await runs] == ["ok"] * 3


async def test_time_in_the_queue_is_not_taken_from_a_helpers_limit(source):
    async with source.pool(cores=1, seconds=0.2) as helpers:
        loop = asyncio.get_running_loop()
        began = loop.time()
        results = await asyncio.gather(*(helpers.run(b"job") for _ in range(3)))
        assert [result.status for result in results] == ["timeout"] * 3
        # Lower bounds only, which a slow machine cannot break: each had its whole limit, one after another.
        assert all(result.seconds > 0.19 for result in results)
        assert loop.time() - began >= sum(result.seconds for result in results)


@pytest.mark.parametrize(
    ("said", "status"),
    [(wire.pack(wire.ENDED, b"splendid"), "error"), (b"O\xff\xff\xff\xff", "unavailable")],
    ids=["unknown status", "huge frame"],
)
async def test_nonsense_from_a_runner_ends_the_helper(source, said, status):
    async with source.pool(cores=1) as helpers:
        run = asyncio.create_task(helpers.run(b"job"))
        (link,) = await eventually(source.used)
        link.say(wire.pack(wire.OUTPUT, b"\xff") + said)
        result = await run
        assert (result.status, result.output[0]) == (status, "\ufffd")


@pytest.mark.parametrize("fault", [Unavailable("No room."), RuntimeError("No room.")])
async def test_a_failed_launch_is_reported_and_tried_again(source, monkeypatch, fault):
    monkeypatch.setattr(pool, "RETRY_SECONDS", 0.01)
    async with source.pool(cores=1, seconds=0.01) as helpers:
        source.fault = fault
        while (result := await helpers.run(b"job")).status != "unavailable":
            pass
        assert "No room." in result.output
        source.fault = None
        await eventually(lambda: helpers.problem is None)
