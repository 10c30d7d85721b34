"""The slides of a layout, worked out on demand with whole-board shifts, so that no board needs a table."""

from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from itertools import pairwise
from sys import getsizeof

from puzzles.core.world import Move
from puzzles.families.klotski.bitboard import Layout, Packing
from puzzles.families.klotski.world import Klotski, Position
from puzzles.solving.budget import SearchBudget

Cells = int
Piece = int
"""The index of a piece's bit in a layout: its shape's layer plus its first cell."""

SMALL_BITS = 4096
"""Up to this size of layout, one expansion is too quick to need a budget check, and its slides are worth caching."""
_CACHE_SHARE = 10
_DICT_ENTRY = 140
"""Bytes, at the moment when a growing dict holds both its old table and its new one."""


def indices(bits: int) -> Iterator[int]:
    while bits:
        yield (index := bits.bit_length() - 1)
        bits ^= 1 << index


class Slides(Packing):
    def __init__(self, world: Klotski) -> None:
        super().__init__(world.helper_input(world.start))
        self._world = world
        self._layers = {letter: piece - piece % self.size for piece, letter in self.letters.items()}
        self._offsets_in = {layer: _set_bits(shape) for layer, shape in self.shapes.items()}
        bits = (len(self.shapes) + 1) * self.size
        self._small = bits <= SMALL_BITS
        self.layout_bytes = getsizeof(1 << bits) + _DICT_ENTRY
        """What it costs to store one layout."""
        self.won: Layout = 1 << self.goal
        self._relevant: dict[Cells, Layout] = {}
        self._flips: dict[Layout, list[Layout]] = {}
        self._cached = 0

    def reserve(self, budget: SearchBudget) -> int:
        """The bytes to set aside for the caches and the work in hand."""
        return budget.memory // _CACHE_SHARE + 8 * self.layout_bytes

    def pack(self, state: Position) -> tuple[Layout, dict[Piece, str]]:
        """A position's layout, and the letters that the layout forgets."""
        layout, letters = self.floor, {}
        for (letter, shape), (r, c) in zip(self._world.shapes.items(), state, strict=True):
            piece = self._layers[letter] + (r + shape[0][0]) * self.width + c + shape[0][1]
            letters[piece] = letter
            layout ^= 1 << piece | self.body(piece)
        return layout, letters

    def body(self, piece: Piece) -> Cells:
        cell = piece % self.size
        return self.shapes[piece - cell] << cell

    def goal_piece(self, layout: Layout) -> Piece:
        return self.size + (layout >> self.size & self.floor).bit_length() - 1

    def moved(self, layout: Layout, piece: Piece, to: Piece) -> Layout:
        return layout ^ (1 << piece | 1 << to | self.body(piece) ^ self.body(to))

    def flips(self, layout: Layout, budget: SearchBudget) -> Iterable[Layout]:
        """For each move, the bits of the layout that it changes."""
        empty = layout & self.floor
        if not self._small:
            return (flip for piece in indices(layout ^ empty) for flip in self._flips_of(piece, empty, budget))
        # Only the empty cells and the pieces beside them matter, and the same few turn up again and again.
        relevant = self._relevant.get(empty) or self._relevant.setdefault(empty, self.floor | self._movable(empty))
        flips = self._flips.get(key := layout & relevant)
        if flips is None:
            flips = []
            for piece in indices(key ^ empty):
                if (own := self._flips.get(alone := 1 << piece | empty)) is None:
                    own = self._flips[alone] = list(self._flips_of(piece, empty, budget))
                    self._cached += (len(own) + 2) * self.layout_bytes
                flips += own
            self._flips[key] = flips
            self._cached += 16 * len(flips) + 3 * self.layout_bytes
            if self._cached * _CACHE_SHARE > budget.memory:
                self._relevant, self._flips, self._cached = {}, {}, 0
        return flips

    def steps(self, layout: Layout) -> Iterator[Layout]:
        """The layouts that are one step of one piece away."""
        for piece in indices(layout & ~self.floor):
            blocked, cell = ~(layout & self.floor | self.body(piece)), piece % self.size
            for offset in self.offsets.values():
                if 0 <= cell + offset < self.size and not self.body(piece + offset) & blocked:
                    yield self.moved(layout, piece, piece + offset)

    def path(self, piece: Piece, to: Piece, empty: Cells, budget: SearchBudget) -> str | None:
        """A shortest path for a piece through these cells and its own, if it has one."""
        cell = piece % self.size
        # Neighbours differ by one in distance, so the distance modulo 3 is enough to find the way down.
        thirds = [0, 0, 0]
        for distance, ring in enumerate(self._rings(to % self.size, self._room(piece, empty, budget), budget)):
            thirds[distance % 3] |= ring
            if ring >> cell & 1:
                break
        else:
            return None
        path = []
        for left in reversed(range(distance)):
            if not self._small:
                budget.check()
            nearer = thirds[left % 3]
            step = next(step for step, by in self.offsets.items() if cell + by >= 0 and nearer >> cell + by & 1)
            path.append(step)
            cell += self.offsets[step]
        return "".join(path)

    def format_moves(
        self, route: Sequence[Layout], letters: dict[Piece, str], budget: SearchBudget
    ) -> tuple[Move, ...]:
        """The moves that lead through a route of layouts. Slides of one piece in a row become one move."""
        slides: list[tuple[Piece, Piece, Cells]] = []
        for before, after in pairwise(route):
            piece, to, empty = (before & ~after).bit_length() - 1, (after & ~before).bit_length() - 1, before
            if slides and slides[-1][1] == piece:
                piece, _, empty = slides.pop()
            if piece != to:
                slides.append((piece, to, empty & self.floor))
        letters, moves = dict(letters), []
        for piece, to, empty in slides:
            letters[to] = letters.pop(piece)
            moves.append(f"{letters[to]}:{self.path(piece, to, empty, budget)}")
        return tuple(moves)

    def _flips_of(self, piece: Piece, empty: Cells, budget: SearchBudget) -> Iterator[Layout]:
        cell = piece % self.size
        stamp = 1 << piece - cell | self.shapes[piece - cell]
        for ring in self._rings(cell, self._room(piece, empty, budget), budget):
            for to in indices(ring & ~(1 << cell)):
                if not self._small:
                    budget.check()
                yield stamp << cell ^ stamp << to

    @cached_property
    def _edges(self) -> list[tuple[int, set[int]]]:
        """For each shape and direction: its layer, and the offsets of the cells that a step needs empty."""
        return [
            (layer, {offset + by for offset in offsets}.difference(offsets))
            for layer, offsets in self._offsets_in.items()
            for by in self.offsets.values()
        ]

    def _movable(self, empty: Cells) -> Layout:
        """Every piece, whether it is there or not, that could take a step into these empty cells."""
        movable = 0
        for layer, edge in self._edges:
            cells = self.floor
            for offset in edge:
                cells &= empty >> offset if offset >= 0 else empty << -offset
            movable |= cells << layer
        return movable

    def _room(self, piece: Piece, empty: Cells, budget: SearchBudget) -> Cells:
        """The first cells at which a piece would fit."""
        room = free = empty | self.body(piece)
        for offset in self._offsets_in[piece - piece % self.size]:
            if not self._small:
                budget.check()
            room &= free >> offset
        return room

    def _rings(self, cell: int, room: Cells, budget: SearchBudget) -> Iterator[Cells]:
        """The cells of the room at each distance from one of them."""
        ring = 1 << cell & room
        while ring:
            if not self._small:
                budget.check()
            yield ring
            room ^= ring
            ring = (ring << 1 | ring >> 1 | ring << self.width | ring >> self.width) & room


def _set_bits(shape: Cells) -> list[int]:
    return [index for index, digit in enumerate(reversed(f"{shape:b}")) if digit == "1"]
