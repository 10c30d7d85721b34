"""People's own files and photographs, read as levels. Each family declares its formats: see `formats`."""

from puzzles.files.collection import Collection, Entry, UnclearFamily
from puzzles.files.limits import MAX_FILE_BYTES
from puzzles.files.reading import read_collection

__all__ = ["MAX_FILE_BYTES", "Collection", "Entry", "UnclearFamily", "read_collection"]
