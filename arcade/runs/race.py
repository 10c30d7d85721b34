"""Starts several runs on one deal."""

import secrets
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import partial

from arcade.errors import BadInput
from arcade.providers.credentials import Access, BadAccess
from arcade.runs.config import Setup
from arcade.runs.create import Deal, Opened, draft_run
from arcade.runs.runtime import House
from arcade.storage.races import create_race
from puzzles.core.world import BadLevel, Level


@contextmanager
def _about_entrant(number: int) -> Iterator[None]:
    """Say whose fault a refusal is."""
    try:
        yield
    except (BadInput, BadAccess, BadLevel) as fault:
        raise BadInput(f"Entrant {number}: {fault}") from None


async def start_race(
    house: House, level: Level, entrants: Sequence[tuple[Setup, Access | None]]
) -> tuple[str, list[Opened]]:
    """The race's id and runs. If one entrant cannot start, none does."""
    race = f"c{secrets.token_hex(10)}"
    deal, drafts = Deal(level, shared_as=race), []
    for number, (setup, access) in enumerate(entrants, 1):
        with _about_entrant(number):
            drafts.append(await draft_run(deal, setup, access))
    return race, await house.start_all(drafts, partial(create_race, house.store, race))
