"""Reads a maze back from its picture."""

from puzzles.grid.pixels import Pixels, colour_at, find_grid
from puzzles.planner.plan import Plan, Search

OPEN = (252, 250, 245)
EXIT = (20, 140, 60)
FOG = (176, 168, 204)
PLAYER = (30, 100, 220)


def from_picture(picture: Pixels, search: Search) -> Plan:
    grid = find_grid(picture)
    symbols = {OPEN: " ", EXIT: "E", FOG: "?"}
    ground = {cell: symbols.get(colour_at(picture, grid.point(cell, 0.05, 0.05)), "#") for cell in grid.cells()}
    return search(
        {
            "rows": grid.rows,
            "cols": grid.cols,
            "grid": ["".join(ground[r, c] for c in range(grid.cols)) for r in range(grid.rows)],
            "player": next(list(cell) for cell in ground if colour_at(picture, grid.point(cell, 0.5, 0.27)) == PLAYER),
            "exit": next(list(cell) for cell in ground if ground[cell] == "E"),
        }
    )
