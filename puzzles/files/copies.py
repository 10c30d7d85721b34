"""A solution or a snapshot that is drawn as a copy of its board is no level."""

from collections.abc import Sequence

from puzzles.files.drawings import Drawing
from puzzles.files.titles import attached, follows_a_solutions_heading


def without_copies(drawings: Sequence[Drawing]) -> list[Drawing]:
    """A copy has a heading such as `Snapshot`, and the size of the board before it."""
    kept: list[Drawing] = []
    for drawing in drawings:
        if kept and follows_a_solutions_heading(drawing) and _size(drawing) == _size(kept[-1]):
            kept[-1].below += drawing.below[len(attached(drawing.below)) :]
            continue
        if kept:
            drawing.above = kept[-1].below
        kept.append(drawing)
    return kept


def _size(drawing: Drawing) -> tuple[int, int]:
    return len(drawing.rows), max(len(row.text.strip()) for row in drawing.rows)
