"""The family of a person's own tabs. It lists no level: the extension brings one for each run."""

from typing import NoReturn

from arcade.live.family import LiveFamily
from puzzles.core.family import lazily
from puzzles.core.world import BadLevel


def _only_from_the_extension(*_: object) -> NoReturn:
    raise BadLevel("A run on a browser tab starts from the extension, and cannot be forked or continued.")


TAB = LiveFamily(
    name="tab",
    title="Your own tab",
    tagline="Work on a real page, through the browser extension.",
    rules="",
    order=101,
    levels=tuple,
    observations=("both", "text", "picture"),
    board_guide="",
    strategies=tuple,
    program="A browser tab",
    world=_only_from_the_extension,
    parse=lazily("arcade.live.browser.actions:parse_tab_actions"),
    has_snapshots=False,
    text_name="tree",
    checker=None,
    runs_by_itself=True,
)
