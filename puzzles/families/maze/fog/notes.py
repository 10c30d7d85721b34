"""Parts of a map as text, for the planner's questions and reports. Planner scripts include this code.

Each word is a run of cells along a row: `3,4:#..#` starts at row 3, column 4.
"""

from collections.abc import Iterable, Sequence
from re import finditer


def write_map(grid: Sequence[str], known: Sequence[str] | None = None) -> str:
    """What has been seen, without the runs that are on the `known` map too."""
    return " ".join(
        f"{r},{run.start()}:{run[0].replace(' ', '.')}"
        for r, row in enumerate(grid)
        for run in finditer(r"[# ]+", row)
        if not (known and known[r].startswith(run[0], run.start()))
    )


def with_notes(grid: Sequence[str], notes: Iterable[str]) -> list[str]:
    """The map, with all the runs that these texts hold."""
    rows = list(grid)
    for run in finditer(r"(\d+),(\d+):([#.]+)", " ".join(notes)):
        r, c, cells = int(run[1]), int(run[2]), run[3].replace(".", " ")
        rows[r] = rows[r][:c] + cells + rows[r][c + len(cells) :]
    return rows
