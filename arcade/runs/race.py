"""Starts several runs on one deal."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from arcade.errors import BadInput
from arcade.providers.credentials import Credentials, InvalidCredentials
from arcade.runs.config import RunConfig
from arcade.runs.create import CreatedRun, SeededLevel, prepare_run
from arcade.runs.runtime import Runtime
from arcade.storage.races import create_race
from puzzles.core.world import BadLevel, Level


@contextmanager
def _about_entrant(number: int) -> Iterator[None]:
    """Say whose fault a refusal is."""
    try:
        yield
    except (BadInput, InvalidCredentials, BadLevel) as fault:
        raise BadInput(f"Entrant {number}: {fault}") from None


async def start_race(
    runtime: Runtime, level: Level, entrants: Sequence[tuple[RunConfig, Credentials | None]]
) -> tuple[str, list[CreatedRun]]:
    """The race's id and runs. If one entrant cannot start, none does."""
    race = f"c{secrets.token_hex(10)}"
    deal, drafts = SeededLevel(level, shared_as=race), []
    for number, (config, credentials) in enumerate(entrants, 1):
        with _about_entrant(number):
            drafts.append(await prepare_run(deal, config, credentials))
    return race, await runtime.start_all(drafts, partial(create_race, runtime.store, race))
