"""What a kind of live world provides: a running program that can be looked at and acted on."""

from abc import ABC, abstractmethod
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

from puzzles.core.blobs import Picture
from puzzles.core.world import HelperInput, Move

Point = tuple[int, int]
"""In pixels of the screenshot, from its top left."""


class Verdict(NamedTuple):
    """The judgement of a world's own checker. It is final: no move can follow it."""

    solved: bool
    text: str
    """A sentence for the player and the audience."""


class Acted(NamedTuple):
    narration: str
    """What was done, in a sentence that names its target: `Clicked the button "Submit".`"""
    path: tuple[Point, ...] = ()
    """Where the cursor went: one point for a click, several for a drag, and none for a key."""
    detail: str = ""
    """More for the player than the audience needs, such as a tool's answer."""


@dataclass(frozen=True, kw_only=True)
class View:
    """The program as it stands."""

    heading: str
    """What every player is told, such as the goal."""
    text: str
    """The screen as text. A player who sees only pictures never gets it."""
    screenshot: Picture
    about: Mapping[str, str] = field(default_factory=dict)
    """What the audience sees beside the screenshot: any of `goal`, `note`, `title` and `address`."""
    data: HelperInput = field(default_factory=dict)
    """`text` as a helper gets it."""
    verdict: Verdict | None = None


class Screen(ABC):
    """One running copy of a world. No two of its coroutines run at once, and any may raise `SessionFailed`."""

    begun: str | None = None
    """Where actions have real effects, `act` sets this to one's narration before it has any."""

    @abstractmethod
    async def act(self, move: Move, *, by_picture: bool = False) -> Acted:
        """Return once the program has settled. Raises `IllegalMove`, having changed nothing.

        A player who goes `by_picture` may not use the screen's text, or learn it from a refusal.
        """

    @abstractmethod
    async def look(self) -> View: ...

    @abstractmethod
    async def close(self) -> None:
        """It never raises, or waits long, whatever state the program is in."""


class LiveWorld(ABC):
    """One run's level. It holds processes only while one of its screens is open."""

    @abstractmethod
    async def open(self) -> Screen:
        """A new copy, at the level's start. Raises `SessionFailed` or `OverLimit`, having left nothing open."""
