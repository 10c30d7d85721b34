"""Reads a warehouse back from its picture."""

from puzzles.grid.pixels import Pixels, colour_at, find_grid
from puzzles.planner.plan import Plan, Search

FLOOR = (252, 250, 245)
GOAL = (150, 220, 160)
CRATE = (214, 150, 70)
PLAYER = (30, 100, 220)


def from_picture(picture: Pixels, search: Search) -> Plan:
    grid = find_grid(picture)
    ground = {cell: colour_at(picture, grid.point(cell, 0.05, 0.05)) for cell in grid.cells()}
    upon = {cell: colour_at(picture, grid.point(cell, 0.5, 0.27)) for cell in grid.cells()}
    return search(
        {
            "rows": grid.rows,
            "cols": grid.cols,
            "walls": [list(cell) for cell in ground if ground[cell] not in (FLOOR, GOAL)],
            "goals": [list(cell) for cell in ground if ground[cell] == GOAL],
            "crates": [list(cell) for cell in upon if upon[cell] == CRATE],
            "player": next(list(cell) for cell in upon if upon[cell] == PLAYER),
        }
    )
