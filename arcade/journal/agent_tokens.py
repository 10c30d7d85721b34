"""The secret that puts an external agent's runs in one leaderboard row. Only hashes of it are stored.

A token ends in a checksum, so a mistyped or made-up one is refused, and a real one needs no record to be accepted.
"""

import hashlib
import json
import secrets
from typing import Annotated, Any

from pydantic import AfterValidator, Field

from arcade.journal.events import RunStarted

RANDOM_DIGITS, CHECK_DIGITS, ID_DIGITS = 32, 6, 16


def new_agent_token() -> str:
    return _with_checksum(secrets.token_hex(RANDOM_DIGITS // 2))


def leaderboard_columns(started: RunStarted, agent_token: str | None) -> dict[str, Any]:
    """The columns that put a run in its leaderboard row. With no token it has a row of its own."""
    agent_id = _hash(agent_token or new_agent_token())[:ID_DIGITS]
    row_key = [agent_id, started.agent_name, started.level.id, started.mode, started.observation, started.lessons]
    row_key += [started.family_version] if started.family_version else []
    return {"agent_id": agent_id, "lessons": started.lessons, "standing": _hash(json.dumps(row_key))}


def _hash(text: str) -> str:
    return hashlib.sha256(text.encode(errors="replace")).hexdigest()


def _with_checksum(secret: str) -> str:
    return secret + _hash(secret)[:CHECK_DIGITS]


def _check_token(token: str) -> str:
    token = token.strip()
    if len(token) != RANDOM_DIGITS + CHECK_DIGITS or token != _with_checksum(token[:RANDOM_DIGITS]):
        raise ValueError("it must be the agent_token that an earlier run gave. Leave it out to get a new one")
    return token


AgentToken = Annotated[str, Field(max_length=100), AfterValidator(_check_token)]
