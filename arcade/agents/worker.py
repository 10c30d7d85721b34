"""Runs one of the planner's own searches in a process that can be killed. Never for a model's code."""

import asyncio
import pickle
import sys
from contextlib import suppress

from puzzles.world import Board

_MAIN = (
    "import pickle, sys; script, board = pickle.load(sys.stdin.buffer); "
    "exec(script, {'__name__': '__main__', 'board': board})"
)


async def search_in_worker(script: str, board: Board) -> str:
    """What the script printed. Its node budget ends it even if this process dies first."""
    pipe = asyncio.subprocess.PIPE
    worker = await asyncio.create_subprocess_exec(
        sys.executable, "-I", "-S", "-X", "utf8", "-c", _MAIN, stdin=pipe, stdout=pipe, stderr=asyncio.subprocess.STDOUT
    )
    try:
        output, _ = await worker.communicate(pickle.dumps((script, board)))
        return output.decode()
    finally:
        with suppress(ProcessLookupError):
            worker.kill()
        await worker.wait()
