"""Formats that look like a level file and are not played here. Each is refused by its name."""

import re
from collections.abc import Iterable

from puzzles.core.world import BadLevel
from puzzles.families.klotski import rush_hour

SAMPLE = 100_000
"""Characters in which a format shows itself."""

# What the file is, and the patterns that it must all match. These hold even if a board in the file could be played.
_BY_HEADER = (
    (
        "a Moving AI pathfinding map, which is not played here: it has no start or exit, and allows diagonal steps. "
        "To make a maze of it, leave out the header, write # for wall, and add S and E.",
        (r'^[ "]*type\W+(?:octile|tile)\b', r'^[ "]*height\W+\d'),
    ),
    (
        "a PuzzleScript game, which is not played here: it has rules of its own.",
        (r"(?i)^collisionlayers$", r"(?i)^(?:objects|legend|rules|levels)$"),
    ),
    ("a run's trace, and not a file of levels. Open it as a trace.", (r'^\{.{0,400}"type": ?"run_started"',)),
)
_BY_SHAPE = (
    (
        "a Moving AI scenario, which is not played here: it lists routes on a map, and holds no board.",
        (r"^ *version \d", r"\.map(?:\s+[\d.]+){7}"),
    ),
    (
        "in GNOME Klotski's format, which is not played here: only its * block may pass the - door. To play the board "
        "as Klotski, write a letter for each piece and . for an empty cell, above a line such as 'goal: A 3 1'.",
        (
            r"#[a-zA-Z #.]{0,60}\*[a-zA-Z #.*-]{0,60}#",
            r"#-+#|#-+ *\.|^[ \"]{0,20}-[a-z *]+#|#[a-z *]+-|^[ \"]{0,20}\.\.",
            r"#[ *b]{0,60}[ac-nq-z][a-z *.-]{0,60}#",
        ),
    ),
    (rush_hour.REFUSAL, (r"(?i)^[ \"]{0,20}car\W+orientation\W",)),
    (
        "a FrozenLake map, which is not played here: its ice is slippery and its holes end the game. To make a maze "
        "of it, write . for F and # for H.",
        (r"\bS[FH]{2,}\b", r"\b[FH]{2,}G\b"),
    ),
    (
        "a PDDL planning problem, which is not read here. Draw the board as a grid.",
        (r"(?i)\(define\s+\((?:problem|domain)\b",),
    ),
)


def refuse_by_header(content: str) -> None:
    _refuse(content, _BY_HEADER)


def refuse_by_shape(content: str, is_declared: bool) -> None:
    """For a file with no playable level in any family's own symbols. `is_declared` is whether it has a goal line."""
    _refuse(content, _BY_SHAPE)
    if rush_hour.is_in(content[:SAMPLE], is_declared):
        raise BadLevel(f"The file is {rush_hour.REFUSAL}")


def _refuse(content: str, formats: Iterable[tuple[str, Iterable[str]]]) -> None:
    sample = "\n".join(line.rstrip() for line in content[:SAMPLE].split("\n")) + "\n"
    for what, patterns in formats:
        if all(re.search(pattern, sample, re.MULTILINE) for pattern in patterns):
            raise BadLevel(f"The file is {what}")
