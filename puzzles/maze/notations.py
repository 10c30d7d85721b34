"""The other symbols in which mazes are published."""

from puzzles.files.notations import Notation, table
from puzzles.maze.line_art import BOX_DRAWING

STARTS, EXITS = "SsAP@", "EeGgBFTX"
EXITS_AFTER = {"S": "EGFTX", "s": "eg", "A": "B", "P": "EG", "@": "EG"}
"""The exits that go with each start. Another pair, such as P and B, is more likely a player and a crate."""
_ENDS = table(start=(STARTS, "S"), exit=(EXITS, "E"))
_FLOOR = table(floor=(" ._·", " "))
_BLOCKS = "█▓■⬛"

DIGITS = Notation(
    "a maze of 0 and 1", _ENDS | {"0": " ", "1": "#", "2": "S", "3": "E", "9": "E"}, "01", ("0", "1" + STARTS)
)
"""Either digit may be the wall."""
BLOCKS = Notation(
    "a maze of blocks", _ENDS | _FLOOR | table(wall=(_BLOCKS, "#"), floor=("░□⬜", " ")), _BLOCKS + "░□⬜"
)
LINES = Notation(
    "a maze of lines",
    _ENDS | {symbol: symbol for symbol in " +-|" + BOX_DRAWING},
    "+|" + BOX_DRAWING,
    ("-" + BOX_DRAWING, "|" + BOX_DRAWING),
)
UNDERSCORES = Notation("a maze of | and _", {symbol: symbol for symbol in " _|"}, "_|", ("_", "|"), distinctive=False)

NOTATIONS = (
    DIGITS,
    BLOCKS,
    LINES,
    UNDERSCORES,
    *(
        Notation(f"a maze with {wall} for wall", _ENDS | _FLOOR | {wall: "#"}, wall + ".", (wall,), distinctive=False)
        for wall in "#X*W"
    ),
    Notation("a Pac-Man maze", {"%": "#", " ": " ", "P": "S", ".": "E"}, "%", ("P", ".")),
)
