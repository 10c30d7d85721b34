"""The frames that pass between the service and a runner: a kind, a length and that many bytes."""

from __future__ import annotations

import struct
from typing import IO

READY = b"R"
"""From the runner, once: the modules that it offers, separated by spaces."""
JOB = b"J"
"""From the service: a pickle of the code and its data. No pickle ever travels the other way."""
STARTED = b"S"
OUTPUT = b"O"
ENDED = b"E"
"""From the runner: the helper's status."""

GRACE_SECONDS = 5
"""How long past the time limit a runner lasts, should the service be too stuck to end it."""

_HEADER = struct.Struct(">cI")


def pack(kind: bytes, body: bytes = b"") -> bytes:
    return _HEADER.pack(kind, len(body)) + body


def read(stream: IO[bytes], most: int = 2**32) -> tuple[bytes, bytes]:
    """The next frame. Raises `EOFError` when the stream ends, or offers a body of more than `most` bytes."""
    header = stream.read(_HEADER.size)
    if len(header) == _HEADER.size:
        kind, size = _HEADER.unpack(header)
        if size <= most and len(body := stream.read(size)) == size:
            return kind, body
    raise EOFError
