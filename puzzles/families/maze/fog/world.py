"""The rules of a maze in fog. Every view is made from a state, which holds only what its player has seen."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import replace
from heapq import nsmallest
from itertools import product
from typing import NamedTuple

from puzzles.core.blobs import Picture
from puzzles.core.world import HelperInput, Level, Move, Observation, Scene
from puzzles.families.maze.fog.generator import FAMILY, read_outline, secret_rows
from puzzles.families.maze.strategies import distance
from puzzles.families.maze.world import Maze
from puzzles.grid.cells import AXES_NOTE, WORDS, Cell, Diagram, marked, name, names

LEGEND = "Legend: # wall, . open, ? not seen yet, @ you, E exit"
LISTED_OPENINGS = 12
TILE = 8
"""A scene has the map in squares of this side, so that a move's patch does not grow with the maze."""


class State(NamedTuple):
    player: Cell
    known: tuple[str, ...]
    """The player's map: rows of `#`, spaces, `?` and `E`. A move that shows nothing new keeps the same tuple."""


class Area(NamedTuple):
    """A rectangle of cells. `bottom` and `right` are just beyond it."""

    top: int
    left: int
    bottom: int
    right: int


class FogMaze:
    """One level, under one secret seed."""

    scene_pictures: tuple[Picture, ...] = ()

    def __init__(self, level: Level, seed: str) -> None:
        self.outline = outline = read_outline(level)
        self.rows, self.cols = outline.size
        self.maze = Maze(replace(level, description={"rows": secret_rows(outline, seed)}))
        """Without the fog. No view may read it."""
        self._rows = [row.replace("S", " ") for row in self.maze.grid]
        cells = "".join(self._rows)
        self._columns = [cells[c :: self.cols] for c in range(self.cols)]
        # In the rows joined together: an open cell with fog after, before, under or over it.
        self._opening = re.compile(rf" (?:(?=\?)|(?<=\?.)|(?=.{{{self.cols - 1}}}\?)|(?<=\?.{{{self.cols}}}))", re.S)
        self.start = self._look(outline.start, tuple(marked(["?" * self.cols] * self.rows, [(outline.exit, "E")])))

    def parse(self, moves: str) -> list[Move]:
        return self.maze.parse(moves)

    def format_moves(self, moves: Sequence[Move]) -> str:
        return self.maze.format_moves(moves)

    def apply(self, state: State, move: Move) -> State:
        """A refusal names only the wall beside the player, which is in sight."""
        return self._look(self.maze.apply(state.player, move), state.known)

    def solved(self, state: State) -> bool:
        return state.player == self.outline.exit

    def in_sight(self, cell: Cell) -> tuple[Area, Area]:
        """The corridors across and down through a cell, each with the cells all round it."""
        r, c = cell
        row, column = self._rows[r], self._columns[c]
        return (
            Area(r - 1, row.rindex("#", 0, c), r + 2, row.index("#", c) + 1),
            Area(column.rindex("#", 0, r), c - 1, column.index("#", r) + 1, c + 2),
        )

    def _look(self, cell: Cell, known: tuple[str, ...]) -> State:
        changed: list[str] | None = None
        for top, left, bottom, right in self.in_sight(cell):
            for r in range(top, bottom):
                row, seen = (changed or known)[r], self._rows[r][left:right]
                if not row.startswith(seen, left):
                    changed = changed or list(known)
                    changed[r] = row[:left] + seen + row[right:]
        return State(cell, tuple(changed) if changed else known)

    def observe(self, state: State) -> Observation:
        diagram = Diagram([row.replace(" ", ".") for row in state.known]).draw([(state.player, "@")])
        return Observation(
            f"{diagram}\n{LEGEND}\n{AXES_NOTE}\n"
            f"You: {name(state.player)}\n"
            f"Exit: {name(self.outline.exit)}\n"
            f"Open from here: {self._describe_ways(state.player)}\n"
            f"Openings into the fog: {self._describe_openings(state)}"
        )

    def _describe_ways(self, player: Cell) -> str:
        (r, c), (across, down) = player, self.in_sight(player)
        lengths = {"l": c - across.left - 1, "u": r - down.top - 1, "r": across.right - c - 2, "d": down.bottom - r - 2}
        return ", ".join(f"{length} {WORDS[step]}" for step, length in lengths.items() if length)

    def _describe_openings(self, state: State) -> str:
        cells = [divmod(found.start(), self.cols) for found in self._opening.finditer("".join(state.known))]
        nearest = nsmallest(LISTED_OPENINGS, cells, key=lambda cell: distance(cell, state.player))
        more = f" and {len(cells) - len(nearest):,} further away" if len(cells) > len(nearest) else ""
        return f"{names(nearest)}{more}" or "none"

    def helper_input(self, state: State) -> HelperInput:
        return {
            "family": FAMILY,
            "rows": self.rows,
            "cols": self.cols,
            "grid": list(state.known),
            "player": list(state.player),
            "exit": list(self.outline.exit),
        }

    def render_text(self, state: State) -> list[str]:
        return [" ".join(row.replace("?", "·")) for row in marked(state.known, [(state.player, "@")])]

    def scene(self, state: State) -> Scene:
        """`tiles` has the player's map in squares of `tile` cells a side, by the `row,col` of each one's first cell.

        A tile is rows of `#`, spaces, `?` and `E`. `start`, `exit` and the `player` in `pieces` are `[row, col]`.
        """
        corners = _tile_corners([Area(0, 0, self.rows, self.cols)])
        return {
            "family": FAMILY,
            "rows": self.rows,
            "cols": self.cols,
            "start": list(self.outline.start),
            "exit": list(self.outline.exit),
            "tile": TILE,
            "tiles": {name(corner): _tile(state.known, corner) for corner in corners},
            "pieces": {"player": list(state.player)},
        }

    def move_patch(self, before: State, after: State) -> Scene:
        patch: Scene = {"pieces": {"player": list(after.player)}}
        if after.known != before.known:
            tiles = {corner: _tile(after.known, corner) for corner in _tile_corners(self.in_sight(after.player))}
            patch["tiles"] = {name(at): tile for at, tile in tiles.items() if tile != _tile(before.known, at)}
        return patch


def map_of(scene: Scene) -> list[str]:
    """The rows that a scene's tiles make."""
    side, tiles = scene["tile"], scene["tiles"]
    return [
        "".join(tiles[name((r - r % side, c))][r % side] for c in range(0, scene["cols"], side))
        for r in range(scene["rows"])
    ]


def _tile_corners(areas: Iterable[Area]) -> Iterable[Cell]:
    for top, left, bottom, right in areas:
        yield from product(range(top - top % TILE, bottom, TILE), range(left - left % TILE, right, TILE))


def _tile(known: Sequence[str], corner: Cell) -> list[str]:
    top, left = corner
    return [row[left : left + TILE] for row in known[top : top + TILE]]
