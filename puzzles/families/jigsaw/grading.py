"""A jigsaw's progress: tiles in place, and tiles beside their right neighbours."""

from functools import cache

from puzzles.core.grading import GradingRules
from puzzles.families.jigsaw.world import Jigsaw, Position
from puzzles.grid.cells import Cell


class JigsawGrading(GradingRules):
    world: Jigsaw

    def __init__(self, world: Jigsaw) -> None:
        super().__init__(world)
        self._fits = cache(self._places_for)

    def progress(self, state: Position) -> dict[str, int]:
        """Two tiles are right neighbours if the picture has them side by side that way, wherever they lie."""
        fits = {cell: self._fits(home) for cell, home in zip(state, self.world.homes, strict=True) if cell}
        neighbours = sum(
            any((r + dr, c + dc) in fits.get((row + dr, col + dc), ()) for r, c in places)
            for (row, col), places in fits.items()
            for dr, dc in ((0, 1), (1, 0))
        )
        return {"tiles_in_place": sum(cell in places for cell, places in fits.items()), "right_neighbours": neighbours}

    def _places_for(self, home: Cell) -> frozenset[Cell]:
        return frozenset(cell for cell in self.world.cells if cell == home or self.world.cut.alike(cell, home))
