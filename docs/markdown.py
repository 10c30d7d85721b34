"""Markdown for the generated reference."""

import json
from collections.abc import Iterable, Sequence


def table(header: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    """Leaves out empty columns."""
    columns = [column for column in zip(header, *rows, strict=True) if any(column[1:])]
    cells = ([" ".join(cell.split()).replace("|", r"\|") for cell in row] for row in zip(*columns, strict=True))
    lines = [f"| {' | '.join(row)} |" for row in cells]
    return "\n".join([*lines[:1], "|---" * len(columns) + "|", *lines[1:]]) if columns else ""


def literal(value: object) -> str:
    return f"`{value if isinstance(value, str) else json.dumps(value)}`"
