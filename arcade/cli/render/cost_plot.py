"""Solve rate against cost, as lines of text."""

from collections.abc import Iterator, Mapping
from itertools import count, product
from string import ascii_uppercase

from arcade.money import dollars
from arcade.sweeps.results.schema import Figures

COLUMNS, ROWS = 56, 10
MARGIN = len("100% |")


def letters() -> Iterator[str]:
    """A to Z, and then AA."""
    return ("".join(each) for size in count(1) for each in product(ascii_uppercase, repeat=size))


def cost_plot(figures: Mapping[str, Figures]) -> list[str]:
    """By letter. Empty if no entry has both a rate and a cost above zero."""
    points = {
        letter: (one.cost_per_run_usd, one.solve_rate.value)
        for letter, one in figures.items()
        if one.solve_rate and one.cost_per_run_usd is not None
    }
    if not (most := max((cost for cost, _ in points.values()), default=0)):
        return []
    rows = [""] * (ROWS + 1)
    for letter, (cost, rate) in sorted(points.items(), key=lambda point: point[1]):
        row = round((1 - rate) * ROWS)
        # A letter that would touch the one before it stands just after it.
        rows[row] = (rows[row] and f"{rows[row]} ").ljust(round(cost / most * COLUMNS)) + letter
    shares = {0: "100%", ROWS // 2: "50%", ROWS: "0%"}
    bound = "at most " if any(figures[letter].cost_at_most for letter in points) else ""
    scale = "$0" + f"{bound}{dollars(most)} a run".rjust(COLUMNS - 1)
    lines = [f"{shares.get(row, ''):>4} |{text}" for row, text in enumerate(rows)]
    left_out = [letter for letter in figures if letter not in points]
    notes = [f"Not drawn, for lack of a rate or a cost: {', '.join(left_out)}."] if left_out else []
    return [*lines, "+".rjust(MARGIN) + "-" * (COLUMNS + 1), " " * MARGIN + scale, *notes]
