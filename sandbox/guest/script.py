"""Runs a helper the way that `python helper.py` would."""

from __future__ import annotations

import io
import linecache
import pickle
import sys
import traceback
from types import ModuleType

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
    # Unbuffered, so that nothing is lost when the helper is killed.
    raw = io.FileIO(1, "w", closefd=False)
    out = io.TextIOWrapper(raw, encoding="utf-8", errors="backslashreplace", write_through=True)
    sys.stdout = sys.stderr = out
    linecache.cache[FILENAME] = (len(code), None, [line + "\n" for line in code.split("\n")], FILENAME)
    depth = sys.getrecursionlimit()
    try:
        exec(compile(code, FILENAME, "exec", dont_inherit=True), vars(main))
    except SystemExit as stop:
        if stop.code is None or isinstance(stop.code, int):
            if not stop.code:
                return "ok"
            print(f"The helper exited with code {stop.code}.", file=out)
        else:
            print(stop.code, file=out)
        return "error"
    except BaseException as error:
        sys.setrecursionlimit(depth)
        frames = error.__traceback__ and error.__traceback__.tb_next
        if isinstance(error, MemoryError):
            # Make room to print the traceback.
            vars(main).clear()
            traceback.clear_frames(frames)
        traceback.print_exception(type(error), error, frames, limit=-TRACEBACK_FRAMES, file=out)
        return "memory" if isinstance(error, MemoryError) else "error"
    return "ok"
