"""The exact Sokoban solver: A* forward from the question, toward a table that grows backward from the goal."""

from puzzles.families.sokoban.solver.solver import open_solver

__all__ = ["open_solver"]
