"""Reads the blocks from a screenshot, and turns a plan into drags."""

from puzzles.cursor.drags import write_drag
from puzzles.families.klotski.perception import read_blocks
from puzzles.grid.cells import STEPS
from puzzles.grid.pixels import Pixels, find_grid
from puzzles.planner.plan import Plan, Search


def by_cursor(screenshot: Pixels, search: Search) -> Plan:
    grid = find_grid(screenshot)
    seen = read_blocks(screenshot, grid)
    plan = search(seen)
    if plan is None:
        return None
    handles = {piece: tuple(cells[0]) for piece, cells in seen["pieces"].items()}
    drags = []
    for move in plan:
        piece, path = move.split(":")
        r, c = held = handles[piece]
        handles[piece] = (r + sum(STEPS[step][0] for step in path), c + sum(STEPS[step][1] for step in path))
        drags.append(write_drag(grid.point(held), grid.point(handles[piece])))
    return drags
