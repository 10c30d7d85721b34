"""A helper in a pooled container, as `benchmarks.helpers` measures it."""

import asyncio
import sys
from importlib.util import find_spec

from benchmarks.speed.product import environment
from benchmarks.speed.table import Row


async def helpers() -> list[Row]:
    process = await asyncio.create_subprocess_exec(
        sys.executable, "-m", "benchmarks.helpers", env=environment(), stdout=asyncio.subprocess.PIPE
    )
    output = (await process.communicate())[0].decode()
    lines = (" ".join(line.replace("|", " ").split()) for line in output.splitlines())
    installed = find_spec("llm_sandbox") is not None
    return [
        Row(
            "A helper in a pooled, never-used container",
            "<br>".join(filter(None, lines)),
            "" if installed else "llm-sandbox is not installed",
            "40 times faster than llm-sandbox",
            process.returncode == 0 if installed and "llm-sandbox" in output and "not measured" not in output else None,
        )
    ]
