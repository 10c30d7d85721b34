"""A number for each of very many positions, stored by the set of player's cells that share it."""

from collections.abc import Iterator

from puzzles.families.sokoban.solver.bitboard import Cells

SLOT_BYTES = 90
"""One key of a dict, at worst: while a dict grows, it holds its old table and its new one."""


class Ledger:
    def __init__(self) -> None:
        self.pages: dict[Cells, tuple[int, ...]] = {}
        """For each layout of crates: all the cells entered so far, then cells and their number by turns.

        Flat tuples of integers are small, and the garbage collector soon stops visiting them.
        """
        self._entries = 0

    def enter(self, crates: Cells, cells: Cells, number: int) -> None:
        """Add cells that have no number yet."""
        page = self.pages.get(crates)
        if page is None:
            self.pages[crates] = (cells, cells, number)
        elif page[-1] == number:
            self.pages[crates] = (page[0] | cells, *page[1:-2], page[-2] | cells, number)
            return
        else:
            self.pages[crates] = (page[0] | cells, *page[1:], cells, number)
        self._entries += 1

    def lift(self, crates: Cells, cells: Cells, number: int) -> None:
        """Give the cells at least this number."""
        page = self.pages.pop(crates, (0,))
        self._entries -= len(page) // 2
        for held, old in zip(page[1::2], page[2::2], strict=True):
            if old >= number:
                cells &= ~held
            if held & ~cells:
                self.enter(crates, held & ~cells, old)
        if cells:
            self.enter(crates, cells, number)

    def find(self, crates: Cells, cells: Cells) -> tuple[Cells, int] | None:
        """The earliest entry that holds any of the cells: which of them it holds, and its number."""
        page = self.pages.get(crates)
        if page and page[0] & cells:
            for index in range(1, len(page), 2):
                if held := page[index] & cells:
                    return held, page[index + 1]
        return None

    def __iter__(self) -> Iterator[tuple[Cells, Cells, int]]:
        for crates, page in self.pages.items():
            for index in range(1, len(page), 2):
                yield crates, page[index], page[index + 1]

    def weigh(self, set_bytes: int) -> int:
        return len(self.pages) * (SLOT_BYTES + 48 + 2 * set_bytes) + self._entries * (16 + set_bytes)
