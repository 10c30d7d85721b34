"""Every family."""

from collections.abc import Mapping

from puzzles.escape.family import ESCAPE
from puzzles.family import Family
from puzzles.jigsaw.family import JIGSAW
from puzzles.jigsaw_cursor.family import JIGSAW_CURSOR
from puzzles.klotski.family import KLOTSKI
from puzzles.klotski_cursor.family import KLOTSKI_CURSOR
from puzzles.maze.family import MAZE
from puzzles.sokoban.family import SOKOBAN

FAMILIES: Mapping[str, Family] = {
    "sokoban": SOKOBAN,
    "maze": MAZE,
    "klotski": KLOTSKI,
    "jigsaw": JIGSAW,
    "klotski-cursor": KLOTSKI_CURSOR,
    "jigsaw-cursor": JIGSAW_CURSOR,
    "escape": ESCAPE,
}
