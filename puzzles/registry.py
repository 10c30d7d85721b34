"""Every family."""

from collections.abc import Mapping

from puzzles.core.family import Family
from puzzles.families.escape.family import ESCAPE
from puzzles.families.jigsaw.cursor.family import JIGSAW_CURSOR
from puzzles.families.jigsaw.family import JIGSAW
from puzzles.families.klotski.cursor.family import KLOTSKI_CURSOR
from puzzles.families.klotski.family import KLOTSKI
from puzzles.families.maze.family import MAZE
from puzzles.families.sokoban.family import SOKOBAN

FAMILIES: Mapping[str, Family] = {
    "sokoban": SOKOBAN,
    "maze": MAZE,
    "klotski": KLOTSKI,
    "jigsaw": JIGSAW,
    "klotski-cursor": KLOTSKI_CURSOR,
    "jigsaw-cursor": JIGSAW_CURSOR,
    "escape": ESCAPE,
}
