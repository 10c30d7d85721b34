"""Sokoban's symbols, and the others in which its boards are published."""

import re
from collections.abc import Iterable

from puzzles.files.notations import Notation, table

_MEANINGS = {
    "#": "wall",
    "@": "the player",
    "+": "the player on a goal",
    "$": "a crate",
    "*": "a crate on a goal",
    ".": "a goal",
}
_FLOOR = table(floor=(" -_", " "))
_XSB = _FLOOR | {symbol: symbol for symbol in _MEANINGS if symbol != "."}
_GOALS = "?XxGgOoT"

SYMBOLS = _XSB | {".": "."} | dict(zip("pPbB", "@+$*", strict=True))
LEGEND = "# for wall, @ or + for the player, $ or * for a crate, . for a goal and a space for floor"


def written_as(meanings: str) -> str:
    """Sokoban's own symbols for these XSB symbols, ready for a pattern's brackets."""
    return re.escape("".join(symbol for symbol, own in SYMBOLS.items() if own in meanings))


NOTATIONS = (
    Notation("XSB", _XSB | {".": "."}, "#", ("@+", "$*"), distinctive=False),
    Notation(
        "TextArena and RAGEN",
        {"#": "#", "_": " ", " ": " ", "P": "@", "S": "+", "X": "$", "√": "*", "✓": "*", "O": "."},
        "#",
        ("PS", "X√✓", "OS√✓", "PO√✓_"),
    ),
    Notation(
        "reasoning-gym",
        {"+": "#", "-": " ", " ": " ", "*": "@", "%": "+", "@": "$", "$": "*", "X": "."},
        "+",
        ("*%", "@$"),
    ),
    Notation("gym-sokoban", dict(zip("0123456", "# .*$@+", strict=True)), "0", ("56", "34", "236"), distinctive=False),
    Notation("XSB with another goal", _XSB | table(goal=(_GOALS, ".")), "#", ("@+", "$", _GOALS), distinctive=False),
    Notation("XSB with o for a crate", _XSB | {".": ".", "o": "$"}, "#", ("@+", "o"), distinctive=False),
    Notation(
        "XSB with initials", _FLOOR | {"#": "#", "P": "@", "B": "$", ".": "."}, "#", ("P", "B", "."), distinctive=False
    ),
    Notation(
        "Sokoban in initials",
        table(
            wall=("#W", "#"),
            floor=(" -_.", " "),
            player=("PS@", "@"),
            both=("+", "+"),
            crate=("B", "$"),
            done=("*√", "*"),
            goal=("TGO", "."),
        ),
        "#W",
        ("PS@+", "B", "TGO"),
        distinctive=False,
    ),
)


def legend(notation: Notation, cells: Iterable[str]) -> list[str]:
    """A warning of how a board's symbols were read, since other programs give the same ones other meanings."""
    used = sorted(set(cells))
    read = [
        f"{symbol} as {meaning}"
        for own, meaning in _MEANINGS.items()
        for symbol in used
        if notation.symbols[symbol] == own != symbol
    ]
    return [f"The board was read in the symbols of {notation.name}: {', '.join(read)}."] if read else []
