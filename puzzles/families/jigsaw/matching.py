"""Measures of how well a jigsaw's tiles match each other or the reference. Lower is better."""

from collections.abc import Callable
from itertools import permutations, product
from typing import Any

from puzzles.grid.cells import Cell
from puzzles.grid.pixels import Pixels

Edge = tuple[list[int], list[int]]
"""The colour values along one side of a tile, and those one pixel further in."""
Seams = dict[tuple[str, str, int, int], float]
"""The cost of (tile, neighbour, rows down, columns right)."""


def gap(one: list[int], other: list[int]) -> int:
    return sum(abs(a - b) for a, b in zip(one, other, strict=True))


def colours(picture: Pixels, xs: range, ys: range) -> list[int]:
    starts = (3 * (y * picture["width"] + x) for y in ys for x in xs)
    return [value for start in starts for value in picture["rgb"][start : start + 3]]


def edges(tile: Pixels) -> dict[Cell, Edge]:
    side = tile["width"]
    along = range(0, side, side // 40)
    rows = {y: colours(tile, along, range(y, y + 1)) for y in (0, 1, side - 2, side - 1)}
    cols = {x: colours(tile, range(x, x + 1), along) for x in (0, 1, side - 2, side - 1)}
    return {
        (-1, 0): (rows[0], rows[1]),
        (1, 0): (rows[side - 1], rows[side - 2]),
        (0, -1): (cols[0], cols[1]),
        (0, 1): (cols[side - 1], cols[side - 2]),
    }


def colour_jump(one: Edge, other: Edge) -> float:
    """How much the colour changes across a seam."""
    return gap(one[0], other[0])


def slope_break(one: Edge, other: Edge) -> float:
    """How far the change across a seam is from the change that both tiles lead up to."""
    return sum(abs(3 * (a - b) - (a_in - b_in)) for a, a_in, b, b_in in zip(*one, *other, strict=True))


def seam_costs(board: dict[str, Any], measure: Callable[[Edge, Edge], float]) -> Seams:
    sides = {tile: edges(picture) for tile, picture in board["tiles"].items()}
    seams = {}
    for (one, other), (dr, dc) in product(permutations(sides, 2), [(0, 1), (1, 0)]):
        seams[one, other, dr, dc] = seams[other, one, -dr, -dc] = measure(sides[one][dr, dc], sides[other][-dr, -dc])
    return seams


def reference_costs(board: dict[str, Any], samples: int) -> dict[tuple[str, Cell], float]:
    """How far each tile is from each cell of the reference, at `samples` by `samples` points."""
    side = board["reference"]["width"] // board["cols"]

    def sample(picture: Pixels, r: int = 0, c: int = 0) -> list[int]:
        xs, ys = (range(i * side + side // samples // 2, (i + 1) * side, side // samples) for i in (c, r))
        return colours(picture, xs, ys)

    tiles = {tile: sample(picture) for tile, picture in board["tiles"].items()}
    cells = {(r, c): sample(board["reference"], r, c) for r in range(board["rows"]) for c in range(board["cols"])}
    return {(tile, cell): gap(tiles[tile], cells[cell]) for tile in tiles for cell in cells}
