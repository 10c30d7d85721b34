"""Real sandboxes for any test. Import the fixtures that a module needs:

    from tests.support.sandboxes import sandbox, sandbox_kind  # noqa: F401

A test that asks for either one runs once for each kind.
"""

import asyncio
import functools
import secrets
from contextlib import asynccontextmanager

import pytest

from sandbox import open_sandbox

KINDS = ("wasm", "docker")


def new_installation():
    return f"test-{secrets.token_hex(6)}"


@asynccontextmanager
async def ready_sandbox(kind, *, installation=None, **options):
    """An open sandbox that can run a helper now."""
    async with open_sandbox(kind, installation=installation or new_installation(), **options) as box:
        report = await box.settled()
        assert report.state == "ready", report.detail
        yield box


@functools.cache
def docker_problem():
    """Why Docker cannot be tested here, or None. Builds the image if need be."""

    async def probe():
        async with open_sandbox("docker", installation=new_installation()) as box:
            return await box.settled()

    report = asyncio.run(probe())
    return None if report.state == "ready" else report.detail


@pytest.fixture(scope="session", params=KINDS)
def sandbox_kind(request, missing):
    """`wasm`, then `docker`: a value for `open_sandbox` or `ARCADE_SANDBOX` that works here."""
    if request.param == "docker" and (trouble := docker_problem()):
        missing(trouble)
    return request.param


@pytest.fixture
async def sandbox(sandbox_kind):
    """A ready sandbox of each kind, with the default limits."""
    async with ready_sandbox(sandbox_kind) as box:
        yield box


@pytest.fixture(scope="session")
def docker_api(missing):
    """A client of the engine, which has the packaged image."""
    if trouble := docker_problem():
        missing(trouble)
    import docker

    with docker.from_env().api as api:
        yield api


async def eventually(condition, seconds=60):
    """Wait until `condition()` is true, and return it. The deadline is only there to turn a hang into a failure."""
    async with asyncio.timeout(seconds):
        while not (value := condition()):  # noqa: ASYNC110
            await asyncio.sleep(0.02)
    return value
