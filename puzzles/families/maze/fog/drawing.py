"""A player's map as a picture."""

from PIL import Image

from puzzles.core.family import Renderer
from puzzles.core.world import Scene
from puzzles.families.maze import drawing
from puzzles.families.maze.fog.world import map_of
from puzzles.families.maze.perception import from_picture

LEGEND = f"{drawing.LEGEND} Lilac squares marked ? are fog: you have not seen them yet."


def draw(scene: Scene) -> Image.Image:
    return drawing.draw(scene | {"grid": map_of(scene)})


def renderer() -> Renderer:
    return Renderer(LEGEND, draw, from_picture)
