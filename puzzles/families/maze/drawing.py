"""A maze as a picture."""

from PIL import Image

from puzzles.core.family import Renderer
from puzzles.core.world import Scene
from puzzles.families.maze.perception import EXIT, FOG, OPEN, PLAYER, from_picture
from puzzles.grid.canvas import WALL, WHITE, numbered_canvas

LEGEND = (
    "Dark squares are walls and white ones are open. The blue face is you, and the green square marked E is the exit."
)
GROUND = {"#": WALL, "E": EXIT, "?": FOG}


def draw(scene: Scene) -> Image.Image:
    canvas = numbered_canvas(scene["rows"], scene["cols"], least_pitch=17)
    for r, c in canvas.grid.cells():
        symbol = scene["grid"][r][c]
        canvas.fill_cell((r, c), GROUND.get(symbol, OPEN))
        if symbol == "E":
            canvas.write(canvas.grid.point((r, c)), "E", canvas.grid.pitch * 3 // 4, WHITE)
        elif symbol == "?":
            canvas.write(canvas.grid.point((r, c)), "?", canvas.grid.pitch // 2, WHITE)
    canvas.player(tuple(scene["pieces"]["player"]), PLAYER)
    return canvas.image


def renderer() -> Renderer:
    return Renderer(LEGEND, draw, from_picture)
