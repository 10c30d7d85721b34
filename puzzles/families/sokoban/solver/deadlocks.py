"""Crates that can never reach a goal, wherever the player is."""

from puzzles.families.sokoban.solver.bitboard import Cells, Floor


class Deadlocks:
    def __init__(self, floor: Floor) -> None:
        self._floor = floor
        self.live = live = _live_cells(floor)
        """The cells from which a lone crate can be pushed to some goal. More crates only get in its way."""
        self._held_across, self._held_along = (
            floor.cells & ~(floor.cells << offset & floor.cells >> offset & (live << offset | live >> offset))
            for offset in (1, floor.width)
        )

    def frozen(self, crates: Cells) -> Cells:
        """The largest set of crates of which none can be the first to move, so that none ever does.

        Each is held on both axes: by a wall, by another of the set, or by dead cells on both sides.
        """
        width, before = self._floor.width, 0
        while crates and crates != before:
            before = crates
            crates &= (self._held_across | crates << 1 | crates >> 1) & (
                self._held_along | crates << width | crates >> width
            )
        return crates


def _live_cells(floor: Floor) -> Cells:
    live, before = floor.goals, 0
    while live != before:
        floor.check()
        before = live
        for offset in 1, floor.width:
            live |= (live >> offset & floor.cells << offset | live << offset & floor.cells >> offset) & floor.cells
    return live
