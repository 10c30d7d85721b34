"""From bytes to numbered lines."""

import re
from collections.abc import Container
from typing import NamedTuple

from puzzles.core.world import BadLevel
from puzzles.files.limits import MAX_LINES, MAX_TEXT_BYTES, MEGABYTE, OverLimit

# A board is nearly all punctuation, which is too little to tell one legacy code page from another.
ENCODINGS = ("ascii", "utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32", "cp1252")
NOT_TEXT = (
    "The file is neither plain text nor a JPEG, PNG or WebP photograph, or it is UTF-16 or UTF-32 with no BOM. "
    "Unpack it if it is an archive, or save it as plain text in UTF-8."
)
UNREADABLE = "\N{REPLACEMENT CHARACTER}"

_PLAIN_ASCII = re.compile(rb"[ -~\t\r\n]++")
_WIDE_SPACE = re.compile("[\xa0\u2000-\u200a\u202f\u205f\u3000]")
_INVISIBLE = re.compile("[\ufeff\u200b-\u200f\u2060\x1a\f]")
_LINE_END = re.compile("\r\r\n|\r\n?|[\x85\u2028\u2029]")
_FENCE = re.compile(r"\s*(?:```|~~~)")


class Line(NamedTuple):
    number: int
    text: str
    """With no space at its end unless a format asks for it, so a blank line is empty."""


def decode(data: bytes) -> str:
    return tidied(decode_verbatim(data))


def tidied(written: str) -> str:
    """With plain spaces and line ends."""
    return _LINE_END.sub("\n", _WIDE_SPACE.sub(" ", _INVISIBLE.sub("", written)))


def decode_verbatim(data: bytes) -> str:
    if len(data) > MAX_TEXT_BYTES:
        raise OverLimit(MAX_TEXT_BYTES // MEGABYTE, "MB of text")
    encoding = _encoding_of(data)
    if encoding is None or "\0" in (text := data.decode(encoding, "replace")):
        raise BadLevel(NOT_TEXT)
    if max(text.count(end) for end in "\n\r\x85\u2028\u2029") > MAX_LINES:
        raise OverLimit(MAX_LINES, "lines")
    return text


def _encoding_of(data: bytes) -> str | None:
    if _PLAIN_ASCII.fullmatch(data):
        return "ascii"
    import chardet  # Slow to load, and large.

    return chardet.detect(data, max_bytes=MAX_TEXT_BYTES, include_encodings=ENCODINGS)["encoding"]


def split(text: str, verbatim: Container[int] = ()) -> list[Line]:
    """The lines. A run of blank lines and Markdown fences becomes one blank line.

    The lines numbered in `verbatim` keep the spaces at their end.
    """
    lines = []
    shared: dict[str, str] = {}  # Boards repeat their rows, which then take memory once.
    after_blank = True
    for number, written in enumerate(text.split("\n"), 1):
        kept = "" if not written or _FENCE.match(written) else written.rstrip()
        if number in verbatim:
            kept = written
        if kept or not after_blank:
            lines.append(Line(number, shared.setdefault(kept, kept)))
        after_blank = not kept
    return lines
