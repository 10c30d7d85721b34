"""Draws a board to fit the terminal."""

import io
from collections.abc import Hashable
from typing import Any

from PIL import Image
from rich.color import Color
from rich.style import Style
from rich.text import Text

from arcade.cli.render.console import plain
from puzzles.core.blobs import Picture
from puzzles.core.world import World

SMALLEST_ROWS = 5
STYLES = {"#": "blue", r"[@+]": "bold yellow", r"\$": "bold red", r"\*": "bold green"}


class BoardViewport:
    """A board that is too large is cropped around the place that last changed."""

    def __init__(self, world: World[Any], *, colour: bool, crop: bool) -> None:
        self._world = world
        self._as_picture = colour and bool(world.scene_pictures)
        self._crop = crop
        self._lines = world.render_text(world.start)
        self._focus = (0, 0)

    def draw(self, state: Hashable, *, rows: int, columns: int) -> Text:
        rows = max(rows, SMALLEST_ROWS)
        if self._as_picture:
            return _mosaic(self._world.observe(state).pictures[0], rows, columns)
        lines = self._world.render_text(state)
        for r, (old, new) in enumerate(zip(self._lines, lines, strict=False)):
            if old != new:
                self._focus = r, next((c for c, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), 0)
        self._lines = lines
        if self._crop:
            across = _window(self._focus[1], columns, max(map(len, lines)))
            lines = [line[across] for line in lines[_window(self._focus[0], rows, len(lines))]]
        text = plain("\n".join(lines))
        text.no_wrap = True
        for pattern, style in STYLES.items():
            text.highlight_regex(pattern, style)
        return text


def _window(focus: int, size: int, length: int) -> slice:
    start = max(0, min(focus - size // 2, length - size))
    return slice(start, start + size)


def _mosaic(picture: Picture, rows: int, columns: int) -> Text:
    """A picture in half blocks, two pixels to a character."""
    image = Image.open(io.BytesIO(picture.data)).convert("RGB")
    image.thumbnail((columns, 2 * rows))
    raw, width = image.tobytes(), image.width
    colours = [Color.from_rgb(*raw[at : at + 3]) for at in range(0, len(raw), 3)]
    return Text("\n").join(
        Text.assemble(*(("▀", Style(color=colours[at], bgcolor=colours[at + width])) for at in range(top, top + width)))
        for top in range(0, (image.height - 1) * width, 2 * width)
    )
