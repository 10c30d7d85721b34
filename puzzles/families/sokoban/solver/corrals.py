"""Corral pruning: when a fenced-off part of the board must be opened some time, open it now.

A corral is a set of cells outside the player's area, whose free cells touch only walls and its own cells. Nothing
enters it until one of its crates moves. Suppose that it is unfinished, and that every push that could ever be the first
on one of its crates goes inward and can be made now. Then every solution holds such a push, and moving it to the front
only frees a cell for the pushes that came before it. So trying those pushes alone keeps the fewest pushes. It does not
keep the fewest moves.
"""

from puzzles.families.sokoban.solver.bitboard import Cells, Floor


def corral_targets(floor: Floor, live: Cells, crates: Cells, area: Cells) -> Cells:
    """The cells that are worth pushing a crate onto: those of the corral with the fewest ways in, or else all."""
    best, fewest = live, floor.size
    for room in floor.rooms(crates, skip=area):
        corral, entries = _fence(floor, live, crates, area, room)
        if corral & (crates ^ floor.goals) and entries.bit_count() < fewest:
            best, fewest = entries, entries.bit_count()
    return best


def _fence(floor: Floor, live: Cells, crates: Cells, area: Cells, room: Cells) -> tuple[Cells, Cells]:
    """Grow a room into a corral that qualifies. Gives it and the cells that first pushes land on, or nothing."""
    corral = room | floor.around(room)
    while True:
        fence = corral & crates
        onto, barred = live & ~fence, floor.cells & ~(corral | area)
        entries = blockers = 0
        for offset in 1, floor.width:
            ahead, behind = fence & onto >> offset, fence & onto << offset
            entries |= (ahead & area << offset) << offset | (behind & area >> offset) >> offset
            blockers |= (ahead >> offset | behind << offset) & barred
        if entries & area:
            return 0, 0
        # A push that waits on something outside is no longer a first push once that joins the corral.
        blockers |= entries & barred
        if not blockers:
            return corral, entries
        floor.check()
        corral |= blockers
        if room := blockers & ~crates:
            room = floor.reach(crates, room)
            corral |= room | floor.around(room)
