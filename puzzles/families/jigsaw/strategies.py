"""The planner's ways to assemble a jigsaw: by the reference when there is one, and by the seams when not."""

from collections.abc import Callable, Iterator
from itertools import product
from typing import Any

from puzzles.families.jigsaw.matching import Edge, Seams, colour_jump, reference_costs, seam_costs, slope_break
from puzzles.grid.cells import STEPS, Cell
from puzzles.planner.plan import Plan
from puzzles.planner.search import best_first, first_plan

Layout = dict[Cell, str]
Attempt = tuple[tuple[str, ...], float]
"""The tiles laid so far, and their total misfit."""
Misfit = Callable[[str, Cell, Layout], float]
"""How badly a tile suits a cell, given the tiles laid so far."""


def seam_misfit(seams: Seams) -> Misfit:
    def misfit(tile: str, cell: Cell, layout: Layout) -> float:
        around = ((layout.get((cell[0] + dr, cell[1] + dc)), dr, dc) for dr, dc in STEPS.values())
        costs = [seams[tile, other, dr, dc] for other, dr, dc in around if other]
        return sum(costs) / max(len(costs), 1)

    return misfit


def misfit_for(board: dict[str, Any], measure: Callable[[Edge, Edge], float], samples: int) -> Misfit:
    if not board["reference"]:
        return seam_misfit(seam_costs(board, measure))
    costs = reference_costs(board, samples)
    return lambda tile, cell, layout: costs[tile, cell]


def tiles_of(board: dict[str, Any]) -> list[str]:
    """Ordered by their pixels, so that ties fall the same way however they were shuffled."""
    return sorted(board["tiles"], key=lambda tile: board["tiles"][tile]["rgb"])


def moves_for(board: dict[str, Any], layout: Layout) -> Plan:
    """Take back the tiles that the layout puts elsewhere, then lay it."""
    wrong = [tile for tile, (r, c) in board["placed"].items() if layout[r, c] != tile]
    laid = [f"{tile}:{r},{c}" for (r, c), tile in layout.items() if board["placed"].get(tile) != [r, c]]
    return [f"{tile}:tray" for tile in wrong] + laid


def grow(board: dict[str, Any], first: str, seams: Seams) -> Layout:
    """Spread from one tile, always laying the one that beats its runner-up by most. The frame is found last."""
    layout, loose, misfit = {(0, 0): first}, [tile for tile in tiles_of(board) if tile != first], seam_misfit(seams)
    while loose:
        rows, cols = {r for r, _ in layout}, {c for _, c in layout}
        choices = []
        for r, c in {(r + dr, c + dc) for r, c in layout for dr, dc in STEPS.values()} - layout.keys():
            if len(rows | {r}) <= board["rows"] and len(cols | {c}) <= board["cols"]:
                costs = [misfit(tile, (r, c), layout) for tile in loose]
                best, runner_up = sorted([*costs, 1e9])[:2]
                choices.append((best / (runner_up + 1), (r, c), loose[costs.index(best)]))
        _, cell, tile = min(choices)
        layout[cell] = tile
        loose.remove(tile)
    top, left = min(layout)
    return {(r - top, c - left): tile for (r, c), tile in layout.items()}


def surest_first(board: dict[str, Any]) -> Plan:
    """Lay the clearest matches first, and leave the doubtful tiles until few cells remain."""
    layout: Layout = {}
    if board["reference"]:
        costs = reference_costs(board, samples=8)
        for tile, cell in sorted(costs, key=costs.__getitem__):
            if cell not in layout and tile not in layout.values():
                layout[cell] = tile
        print(f"Compared {len(costs):,} pairs of a tile and a cell of the reference.")
    else:
        seams = seam_costs(board, slope_break)
        misfit = seam_misfit(seams)
        layouts = [grow(board, first, seams) for first in tiles_of(board)[:4]]
        layout = min(layouts, key=lambda laid: sum(misfit(tile, cell, laid) for cell, tile in laid.items()))
        print(f"Compared {len(seams) // 2:,} seams, and kept the smoothest of {len(layouts)} pictures.")
    return moves_for(board, layout)


def fill(board: dict[str, Any], cells: list[Cell], misfit: Misfit, priority: Callable[[int, float], float]) -> Plan:
    """Search the ways to fill the cells in this order, by `priority(tiles laid, their total misfit)`."""
    tiles = tiles_of(board)

    def lay(state: Attempt) -> Iterator[tuple[str, Attempt]]:
        laid, total = state
        layout = dict(zip(cells, laid, strict=False))
        for tile in tiles:
            if tile not in laid:
                yield tile, ((*laid, tile), total + misfit(tile, cells[len(laid)], layout))

    nothing: Attempt = ((), 0.0)
    visits = best_first(nothing, lay, lambda depth, state: priority(depth, state[1]))
    plan = first_plan(visits, lambda state: len(state[0]) == len(cells), budget=2_000)
    return None if plan is None else moves_for(board, dict(zip(cells, plan, strict=True)))


def row_by_row(board: dict[str, Any]) -> Plan:
    """Fill in reading order, always extending the attempt that has the least misfit for each tile."""
    cells = list(product(range(board["rows"]), range(board["cols"])))
    return fill(board, cells, misfit_for(board, colour_jump, samples=4), lambda laid, total: total / laid**2)


def middle_out(board: dict[str, Any]) -> Plan:
    """Fill outwards from the middle, always extending the attempt that has the least misfit in all."""
    rows, cols = board["rows"], board["cols"]
    cells = sorted(product(range(rows), range(cols)), key=lambda at: abs(at[0] - rows // 2) + abs(at[1] - cols // 2))
    return fill(board, cells, misfit_for(board, slope_break, samples=2), lambda laid, total: total)
