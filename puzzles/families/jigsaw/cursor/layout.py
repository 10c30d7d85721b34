"""Where a jigsaw's board, tray and reference lie on the screen. It depends only on the jigsaw's size."""

from typing import NamedTuple

from puzzles.grid.pixels import Grid, Point

TOP = 44
BOARD_LEFT = 24
BOARD_SPAN = 480
TRAY = (520, TOP, 456, 684)
"""Left, top, width and height."""
SLOT_GAP = 6
HEADING = 40
"""The room for the word above the reference."""
VACANT = (214, 210, 200)
VACANT_RIM = (236, 232, 222)


class ScreenLayout(NamedTuple):
    board: Grid
    slots: list[Point]
    """The top left of each tile's own place in the tray."""
    reference: Grid | None
    """At half the board's scale."""


def lay_out(rows: int, cols: int, has_reference: bool) -> ScreenLayout:
    """The layout with the largest tiles that fit."""
    left, top, width, height = TRAY
    pitch = BOARD_SPAN // max(rows, cols) // 8 * 8
    while True:
        step = pitch + SLOT_GAP
        across, down = (width - SLOT_GAP) // step, (height - SLOT_GAP) // step
        tallest = rows * pitch * 3 // 2 + HEADING if has_reference else 0
        if across * down >= rows * cols and tallest <= height + 4:
            break
        pitch -= 8
    left += (width - across * step + SLOT_GAP) // 2
    slots = [(left + index % across * step, top + SLOT_GAP + index // across * step) for index in range(rows * cols)]
    return ScreenLayout(
        Grid(BOARD_LEFT, TOP, pitch, rows, cols), slots, reference_grid(rows, cols, pitch) if has_reference else None
    )


def reference_grid(rows: int, cols: int, pitch: int) -> Grid:
    """Where the reference goes, under a board of this size."""
    return Grid(BOARD_LEFT, TOP + rows * pitch + HEADING, pitch // 2, rows, cols)
