"""Klotski for searching: a whole layout is one integer, in which pieces of the same shape are not told apart."""

from collections.abc import Iterator
from functools import cache
from typing import Any

Layout = int
"""The low bits are the empty cells. Above them, each shape has a layer with a bit at each piece's first cell."""
Slide = tuple[int, str]
"""A piece's bit in a layout, and its path."""


def mask(text: str, symbols: str) -> int:
    """A bit for each character that is one of the symbols."""
    return int(text[::-1].translate({code: "01"[chr(code) in symbols] for code in range(128)}), 2)


class Packing:
    """How the layouts of one board are packed into integers."""

    def __init__(self, board: dict[str, Any]) -> None:
        self.width: int = board["cols"] + 1  # The spare column stops a piece from wrapping round.
        self.size: int = self.width * board["rows"]
        self.offsets = {"l": -1, "u": -self.width, "r": 1, "d": self.width}
        text = "#".join(board["grid"])
        self.floor = mask(text, "." + "".join(board["pieces"]))
        self.start: Layout = mask(text, ".")
        self.letters: dict[int, str] = {}
        layers: dict[tuple[int, bool], int] = {}
        for letter in sorted(board["pieces"], key=lambda letter: letter != board["goal"]["piece"]):
            first, last = text.index(letter), text.rindex(letter)
            # The goal piece is like no other, and has the first layer.
            kind = (mask(text[first : last + 1], letter), not layers)
            bit = layers.setdefault(kind, (len(layers) + 1) * self.size) + first
            self.letters[bit] = letter
            self.start |= 1 << bit
        self.shapes = {layer: shape for (shape, _), layer in layers.items()}
        self.goal: int = self.size + min(r * self.width + c for r, c in board["goal"]["cells"])


class Box(Packing):
    def __init__(self, board: dict[str, Any]) -> None:
        super().__init__(board)
        self.covers = {
            layer + cell: shape << cell
            for layer, shape in self.shapes.items()
            for cell in range(self.size)
            if not shape << cell & ~self.floor
        }
        self.neighbours = {
            bit: [(step, bit + by) for step, by in self.offsets.items() if self.fits(bit, by)] for bit in self.covers
        }
        # What can slide depends only on the empty cells, and the same few turn up again and again.
        self.options = cache(self.slides_into)

    def fits(self, bit: int, offset: int) -> bool:
        return bit + offset in self.covers and (bit + offset) // self.size == bit // self.size

    def slides_into(self, empty: int) -> list[tuple[Layout, Slide, Layout]]:
        """Each slide that these empty cells allow: the piece it needs, the slide, and the bits that it flips."""
        options = []
        for bit, body in self.covers.items():
            if body & empty:
                continue
            blocked, paths, queue = ~(empty | body), {bit: ""}, [bit]
            for at in queue:
                for step, to in self.neighbours[at]:
                    if not self.covers[to] & blocked and to not in paths:
                        paths[to] = paths[at] + step
                        queue.append(to)
                        options.append((1 << bit, (bit, paths[to]), 1 << bit | 1 << to | body ^ self.covers[to]))
        return options

    def slides(self, layout: Layout) -> Iterator[tuple[Slide, Layout]]:
        for piece, slide, flips in self.options(layout & self.floor):
            if layout & piece:
                yield slide, layout ^ flips

    def distance(self, layout: Layout) -> int:
        """How many steps the goal piece is from its goal, with nothing in the way."""
        layer = layout >> self.size & self.floor
        (r, c), (goal_r, goal_c) = divmod(layer.bit_length() - 1, self.width), divmod(self.goal - self.size, self.width)
        return abs(r - goal_r) + abs(c - goal_c)

    def with_letters(self, slides: list[Slide]) -> list[str]:
        """The slides as moves, following each letter as it goes."""
        letters, moves = dict(self.letters), []
        for bit, path in slides:
            letter = letters.pop(bit)
            letters[bit + sum(self.offsets[step] for step in path)] = letter
            moves.append(f"{letter}:{path}")
        return moves
