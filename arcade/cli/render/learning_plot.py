"""A learning curve as lines of text."""

from collections.abc import Iterator, Sequence
from math import ceil
from statistics import fmean

from arcade.sweeps.results.schema import LearningCurve

MAX_COLUMNS = 32
ROWS = (1, 0.75, 0.5, 0.25, 0)
MARKS = {(False, False): " ", (True, False): "M", (False, True): "o", (True, True): "*"}
"""By whether a row holds the value with memory, and that without."""
EFFICIENCY = "Efficiency: par over what it took, and 0 for a loss. Levels with no par are left out"
Series = Sequence[float | None]


def learning_plot(curve: LearningCurve) -> Iterator[str]:
    """The solves and the efficiency by position. Past `MAX_COLUMNS`, a column is the mean of several runs."""
    steps, size = curve.steps, ceil(len(curve.steps) / MAX_COLUMNS)

    def columns(field: str) -> Series:
        groups = ([getattr(step, field) for step in steps[at : at + size]] for at in range(0, len(steps), size))
        return [fmean(known) if (known := [one for one in group if one is not None]) else None for group in groups]

    count = ceil(len(steps) / size)
    width = min(4, 2 * MAX_COLUMNS // count)
    for title, field in (("Solved", "solved"), (EFFICIENCY, "efficiency")):
        own, plain = columns(field), columns(f"plain_{field}")
        shown = {_row(value) for value in (*own, *plain)} - {None}
        if not shown or (field == "efficiency" and shown == {0}):
            continue
        yield title
        for row in (row for row in ROWS if field == "efficiency" or row in (0, 1) or row in shown):
            pairs = zip(own, plain, strict=True)
            marks = (MARKS[_row(one) == row, _row(other) == row] for one, other in pairs)
            yield f"{row:>5.0%} |{''.join(mark.rjust(width) for mark in marks)}".rstrip()
        yield f"      +{'-' * width * count}"
        yield f"       {'1'.rjust(width)}{str(len(steps)).rjust(width * (count - 1)) if count > 1 else ''}"
    key = "M with memory, o the same level without, * both" if curve.plain_entry else "M with memory"
    yield f"By position in the order of play{f', {size} runs a column' if size > 1 else ''}. {key}."


def _row(value: float | None) -> float | None:
    return None if value is None else min(ROWS, key=lambda row: abs(row - value))
