"""Opt-in: one real model plays. It spends at most $0.25.

ARCADE_LIVE_AGENT=anthropic:claude-haiku-5-5 ARCADE_LIVE_KEY=... pytest tests/arcade/test_live.py
ARCADE_LIVE_AGENT=compatible:llama3.2 ARCADE_LIVE_URL=http://127.0.0.1:11434/v1 pytest tests/arcade/test_live.py
"""

import os

import pytest

from arcade.providers.credentials import make_credentials
from arcade.quotas import OPERATOR
from arcade.runs.config import RunRequest
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from puzzles.registry import find_level
from tests.support.games import finish, open_test_runtime


@pytest.mark.skipif("ARCADE_LIVE_AGENT" not in os.environ, reason="Set ARCADE_LIVE_AGENT to play a real model.")
async def test_a_real_model_solves_the_gentlest_level(tmp_path):
    limits = {"max_cost": 0.25, "max_tokens": 50_000, "max_turns": 8}
    request = RunRequest(level="sokoban/first-push", agent=os.environ["ARCADE_LIVE_AGENT"], mode="solo", limits=limits)
    credentials = make_credentials(
        request.provider, os.environ.get("ARCADE_LIVE_KEY"), os.environ.get("ARCADE_LIVE_URL")
    )
    async with open_test_runtime(tmp_path) as runtime:
        game = await finish(
            runtime, await create_run(runtime, OPERATOR, SeededLevel(find_level(request.level)), request, credentials)
        )

    assert game.end.outcome == "solved", game.end.reason
    assert game.end.usage.output > 0
