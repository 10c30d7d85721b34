"""Formats that look like a level file and are not played here. Each is refused by its name."""

import re

from puzzles.world import BadLevel

SAMPLE = 100_000
"""Characters in which a format shows itself."""
RUSH_HOUR = (
    "Rush Hour, which is not played here: its cars move only along their length, and Klotski's pieces slide in all "
    "four directions. To play it as Klotski, draw it as a grid with . for an empty cell and # for wall, above a line "
    "such as 'goal: A 2 4'."
)

# What the file is, and the patterns that it must all match.
_FORMATS = (
    (
        "a Moving AI pathfinding map, which is not played here: it has no start or exit, and allows diagonal steps. "
        "To make a maze of it, leave out the header, write # for wall, and add S and E.",
        (r'^[ "]*type\W+(?:octile|tile)\b', r'^[ "]*height\W+\d'),
    ),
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
    (
        RUSH_HOUR,
        (
            r"(?<![\w.])(?=[A-Zox.]{0,34}(?:AA|XX))(?=[A-Zx]{0,35}[o.])(?:[A-Zox.]{36}|[A-Zox.]{49}|[A-Zox.]{64})(?![\w.])",
        ),
    ),
    (RUSH_HOUR, (r"(?<![\w.])(?=[a-z.]{0,34}(?:aa|xx))(?=[a-z]{0,35}\.)[a-z.]{36}(?![\w.])",)),
    (RUSH_HOUR, (r"(?:^ {0,20}(?:[A-Zox] ?){6}\n){6}", r"o ?o", r"A ?A|X ?X")),
    (RUSH_HOUR, (r"(?i)^[ \"]{0,20}car\W+orientation\W",)),
    (
        "a FrozenLake map, which is not played here: its ice is slippery and its holes end the game. To make a maze "
        "of it, write . for F and # for H.",
        (r"\bS[FH]{2,}\b", r"\b[FH]{2,}G\b"),
    ),
    ("a PuzzleScript game, which is not played here: it has rules of its own.", (r"(?i)^collisionlayers$",)),
    (
        "a PDDL planning problem, which is not read here. Draw the board as a grid.",
        (r"(?i)\(define\s+\((?:problem|domain)\b",),
    ),
)


def refuse_other_formats(content: str) -> None:
    sample = re.sub(r"(?<![ \t])[ \t]+\n", "\n", content[:SAMPLE] + "\n")
    for what, patterns in _FORMATS:
        if all(re.search(pattern, sample, re.MULTILINE) for pattern in patterns):
            raise BadLevel(f"The file is {what}")
