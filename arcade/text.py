"""Plurals, durations, and escaping of untrusted text for a terminal or a spreadsheet."""

import csv
import io
import re
from collections.abc import Iterable
from itertools import chain
from typing import TextIO

_CONTROLS = re.compile(r"[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")


def pluralize(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def format_duration(seconds: float) -> str:
    whole = max(0, round(seconds))
    if whole < 120:
        return f"{whole} s"
    hours, minutes = divmod(whole // 60, 60)
    return " ".join(f"{number} {unit}" for number, unit in ((hours, "h"), (minutes, "min")) if number)


def escaped(text: str) -> str:
    """Unable to move the cursor, recolour the screen or reverse the line."""
    return _CONTROLS.sub(lambda found: ascii(found[0])[1:-1], text)


def csv_text(header: Iterable[str], rows: Iterable[Iterable[object]]) -> str:
    write_csv(text := io.StringIO(), chain([header], rows))
    return text.getvalue()


def write_csv(file: TextIO, rows: Iterable[Iterable[object]]) -> None:
    csv.writer(file, lineterminator="\n").writerows(map(_cell, row) for row in rows)


def _cell(value: object) -> object:
    """Text that a spreadsheet would take for a formula gets an apostrophe in front."""
    if not isinstance(value, str):
        return value
    return f"'{escaped(value)}" if value.lstrip().startswith(("=", "+", "-", "@")) else escaped(value)


def describe_bounds(lower: int | None, upper: int | None) -> str | None:
    """`12`, `12 to 30`, `at least 12` or `at most 30`. None with neither bound."""
    if upper is None:
        return f"at least {lower:,}" if lower else None
    if lower == upper:
        return f"{upper:,}"
    return f"{lower:,} to {upper:,}" if lower else f"at most {upper:,}"
