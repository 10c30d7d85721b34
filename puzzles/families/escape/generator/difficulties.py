"""What each preset asks of a room."""

from dataclasses import dataclass
from typing import Literal

Barrier = Literal["key", "code", "tool", "combination", "favour"]
Herring = Literal["none", "plain", "rumour"]
"""A plain one can be ruled out by itself, and a rumour only by another clue."""


@dataclass(frozen=True)
class Difficulty:
    name: str
    blurb: str
    rooms: tuple[int, ...]
    loops: int
    shut_doors: int
    """How many of the barriers stand between rooms."""
    barriers: tuple[tuple[Barrier, ...], ...]
    """A room has one of these sets."""
    codes: tuple[tuple[tuple[str, ...], Herring], ...]
    """For each code in the order of play, the kinds that it may be, and its red herring."""
    people: int
    par: range
    keepsake: bool = False
    """Whether there is also something to find before leaving."""
    duds: int = 0
    """Items that are no use."""
    mystery: bool = False


PLAIN = ("number", "word")

DIFFICULTIES = (
    Difficulty(
        "easy",
        "Two rooms, a key, a tool, and a code that is written down.",
        rooms=(2,),
        loops=0,
        shut_doors=1,
        barriers=(("key", "code", "tool"), ("key", "code", "favour")),
        codes=((PLAIN, "none"),),
        people=0,
        par=range(9, 18),
    ),
    Difficulty(
        "medium",
        "Three or four rooms, and two codes that may need piecing together.",
        rooms=(3, 4),
        loops=0,
        shut_doors=2,
        barriers=(("key", "key", "code", "code", "combination"), ("key", "code", "code", "combination", "favour")),
        codes=(
            (("number", "word", "halves"), "plain"),
            (("number", "word", "thirds", "backwards", "sum", "pictures"), "none"),
        ),
        people=1,
        par=range(21, 35),
        duds=1,
    ),
    Difficulty(
        "hard",
        "Six or seven rooms, three codes to work out, and clues that mislead.",
        rooms=(6, 7),
        loops=1,
        shut_doors=3,
        barriers=(
            ("key", "key", "code", "code", "code", "tool", "combination", "favour"),
            ("key", "key", "code", "code", "code", "tool", "combination", "combination"),
        ),
        codes=(
            (("backwards", "sum", "difference", "pictures"), "plain"),
            (("counts", "rota"), "rumour"),
            (("initials", "guesses"), "none"),
        ),
        people=2,
        par=range(48, 72),
        keepsake=True,
        duds=1,
    ),
    Difficulty(
        "mystery",
        "Four suspects and a locked room. Prove who did it, to what, why and how.",
        rooms=(5, 6),
        loops=1,
        shut_doors=1,
        barriers=(("key", "code", "tool"), ("key", "code", "combination"), ("key", "code", "favour", "tool")),
        codes=((("halves", "backwards", "sum", "difference"), "none"),),
        people=4,
        par=range(35, 56),
        mystery=True,
    ),
)
