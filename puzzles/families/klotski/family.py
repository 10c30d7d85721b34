"""Klotski as the arcade sees it."""

from functools import cache

from puzzles.core.family import Family, Renderer, Strategy, lazily
from puzzles.core.resources import drawn_levels, read_text
from puzzles.core.world import Level
from puzzles.families.klotski import strategies as searches
from puzzles.families.klotski.notation import describe
from puzzles.families.klotski.world import Klotski
from puzzles.planner.bundle import bundle


@cache
def levels() -> tuple[Level, ...]:
    return drawn_levels("klotski", describe)


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("Breadth-first", "Which plan needs the fewest moves?", searches.breadth_first),
        bundle("Weighted A*", "Does leaning towards the goal save searching?", searches.weighted_a_star),
        bundle("Greedy", "What if only the goal piece's progress counts?", searches.greedy),
        bundle("Depth-first", "What if we keep sliding until we are stuck?", searches.depth_first),
    )


def renderer() -> Renderer:
    from puzzles.families.klotski.drawing import PORTRAYAL

    return PORTRAYAL


KLOTSKI = Family(
    name="klotski",
    title="Klotski",
    tagline="Slide the blocks until the big one gets through.",
    rules=read_text("klotski", "rules.txt"),
    board_guide=read_text("klotski", "board.txt"),
    renderer=renderer,
    levels=levels,
    build=lambda level, seed: Klotski(level),
    strategies=strategies,
    solver=lazily("puzzles.families.klotski.solver:open_solver"),
    demo=lazily("puzzles.families.klotski.demo:demo"),
    demo_side=10,
    extensions=("klotski",),
    presets=lazily("puzzles.families.klotski.generator:presets"),
)
