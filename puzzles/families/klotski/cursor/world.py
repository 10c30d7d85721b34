"""Turns drags into Klotski moves."""

from PIL import Image

from puzzles.core.world import BadLevel, IllegalMove, Level, Move
from puzzles.cursor.drags import SCREEN, Drag
from puzzles.cursor.world import HEIGHT, WIDTH, CursorWorld
from puzzles.families.klotski.drawing import LEAST_PITCH, draw_blocks
from puzzles.families.klotski.world import Klotski, Position
from puzzles.grid.canvas import Canvas, png
from puzzles.grid.cells import STEPS, Cell
from puzzles.grid.pixels import Grid

MARGIN = 36
MAX_PITCH = 128


class KlotskiCursor(CursorWorld[Position]):
    """A piece moves by as many cells as the cursor does, along the shortest clear way, so a drag is one move."""

    inner: Klotski
    encode = staticmethod(png)

    def __init__(self, level: Level, seed: str) -> None:
        inner = Klotski(level)
        super().__init__(inner, _centred(inner.rows, inner.cols))

    def hit_test(self, state: Position, drag: Drag) -> Move:
        inner, owners = self.inner, self.inner.owners(state)
        pressed, dropped = self.grid.cell_at(drag.press), self.grid.cell_at(drag.release)
        if pressed is None:
            raise IllegalMove("the drag missed: it began outside the board")
        if pressed not in owners:
            raise IllegalMove(
                f"the drag missed: it began on {'an empty space' if pressed in inner.floor else 'a wall'}"
            )
        if dropped is None:
            raise IllegalMove("the block was dropped off the board, so it stays where it was")
        if dropped == pressed:
            raise IllegalMove("the drag was too short: it ended in the square where it began")
        piece = owners[pressed]
        body = {cell for cell, owner in owners.items() if owner == piece}
        free = inner.floor.difference(owners) | body
        shift = (dropped[0] - pressed[0], dropped[1] - pressed[1])
        landing = _shifted(body, shift)
        if not all(0 <= r < inner.rows and 0 <= c < inner.cols for r, c in landing):
            raise IllegalMove("part of the block would be off the board there")
        if not landing <= free:
            obstacle = "another block" if landing <= inner.floor else "a wall"
            raise IllegalMove(f"the block is blocked: it would overlap {obstacle} there")
        path = _shortest_path(body, free, shift)
        if path is None:
            raise IllegalMove("the path is blocked: the block would fit there, but has no clear way to slide there")
        return f"{piece}:{path}"

    def paint(self, state: Position) -> Image.Image:
        canvas = Canvas(SCREEN, self.grid)
        draw_blocks(canvas, self.inner.scene(state), lettered=False)
        return canvas.image


def _centred(rows: int, cols: int) -> Grid:
    width, height = WIDTH - 2 * MARGIN, HEIGHT - 2 * MARGIN
    pitch = min(MAX_PITCH, width // cols, height // rows)
    if pitch < LEAST_PITCH:
        raise BadLevel(
            f"A board of {rows} by {cols} cells is too large to draw legibly: the screen holds "
            f"{height // LEAST_PITCH} rows and {width // LEAST_PITCH} columns. Play it as klotski."
        )
    return Grid((WIDTH - cols * pitch) // 2, (HEIGHT - rows * pitch) // 2, pitch, rows, cols)


def _shifted(cells: set[Cell], by: Cell) -> set[Cell]:
    return {(r + by[0], c + by[1]) for r, c in cells}


def _shortest_path(body: set[Cell], free: frozenset[Cell], goal: Cell) -> str | None:
    """Ties go to left, up, right, down, in that order, so that a replay finds the same path."""
    paths, queue = {(0, 0): ""}, [(0, 0)]
    for r, c in queue:
        if (r, c) == goal:
            return paths[goal]
        for step, (dr, dc) in STEPS.items():
            if (shift := (r + dr, c + dc)) not in paths and _shifted(body, shift) <= free:
                paths[shift] = paths[r, c] + step
                queue.append(shift)
    return None
