"""The rules of a jigsaw."""

from collections.abc import Sequence
from functools import cached_property
from itertools import permutations, product

from PIL import Image

from puzzles.core.blobs import Picture
from puzzles.core.world import HelperInput, IllegalMove, Level, Move, Observation, Scene
from puzzles.families.jigsaw import drawing, notation
from puzzles.families.jigsaw.photo import read_cut
from puzzles.generation import shuffled
from puzzles.grid.canvas import jpeg, raw_pixels
from puzzles.grid.cells import Cell, name

Position = tuple[Cell | None, ...]
"""Each tile's cell, or None in the tray, in the order of `Jigsaw.tiles`."""

NOT_RIGHT = "The board is full, but the picture is not right."
# Consonants that are hard to misread. With no digits, no id looks like a cell or a rank.
IDS = ["".join(pair) for pair in permutations("BCDFGHKMNPRSTVXZ", 2)]


class Jigsaw:
    """One level, described by its `photo`, `rows`, `cols` and `reference`, and shuffled by the secret seed."""

    def __init__(self, level: Level, seed: str) -> None:
        self.cut, self.has_reference = read_cut(level)
        self.rows, self.cols = self.cut.rows, self.cut.cols
        self.cells = list(product(range(self.rows), range(self.cols)))
        self.homes = shuffled(self.cells, seed, "tray")
        self.tiles = shuffled(IDS, seed, "ids")[: len(self.cells)]
        self.start: Position = (None,) * len(self.tiles)

    @cached_property
    def scene_pictures(self) -> tuple[Picture, ...]:
        return (drawing.sheet(list(self.images.values()), self.rows, self.cols, self.cut.side), *self._reference)

    def parse(self, moves: str) -> list[Move]:
        return notation.parse(moves)

    def format_moves(self, moves: Sequence[Move]) -> str:
        return " ".join(moves)

    def apply(self, state: Position, move: Move) -> Position:
        tile, cell = notation.read(move)
        if tile not in self.tiles:
            raise IllegalMove(f"there is no tile {tile}. The tiles are {' '.join(self.tiles)}")
        index = self.tiles.index(tile)
        if cell == state[index]:
            raise IllegalMove(f"{tile} is already {f'at {name(cell)}' if cell else 'in the tray'}")
        if cell and cell not in self.cells:
            raise IllegalMove(f"{name(cell)} is off the board, which runs from 0,0 to {name(self.cells[-1])}")
        if cell and cell in state:
            holder = self.tiles[state.index(cell)]
            raise IllegalMove(f"{name(cell)} is taken by {holder}. Move that tile first, as in {holder}:tray")
        return (*state[:index], cell, *state[index + 1 :])

    def solved(self, state: Position) -> bool:
        placed = [(cell, home) for cell, home in zip(state, self.homes, strict=True) if cell]
        return len(placed) == len(state) and all(cell == home or self.cut.alike(cell, home) for cell, home in placed)

    def observe(self, state: Position) -> Observation:
        placed = {cell: tile for tile, cell in zip(self.tiles, state, strict=True) if cell}
        loose = {tile: self.images[tile] for tile, cell in zip(self.tiles, state, strict=True) if not cell}
        side = self.cut.side
        pictures = (
            drawing.board({cell: self.images[tile] for cell, tile in placed.items()}, self.rows, self.cols, side),
            *([drawing.tray(loose, self.cols, side)] if loose else []),
            *self._reference,
        )
        lines = [
            "  " + " ".join(f"{c:>2}" for c in range(self.cols)),
            *(f"{r} {line}" for r, line in enumerate(self.render_text(state))),
            "Legend: two letters are a tile's id, .. is an empty cell. Cells are row,col.",
            f"Placed: {' '.join(f'{placed[cell]}:{name(cell)}' for cell in sorted(placed)) or 'nothing'}",
            f"Tray: {' '.join(loose) or 'empty'}",
            f"Pictures, in order: {', '.join(picture.label for picture in pictures)}",
        ]
        if not loose and not self.solved(state):
            lines.append(NOT_RIGHT)
        return Observation("\n".join(lines), pictures)

    def helper_input(self, state: Position) -> HelperInput:
        return {
            "family": "jigsaw",
            "rows": self.rows,
            "cols": self.cols,
            "tiles": {tile: raw_pixels(image) for tile, image in self.images.items()},
            "placed": {tile: list(cell) for tile, cell in zip(self.tiles, state, strict=True) if cell},
            "tray": [tile for tile, cell in zip(self.tiles, state, strict=True) if not cell],
            "reference": raw_pixels(self.cut.whole) if self.has_reference else None,
        }

    def render_text(self, state: Position) -> list[str]:
        placed = dict(zip(state, self.tiles, strict=True))
        return [" ".join(placed.get((r, c), "..") for c in range(self.cols)) for r in range(self.rows)]

    def scene(self, state: Position) -> Scene:
        """`tiles` has the ids in the tray's order, and `pieces` has each one's `[row, col]` or `tray`.

        `sheet` is the hash of one picture of the tiles in that order, and `reference` that of any finished picture.
        """
        return {
            "family": "jigsaw",
            "rows": self.rows,
            "cols": self.cols,
            "tiles": list(self.tiles),
            "sheet": self.scene_pictures[0].hash,
            **({"reference": self._reference[0].hash} if self._reference else {}),
            "pieces": {tile: list(cell) if cell else "tray" for tile, cell in zip(self.tiles, state, strict=True)},
        }

    @cached_property
    def images(self) -> dict[str, Image.Image]:
        """Each tile, in the order of the tray."""
        return {tile: self.cut.tile(home) for tile, home in zip(self.tiles, self.homes, strict=True)}

    @cached_property
    def _reference(self) -> tuple[Picture, ...]:
        return (jpeg("Reference", self.cut.whole),) if self.has_reference else ()
