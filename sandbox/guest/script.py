"""Runs a helper the way that `python helper.py` would."""

from __future__ import annotations

import io
import linecache
import os
import pickle
import sys
import traceback
from contextlib import suppress
from types import ModuleType
from typing import Any, TextIO

FILENAME = "helper.py"
TRACEBACK_FRAMES = 20
"""Keeps a runaway recursion's traceback well inside the output limit."""


def run(job: bytes) -> str:
    """Run a job, and return `ok`, `error` or `memory`."""
    code, data = pickle.loads(job)
    main = sys.modules["__main__"] = ModuleType("__main__")
    vars(main).update(data)
    sys.argv = [FILENAME]
    sys.stdin = io.TextIOWrapper(io.BytesIO())
    sys.stdout, sys.stderr = _open_output(), _open_output()
    linecache.cache[FILENAME] = (len(code), None, [line + "\n" for line in code.split("\n")], FILENAME)
    ours, depth = _open_output(), sys.getrecursionlimit()
    try:
        try:
            exec(compile(code, FILENAME, "exec", dont_inherit=True), vars(main))
        finally:
            sys.setrecursionlimit(depth)
            with suppress(Exception):  # The helper may have put a buffered stream in its place.
                sys.stdout.flush()
    except SystemExit as stop:
        if stop.code in (None, 0):
            return "ok"
        print(f"The helper exited with code {stop.code}." if isinstance(stop.code, int) else stop.code, file=ours)
        return "error"
    except BaseException as error:
        frames = error.__traceback__ and error.__traceback__.tb_next
        if isinstance(error, MemoryError):
            # Make room to print the traceback.
            vars(main).clear()
            traceback.clear_frames(frames)
        traceback.print_exception(type(error), error, frames, limit=-TRACEBACK_FRAMES, file=ours)
        return "memory" if isinstance(error, MemoryError) else "error"
    return "ok"


def _open_output() -> TextIO:
    """Unbuffered, so that nothing is lost when the helper is killed."""
    raw = _WholeWrites(1, "w", closefd=False)
    return io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)


class _WholeWrites(io.FileIO):
    """WASI takes only so much in one write, and a text stream would drop the rest."""

    def write(self, data: Any) -> int:
        rest = whole = memoryview(data).cast("B")
        while rest:
            rest = rest[os.write(self.fileno(), rest) :]
        return len(whole)
