"""A warehouse as a picture."""

from PIL import Image

from puzzles.core.family import Renderer
from puzzles.core.world import Scene
from puzzles.families.sokoban.perception import CRATE, FLOOR, GOAL, PLAYER, from_picture
from puzzles.grid.canvas import WALL, numbered_canvas

LEGEND = (
    "Dark squares are walls and white ones are floor. A green square with a ring is a goal. A brown box with a cross "
    "is a crate, and the blue face is you. Green around a crate or around you is a goal underneath."
)
GROUND = {"#": WALL, " ": FLOOR, ".": GOAL}
RING = (20, 110, 50)
PLANK = (110, 66, 20)


def draw(scene: Scene) -> Image.Image:
    canvas = numbered_canvas(scene["rows"], scene["cols"], least_pitch=20)
    pen, stroke = canvas.pen, max(1, canvas.grid.pitch // 18)
    for r, c in canvas.grid.cells():
        if (symbol := scene["grid"][r][c]) in GROUND:
            canvas.fill_cell((r, c), GROUND[symbol])
        if symbol == ".":
            pen.ellipse(canvas.box((r, c), 0.3), outline=RING, width=stroke + 1)
    for piece, (r, c) in scene["pieces"].items():
        if piece == "player":
            canvas.player((r, c), PLAYER)
        else:
            left, top, right, bottom = canvas.box((r, c), 0.16)
            pen.rectangle((left, top, right, bottom), CRATE, PLANK, stroke)
            pen.line((left + 1, top + 1, right - 1, bottom - 1), PLANK, stroke)
            pen.line((left + 1, bottom - 1, right - 1, top + 1), PLANK, stroke)
    return canvas.image


def renderer() -> Renderer:
    return Renderer(LEGEND, draw, from_picture)
