"""Cuts the tiles out of a screenshot, and turns a plan into drags."""

from puzzles.cursor.drags import write_drag
from puzzles.families.jigsaw.cursor.layout import VACANT, VACANT_RIM, ScreenLayout, lay_out, reference_grid
from puzzles.grid.pixels import PAPER, Pixels, Point, colour_at, crop, find_grid
from puzzles.planner.plan import LOOK_AGAIN, Plan, Search


def find_layout(screenshot: Pixels) -> ScreenLayout:
    grid = find_grid(screenshot)
    place = reference_grid(grid.rows, grid.cols, grid.pitch)
    return lay_out(grid.rows, grid.cols, any(colour_at(screenshot, place.point((0, c))) != PAPER for c in (0, 1)))


def holds_tile(screenshot: Pixels, corner: Point) -> bool:
    x, y = corner
    return (colour_at(screenshot, corner), colour_at(screenshot, (x + 2, y + 2))) != (VACANT_RIM, VACANT)


def halved(tile: Pixels) -> Pixels:
    """A tile at the scale of the reference."""
    side, rgb, line = tile["width"] // 2, tile["rgb"], 3 * tile["width"]
    starts = (2 * y * line + 6 * x + channel for y in range(side) for x in range(side) for channel in range(3))
    means = bytes((rgb[at] + rgb[at + 3] + rgb[at + line] + rgb[at + line + 3] + 2) // 4 for at in starts)
    return {"width": side, "height": side, "rgb": means}


def by_cursor(screenshot: Pixels, search: Search) -> Plan:
    grid, slots, place = find_layout(screenshot)
    cells = {grid.point(cell, 0, 0): cell for cell in grid.cells()}
    found = [corner for corner in [*cells, *slots] if holds_tile(screenshot, corner)]
    corners = {f"tile{number}": corner for number, corner in enumerate(found)}
    tiles = {tile: crop(screenshot, corner, grid.pitch, grid.pitch) for tile, corner in corners.items()}
    reference = None
    if place:
        reference = crop(screenshot, (place.left, place.top), place.cols * place.pitch, place.rows * place.pitch)
        tiles = {tile: halved(picture) for tile, picture in tiles.items()}
    placed = {tile: list(cells[corner]) for tile, corner in corners.items() if corner in cells}
    plan = search({"rows": grid.rows, "cols": grid.cols, "tiles": tiles, "placed": placed, "reference": reference})
    if plan is None:
        return None
    # A tile goes back to a slot of its own, and only the next screenshot shows which.
    if taken_back := [move for move in plan if move.endswith(":tray")]:
        print(LOOK_AGAIN)
    half, drags = grid.pitch // 2, []
    for move in taken_back or plan:
        tile, target = move.split(":")
        row, _, col = target.partition(",")
        x, y = slots[0] if taken_back else grid.point((int(row), int(col)), 0, 0)
        drags.append(write_drag((corners[tile][0] + half, corners[tile][1] + half), (x + half, y + half)))
    return drags
