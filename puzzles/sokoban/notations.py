"""The other symbols in which Sokoban boards are published."""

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
_XSB = table(wall=("#", "#"), floor=(" -_", " "), player=("@", "@"), both=("+", "+"), crate=("$", "$"), done=("*", "*"))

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
    Notation("XSB with ? for a goal", _XSB | {"?": "."}, "#", ("@+", "$", "?"), distinctive=False),
    Notation("XSB with o for a crate", _XSB | {".": ".", "o": "$"}, "#", ("@+", "o"), distinctive=False),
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
