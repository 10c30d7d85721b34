"""Fresh Klotski: pack a solved box, measure every layout that it slides into, and start from a distant one.

Any change to the choices made here changes what the ids mean. They rest on the solver only for exact quantities: the
set of layouts and their distances, never the order in which it finds them.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial
from itertools import product
from string import ascii_uppercase

from puzzles.core.family import Preset
from puzzles.core.solver import SearchLimits
from puzzles.core.world import Level
from puzzles.families.klotski.bitboard import Layout
from puzzles.families.klotski.solver.flood import Flood
from puzzles.families.klotski.solver.slides import Slides, indices
from puzzles.families.klotski.world import Klotski
from puzzles.generation import SeededRandom, seeded_preset
from puzzles.grid.cells import Cell
from puzzles.solving.budget import SearchBudget, SearchExhausted

Shape = tuple[Cell, ...]
"""Offsets from a piece's first cell in reading order."""

DOT: Shape = ((0, 0),)
WIDE: Shape = ((0, 0), (0, 1))
TALL: Shape = ((0, 0), (1, 0))
SQUARE: Shape = ((0, 0), (0, 1), (1, 0), (1, 1))
ELBOWS: tuple[Shape, ...] = (
    ((0, 0), (0, 1), (1, 0)),
    ((0, 0), (0, 1), (1, 1)),
    ((0, 0), (1, 0), (1, 1)),
    ((0, 0), (1, -1), (1, 0)),
)
CLASSIC = (DOT, WIDE, WIDE, TALL, TALL)
MIXED = (DOT, DOT, *CLASSIC, *CLASSIC, *ELBOWS)
BULKY = (*CLASSIC, WIDE, TALL, *ELBOWS)


@dataclass(frozen=True)
class Difficulty:
    name: str
    blurb: str
    sizes: tuple[tuple[int, int], ...]
    """Rows and columns."""
    shapes: tuple[Shape, ...]
    """Drawn from at random, so a repeat makes a shape more common."""
    gaps: int
    moves: range
    layouts: range
    """How many layouts can be reached. With too few there is nothing to decide."""


DIFFICULTIES = (
    Difficulty("easy", "A small box: 8 to 15 moves.", ((4, 4),), MIXED, 3, range(8, 16), range(100, 2_500)),
    Difficulty("medium", "With elbows: 18 to 45 moves.", ((4, 5), (5, 4)), BULKY, 3, range(18, 46), range(300, 8_000)),
    Difficulty(
        "hard", "The classic box: 50 moves or more.", ((5, 4),), CLASSIC, 2, range(50, 200), range(2_000, 30_000)
    ),
)
TRIES = 160


def presets() -> Sequence[Preset]:
    return [seeded_preset("klotski", one.name, one.blurb, TRIES, partial(_attempt, one)) for one in DIFFICULTIES]


def _attempt(difficulty: Difficulty, seed: int, level_id: str, rng: SeededRandom) -> Level | None:
    solved, corner = _pack(difficulty, rng)
    goal = {"piece": "A", "at": list(corner)}
    slides = Slides(Klotski(Level(level_id, "klotski", "", "", {"rows": solved, "goal": goal})))
    starts = _starts(slides, difficulty)
    if not starts:
        return None
    # Every layout is as likely as any other: favouring the few furthest would make seeds repeat each other.
    par = rng.pick(sorted(distance for distance, layouts in starts.items() for _ in layouts))
    rows = rng.pick(sorted(_draw(slides, layout) for layout in starts[par]))
    title, blurb = f"{difficulty.name.title()} Klotski #{seed}", f"The big square can reach its goal in {par} moves."
    return Level(level_id, "klotski", title, blurb, {"rows": rows, "goal": goal}, par={"moves": par})


def _pack(difficulty: Difficulty, rng: SeededRandom) -> tuple[list[str], Cell]:
    """A box with the square on its goal at the bottom."""
    height, width = rng.pick(difficulty.sizes)
    cells = list(product(range(height), range(width)))
    goal = (height - 2, rng.below(width - 1))
    grid = {(goal[0] + dr, goal[1] + dc): "A" for dr, dc in SQUARE}
    spare = rng.sample([cell for cell in cells if cell not in grid], difficulty.gaps)
    grid.update(dict.fromkeys(spare, "."))
    letters = iter(ascii_uppercase[1:])
    for r, c in cells:
        if (r, c) not in grid:
            bodies = [[(r + dr, c + dc) for dr, dc in shape] for shape in difficulty.shapes]
            fitting = [body for body in bodies if all(cell in cells and cell not in grid for cell in body)]
            grid.update(dict.fromkeys(rng.pick(fitting), next(letters)))
    return ["".join(grid[r, c] for c in range(width)) for r in range(height)], goal


def _starts(slides: Slides, difficulty: Difficulty) -> dict[int, list[Layout]]:
    """The layouts that suit the difficulty, by their fewest moves."""
    budget, component = SearchBudget(SearchLimits()), Flood(slides, [slides.start])
    try:
        component.spread(budget, capacity=difficulty.layouts[-1])
    except SearchExhausted:
        return {}
    # The square starts in the top row, so that it has the box to cross.
    on_top = (1 << slides.width) - 1 << slides.size
    if len(component.queue) not in difficulty.layouts or not any(layout & on_top for layout in component.queue):
        return {}
    from_goals = Flood(slides, (layout for layout in component.queue if layout & slides.won))
    from_goals.spread(budget, capacity=difficulty.layouts[-1])
    distances: dict[Layout | None, int] = {None: -1}
    starts: dict[int, list[Layout]] = {}
    for layout, nearer in from_goals.came_from.items():
        distance = distances[layout] = distances[nearer] + 1
        if layout & on_top and distance in difficulty.moves:
            starts.setdefault(distance, []).append(layout)
    return starts


def _draw(slides: Slides, layout: Layout) -> list[str]:
    """The square is A, and the other pieces are lettered in reading order."""
    square = slides.goal_piece(layout)
    pieces = sorted(indices(layout & ~slides.floor), key=lambda piece: (piece != square, piece % slides.size))
    text = ["."] * slides.size
    for letter, piece in zip(ascii_uppercase, pieces, strict=False):
        for cell in indices(slides.body(piece)):
            text[cell] = letter
    return ["".join(text[at : at + slides.width - 1]) for at in range(0, slides.size, slides.width)]
