"""Declares the Klotski family, and its cursor variant."""

from functools import cache

from puzzles.core.family import Family, Strategy, lazily
from puzzles.core.resources import drawn_levels, read_text
from puzzles.cursor.family import cursor_family
from puzzles.families.klotski.notation import describe
from puzzles.families.klotski.perception import by_cursor
from puzzles.families.klotski.strategies import breadth_first, depth_first, greedy, weighted_a_star
from puzzles.families.klotski.world import Klotski
from puzzles.planner.bundle import bundle
from puzzles.teaching.demo import side_limit

PACKAGE = "puzzles.families.klotski"


@cache
def strategies() -> tuple[Strategy, ...]:
    return (
        bundle("Breadth-first", "Which plan needs the fewest moves?", breadth_first),
        bundle("Weighted A*", "Does leaning towards the goal save searching?", weighted_a_star),
        bundle("Greedy", "What if only the goal piece's progress counts?", greedy),
        bundle("Depth-first", "What if we keep sliding until we are stuck?", depth_first),
    )


KLOTSKI = Family(
    name="klotski",
    order=4,
    title="Klotski",
    tagline="Slide the blocks until the big one gets through.",
    rules=read_text(PACKAGE, "rules.txt"),
    board_guide=read_text(PACKAGE, "board.txt"),
    renderer=lazily("puzzles.families.klotski.drawing:renderer"),
    levels=cache(lambda: drawn_levels(PACKAGE, "klotski", describe)),
    build=lambda level, seed: Klotski(level),
    strategies=strategies,
    solver=lazily("puzzles.families.klotski.solver:KlotskiSolver"),
    demo=lazily("puzzles.families.klotski.demo:demo"),
    demo_refusal=side_limit(10),
    text_format=lazily("puzzles.families.klotski.parser:text_format"),
    presets=lazily("puzzles.families.klotski.generator:presets"),
)
KLOTSKI_CURSOR = cursor_family(
    KLOTSKI,
    "puzzles.families.klotski.cursor",
    "Slide the blocks with a screenshot and a mouse.",
    lazily("puzzles.families.klotski.cursor.world:KlotskiCursor"),
    by_cursor,
    order=6,
)
