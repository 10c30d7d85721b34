"""A maze's symbols, and the others in which mazes are published."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from puzzles.families.maze.line_art import BOX_DRAWING, from_lines, from_underscores
from puzzles.files.formats import ForeignFormat, all_of
from puzzles.files.notations import Notation, table

SYMBOLS = table(wall=("#", "#"), floor=(" .", " "), start=("S", "S"), exit=("EG", "E"))
LEGEND = "# for wall, a space or . for floor, S for the start and E or G for the exit"

STARTS, EXITS = "SsAP@", "EeGgBFTX"
EXITS_AFTER = {"S": "EGFTX", "s": "eg", "A": "B", "P": "EG", "@": "EG"}
"""The exits that go with each start. Another pair, such as P and B, is more likely a player and a crate."""
_ENDS = table(start=(STARTS, "S"), exit=(EXITS, "E"))
_FLOOR = table(floor=(" ._·", " "))
_BLOCKS = "█▓■⬛"
_STROKES = {symbol: symbol for symbol in " +-|" + BOX_DRAWING}


@dataclass(frozen=True)
class MazeNotation(Notation):
    to_squares: Callable[[Sequence[str], list[str]], list[str]] | None = None
    """Makes a grid of walls that are drawn as lines. It gets a list to put warnings in."""
    corners: bool = False
    """Whether the corners may stand for ends that are not marked."""
    either_wall: bool = False
    """Whether the symbols of wall and floor may be meant the other way round."""
    warning: str = ""


NOTATIONS = (
    MazeNotation(
        "a maze of 0 and 1",
        _ENDS | {"0": " ", "1": "#", "2": "S", "3": "E", "9": "E"},
        "01",
        ("0", "1" + STARTS),
        corners=True,
        either_wall=True,
    ),
    MazeNotation(
        "a maze of blocks",
        _ENDS | _FLOOR | table(wall=(_BLOCKS, "#"), floor=("░□⬜", " ")),
        _BLOCKS + "░□⬜",
        corners=True,
    ),
    MazeNotation(
        "a maze of lines",
        _ENDS | _STROKES,
        "+|" + BOX_DRAWING,
        ("-" + BOX_DRAWING, "|" + BOX_DRAWING),
        to_squares=from_lines,
        corners=True,
    ),
    MazeNotation(
        "a micromouse maze",
        _ENDS | {"o": "+", "-": "-", "|": "|", " ": " "},
        "o|",
        ("o", "-", "|"),
        to_squares=from_lines,
    ),
    MazeNotation(
        "a maze of | and _",
        {symbol: symbol for symbol in " _|"},
        "_|",
        ("_", "|"),
        distinctive=False,
        to_squares=from_underscores,
        corners=True,
    ),
    *(
        MazeNotation(
            f"a maze with {wall} for wall", _ENDS | _FLOOR | {wall: "#"}, wall + ".", (wall,), distinctive=False
        )
        for wall in "#X*W"
    ),
    MazeNotation(
        "a maze of X and O",
        _ENDS | {"X": "#", "O": " "},
        "XO",
        ("X", "O", STARTS),
        distinctive=False,
        warning="X was read as wall and O as floor.",
    ),
    MazeNotation("a Pac-Man maze", {"%": "#", " ": " ", "P": "S", ".": "E"}, "%", ("P", ".")),
)

FOREIGN_FORMATS = (
    ForeignFormat(
        "a Moving AI pathfinding map, which is not played here: it has no start or exit, and allows diagonal steps. "
        "To make a maze of it, leave out the header, write # for wall, and add S and E.",
        all_of(r'^[ "]*type\W+(?:octile|tile)\b', r'^[ "]*height\W+\d'),
        conclusive=True,
    ),
    ForeignFormat(
        "a Moving AI scenario, which is not played here: it lists routes on a map, and holds no board.",
        all_of(r"^ *version \d", r"\.map(?:\s+[\d.]+){7}"),
    ),
    ForeignFormat(
        "a FrozenLake map, which is not played here: its ice is slippery and its holes end the game. To make a maze "
        "of it, write . for F and # for H.",
        all_of(r"\bS[FH]{2,}\b", r"\b[FH]{2,}G\b"),
    ),
)
