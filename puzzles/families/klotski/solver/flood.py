"""Breadth-first search over layouts (a flood fill) that can pause and resume."""

from collections.abc import Iterable

from puzzles.families.klotski.bitboard import Layout
from puzzles.families.klotski.solver.slides import Slides
from puzzles.solving.budget import SearchBudget, SearchExhausted


class Flood:
    def __init__(self, slides: Slides, sources: Iterable[Layout]) -> None:
        self._slides = slides
        self.queue = list(sources)
        """Every layout reached, nearest first."""
        self.came_from: dict[Layout, Layout | None] = dict.fromkeys(self.queue)
        self.expanded = 0

    def spread(self, budget: SearchBudget, capacity: int, until: Layout = 0) -> Layout | None:
        """Continue to the next layout with a bit of `until`, or to the end. It holds at most `capacity` layouts."""
        queue, came_from, flips = self.queue, self.came_from, self._slides.flips
        while self.expanded < len(queue):
            budget.expand()
            layout = queue[self.expanded]
            for flip in flips(layout, budget):
                if (child := layout ^ flip) not in came_from:
                    if len(queue) >= capacity:
                        raise SearchExhausted
                    came_from[child] = layout
                    queue.append(child)
                    if child & until:
                        return child
            self.expanded += 1
        return None

    def back_from(self, layout: Layout) -> list[Layout]:
        """A shortest route from a layout to a source. Every slide can be undone, so it can be played either way."""
        route = [layout]
        while (before := self.came_from[route[-1]]) is not None:
            route.append(before)
        return route
