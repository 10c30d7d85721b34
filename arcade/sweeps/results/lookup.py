"""Finds a sweep by its id, or a suite's sweeps by its id or name."""

from arcade.errors import BadInput, NotFound
from arcade.storage.store import Store
from arcade.storage.sweeps.results import SweepData, list_suites, suite_data, sweep_data


async def find_data(store: Store, name: str) -> SweepData:
    """A name stands for the newest version of its suite. This sees unpublished sweeps, so it is for the operator."""
    try:
        return await sweep_data(store, name)
    except NotFound:
        found = [suite for suite in await list_suites(store, published_only=False) if name in (suite.id, suite.name)]
    if not found:
        raise NotFound("There is no sweep or suite with that id or name. List them with: arcade results")
    found = [suite for suite in found if suite.version == max(one.version for one in found)]
    if len(found) > 1:
        choices = "; ".join(f"{one.id} (version {one.version}, seed offset {one.seed_offset})" for one in found[:10])
        raise BadInput(
            f"{len(found)} suites have that name and version, and differ in their levels. Give an id: {choices}."
        )
    return await suite_data(store, found[0].id, published_only=False)
