"""How much one file may hold."""

from puzzles.core.world import BadLevel

MEGABYTE = 1024 * 1024
MAX_FILE_BYTES = 64 * MEGABYTE
MAX_TEXT_BYTES = 16 * MEGABYTE
MAX_LINES = 1_000_000
MAX_LEVELS = 50_000
MAX_CELLS = 5_000_000
MAX_GROUP_DEPTH = 10
MAX_XML_DEPTH = 16
MAX_XML_ELEMENTS = 1_000_000
MAX_PHOTO_PIXELS = 120_000_000
MAX_TITLE = 80


class OverLimit(BadLevel):
    """Refuses the whole file, where any other `BadLevel` refuses only one level."""

    def __init__(self, limit: int, unit: str) -> None:
        super().__init__(f"The file is too large: the limit is {limit:,} {unit}. Split it into smaller files.")


class FileLimit:
    """Counts toward a limit on the whole file."""

    def __init__(self, limit: int, unit: str) -> None:
        self._limit, self._unit, self._counted = limit, unit, 0

    def count(self, amount: int = 1) -> None:
        self._counted += amount
        if self._counted > self._limit:
            raise OverLimit(self._limit, self._unit)
