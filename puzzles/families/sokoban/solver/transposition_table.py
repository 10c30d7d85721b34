"""A number for each of very many positions, stored by the set of player's cells that share it."""

from collections.abc import Iterator

from puzzles.families.sokoban.solver.bitboard import Cells

SLOT_BYTES = 90
"""One key of a dict, at worst: while a dict grows, it holds its old table and its new one."""


class TranspositionTable:
    def __init__(self) -> None:
        self.entries: dict[Cells, tuple[int, ...]] = {}
        """For each layout of crates: all the cells added so far, then cells and their number by turns.

        Flat tuples of integers are small, and the garbage collector soon stops visiting them.
        """
        self._count = 0

    def add(self, crates: Cells, cells: Cells, number: int) -> None:
        """Add cells that have no number yet."""
        entry = self.entries.get(crates)
        if entry is None:
            self.entries[crates] = (cells, cells, number)
        elif entry[-1] == number:
            self.entries[crates] = (entry[0] | cells, *entry[1:-2], entry[-2] | cells, number)
            return
        else:
            self.entries[crates] = (entry[0] | cells, *entry[1:], cells, number)
        self._count += 1

    def raise_to(self, crates: Cells, cells: Cells, number: int) -> None:
        """Give the cells at least this number."""
        entry = self.entries.pop(crates, (0,))
        self._count -= len(entry) // 2
        for stored, old in zip(entry[1::2], entry[2::2], strict=True):
            if old >= number:
                cells &= ~stored
            if stored & ~cells:
                self.add(crates, stored & ~cells, old)
        if cells:
            self.add(crates, cells, number)

    def find(self, crates: Cells, cells: Cells) -> tuple[Cells, int] | None:
        """The earliest entry that holds any of the cells: which of them it holds, and its number."""
        entry = self.entries.get(crates)
        if entry and entry[0] & cells:
            for index in range(1, len(entry), 2):
                if stored := entry[index] & cells:
                    return stored, entry[index + 1]
        return None

    def __iter__(self) -> Iterator[tuple[Cells, Cells, int]]:
        for crates, entry in self.entries.items():
            for index in range(1, len(entry), 2):
                yield crates, entry[index], entry[index + 1]

    def used_bytes(self, set_bytes: int) -> int:
        return len(self.entries) * (SLOT_BYTES + 48 + 2 * set_bytes) + self._count * (16 + set_bytes)
