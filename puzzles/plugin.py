"""All that the author of a family imports. `puzzles.testing` has the conformance suite."""

from puzzles.core.family import FileFormat, Renderer, Strategy
from puzzles.core.solver import SearchLimits, Solver, SolveResult
from puzzles.core.world import BadLevel, IllegalMove
from puzzles.generation import SeededRandom
from puzzles.simple.family import LevelSpec, simple_family
from puzzles.simple.world import SimpleWorld

__all__ = [
    "BadLevel",
    "FileFormat",
    "IllegalMove",
    "LevelSpec",
    "Renderer",
    "SearchLimits",
    "SeededRandom",
    "SimpleWorld",
    "SolveResult",
    "Solver",
    "Strategy",
    "simple_family",
]
