"""A view's observation in Gymnasium's forms: a string, an array of one size, or a dict of both."""

from collections.abc import Iterable, Sequence
from io import BytesIO
from typing import Any

import numpy as np
from gymnasium import spaces
from numpy.typing import NDArray
from PIL import Image

from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel
from puzzles.grid.canvas import UNSCALED_SIDE
from puzzles.grid.pixels import PAPER
from puzzles.gym.board import Board
from puzzles.gym.spaces import UnicodeText
from puzzles.views import IllustratedView, View

MIN_TEXT_LENGTH = 100_000
"""Most levels need far less, and so have equal spaces, which a vector environment requires."""

Frame = NDArray[np.uint8]
Size = tuple[int, int]
"""Width and height."""


def text_and_picture(view: View, workspace: Workspace) -> tuple[str, Image.Image]:
    """Several pictures are put side by side."""
    if isinstance(view, IllustratedView):  # Encoding its picture would take longer than drawing it.
        return view.caption(workspace), view.renderer.draw(view.world.scene(workspace.state))
    seen = view.observe(workspace)
    if not seen.pictures:
        raise BadLevel(f"A {view.family.name} level has no picture.")
    return seen.text, _side_by_side([Image.open(BytesIO(picture.data)) for picture in seen.pictures])


def as_frame(picture: Image.Image, size: Size) -> Frame:
    """At the top left, so that its coordinates stay the same. It is scaled down only if it does not fit."""
    picture.thumbnail(size)
    frame = np.zeros((size[1], size[0], 3), np.uint8)
    frame[: picture.height, : picture.width] = np.asarray(picture.convert("RGB"))
    return frame


def frame_size(view: View, pictures: Iterable[Size]) -> Size:
    """Screenshots have one size. A preset's other boards may be a little larger than those that were measured."""
    least = [] if view.by_cursor else [(UNSCALED_SIDE, UNSCALED_SIDE)]
    widths, heights = zip(*pictures, *least, strict=True)
    return max(widths), max(heights)


class Observer:
    """Makes observations that lie in one space, for boards like the examples."""

    def __init__(self, examples: Iterable[Board]) -> None:
        kinds, sizes, longest = set(), set[Size](), 0
        for board in examples:
            kinds.add((view := board.view).kind)
            if view.needs_vision:
                text, picture = text_and_picture(view, board.workspace)
                sizes.add(frame_size(view, [picture.size]))
            else:
                text = view.observe(board.workspace).text
            longest = max(longest, len(text))
        if len(kinds) > 1:
            raise BadLevel(f"The levels are observed in different ways: {' and '.join(sorted(kinds))}.")
        self.kind = view.kind
        self._text_length = max(MIN_TEXT_LENGTH, 2 * longest)
        self._size = frame_size(view, sizes)

    def space(self) -> spaces.Space[Any]:
        text = UnicodeText(self._text_length)
        if self.kind == "text":
            return text
        picture = spaces.Box(0, 255, (self._size[1], self._size[0], 3), np.uint8)
        return picture if self.kind == "picture" else spaces.Dict(text=text, picture=picture)

    def observe(self, board: Board, narration: Sequence[str] = ()) -> Any:
        """`narration` is what came of the last moves, where the board does not show it."""
        if self.kind == "text":
            text = board.view.observe(board.workspace).text
            return "\n\n".join([*narration, text]) if narration else text
        text, picture = text_and_picture(board.view, board.workspace)
        frame = as_frame(picture, self._size)
        return frame if self.kind == "picture" else {"text": "\n\n".join([*narration, text]), "picture": frame}


def _side_by_side(pictures: Sequence[Image.Image]) -> Image.Image:
    size = sum(one.width for one in pictures), max(one.height for one in pictures)
    canvas, left = Image.new("RGB", size, PAPER), 0
    for picture in pictures:
        canvas.paste(picture, (left, 0))
        left += picture.width
    return canvas
