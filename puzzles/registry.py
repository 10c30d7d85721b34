"""Every family."""

from collections.abc import Mapping

from puzzles.family import Family
from puzzles.jigsaw.family import JIGSAW
from puzzles.klotski.family import KLOTSKI
from puzzles.maze.family import MAZE
from puzzles.sokoban.family import SOKOBAN

FAMILIES: Mapping[str, Family] = {
    "sokoban": SOKOBAN,
    "maze": MAZE,
    "klotski": KLOTSKI,
    "jigsaw": JIGSAW,
}
