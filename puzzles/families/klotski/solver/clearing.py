"""Any solution at all, for boards with too many layouts to flood: clear the goal piece's path, a step at a time."""

from collections.abc import Iterator
from functools import lru_cache

from puzzles.families.klotski.bitboard import Layout
from puzzles.families.klotski.solver.slides import Cells, Piece, Slides
from puzzles.planner.search import actions_to, best_first
from puzzles.solving.budget import SearchBudget, SearchExhausted

_QUEUE_ENTRY = 200
_STALE = 1 << 40


def clear_path(slides: Slides, start: Layout, budget: SearchBudget, capacity: int) -> list[Layout] | None:
    """A route of layouts from the start to a goal, or None if there is none. The walls alone must leave a way."""
    capacity = capacity * slides.layout_bytes // (slides.layout_bytes + _QUEUE_ENTRY)
    tried: dict[int, Layout] = {}
    queued = 0

    @lru_cache(maxsize=capacity // 8)
    def goal_path(piece: Piece) -> tuple[int, Cells]:
        """The length of the goal piece's way between the walls, and the cells that it sweeps."""
        path = slides.path(piece, slides.goal, slides.floor, budget) or ""
        at, swept = piece, 0
        for step in path:
            budget.check()
            at += slides.offsets[step]
            swept |= slides.body(at)
        return len(path), swept & ~slides.body(piece)

    def priority(depth: int, layout: Layout) -> int:
        length, swept = goal_path(slides.goal_piece(layout))
        if not (blocked := (swept & ~layout).bit_count()):
            return 0
        score = length + 2 * blocked
        # Layouts that put some piece somewhere new for their score go first. Otherwise the search spends itself
        # on combinations of pieces that block nothing.
        before = tried.get(score, 0)
        tried[score] = before | layout
        return score if layout & ~before else score + _STALE

    def steps(layout: Layout) -> Iterator[tuple[Layout, Layout]]:
        nonlocal queued
        for child in slides.steps(layout):
            budget.check()
            queued += 1
            if queued + len(tried) > capacity * 7 // 8:
                raise SearchExhausted
            yield child, child

    for layout, came_from in best_first(start, steps, priority):
        piece = slides.goal_piece(layout)
        if not goal_path(piece)[1] & ~layout:
            route = [start, *actions_to(layout, came_from)]
            return route if layout & slides.won else [*route, slides.moved(layout, piece, slides.goal)]
        budget.expand()
    return None
