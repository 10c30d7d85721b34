"""Real servers' rules and words, met through whole runs and the HTTP API."""

import pytest

from arcade.providers.credentials import make_credentials
from arcade.quotas import OPERATOR
from arcade.runs.config import RunRequest
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, finish
from tests.support.provider import CANARY_KEY, CANARY_REASONING, MODEL_IDS, FakeProvider
from tests.support.service import Service

PRICE = {"input": 0.1, "output": 0.5}


@pytest.fixture
def play(tmp_path):
    """Plays one run alone, on a compatible server at a low price unless told otherwise. No secret may be journalled."""

    async def play(
        script,
        provider="compatible",
        *,
        level=CORRIDOR,
        model=None,
        key=CANARY_KEY,
        serving=None,
        address=lambda url: url,
        silence=120,
        **asked,
    ):
        asked = {"mode": "solo", "price": PRICE, "limits": {"max_seconds": 20}} | asked
        request = RunRequest(level=level, agent=f"{provider}:{model or MODEL_IDS[provider]}", **asked)
        with FakeProvider(script, key=key, **serving or {}) as server:
            credentials = make_credentials(provider, key, address(server.base_url(provider)))
            async with open_runtime(Settings(data=tmp_path, sandbox="off", silence_seconds=silence)) as runtime:
                game = await finish(
                    runtime,
                    await create_run(runtime, OPERATOR, SeededLevel(find_level(level)), request, credentials),
                    server,
                )
        assert server.rejections == []
        journal = game.trace.as_file().decode()
        assert [secret for secret in (CANARY_KEY, CANARY_REASONING) if secret in journal] == []
        return game

    return play


@pytest.fixture(scope="session")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("servers"), "off") as service:
        yield service
    assert "Traceback" not in service.log_file.read_text()


@pytest.fixture
def list_models(service):
    """The answer to `POST /api/models`, for a server made with these options."""

    def list_models(provider, *, given=CANARY_KEY, fields=None, address=lambda url: url, **serving):
        with FakeProvider(**serving) as server:
            body = {"provider": provider, "base_url": address(server.base_url(provider)), **(fields or {})}
            return service.http.post("/api/models", json=body, headers={"X-Provider-Key": given} if given else {})

    return list_models
