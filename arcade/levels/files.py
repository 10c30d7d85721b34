"""Files of this machine that the operator names. A visitor's request never comes here."""

from collections.abc import Iterable, Iterator
from pathlib import Path

from arcade.errors import BadInput
from puzzles.files import Entry


def read_file(name: str, limit: int) -> bytes:
    """One byte past the limit is read, which is enough to be refused for it."""
    try:
        with Path(name).open("rb") as file:
            return file.read(limit + 1)
    except OSError as error:
        raise BadInput(f"Cannot read {name}: {error.strerror}.") from None


def exists(name: str) -> bool:
    try:
        return bool(name) and Path(name).exists()
    except (OSError, ValueError):
        return False


def is_file(source: str) -> bool:
    """Whether it names a file or a run. A run's id is letters and digits, so anything else was meant as a path."""
    return exists(source) or not source.isalnum()


def warnings_of(entries: Iterable[Entry]) -> Iterator[str]:
    """Each problem, and each warning once with the levels that have it."""
    warned: dict[str, list[int]] = {}
    for entry in entries:
        if entry.problem:
            yield entry.error_message
        for warning in entry.warnings:
            warned.setdefault(warning, []).append(entry.number)
    for warning, numbers in warned.items():
        more = f" and {len(numbers) - 5:,} more" if len(numbers) > 5 else ""
        yield f"Level{'s' * (len(numbers) > 1)} {', '.join(map(str, numbers[:5]))}{more}: {warning}"
