"""Each command, from its start to its exit. One that serves is timed until it is ready."""

import asyncio
import json
import sys
from asyncio.subprocess import PIPE, STDOUT

from arcade.cli import app
from benchmarks.speed.product import environment, python
from benchmarks.survey.inputs import SUITE, Inputs
from benchmarks.survey.timings import Timings


def all_commands() -> set[str]:
    return {str(command.name) for command in app.registered_commands}


async def time_commands(timings: Timings, inputs: Inputs, sweep: str, in_play: str) -> None:
    """`in_play` is an external run, which this stops and deletes."""
    size = inputs.size

    async def arcade(name: str, *words: object, what: str = "") -> bytes:
        with timings.timing("command", name, f"{size.name} {what}"):
            return await inputs.python("-m", "arcade", name, *words)

    async def until_ready(name: str, ready: bytes, *words: str) -> None:
        with timings.timing("command", name, f"{size.name} store"):
            process = await asyncio.create_subprocess_exec(
                *(sys.executable, "-m", "arcade", name, *words),
                env=environment(data=inputs.data, sandbox="wasm"),
                stdin=PIPE,
                stdout=PIPE,
                stderr=STDOUT,
            )
            assert process.stdout
            await process.stdout.readuntil(ready)
        process.terminate()
        await process.communicate()

    await timings.measure_floor("command", lambda: python("-c", "pass"))
    await until_ready("serve", b"is at", "--port=0")
    await until_ready("mcp", b"Speaking MCP", "--port=0")
    await until_ready("worker", b"Waiting for sweeps")
    await arcade("doctor", what="store")
    await arcade("extension", what="store")
    await arcade("levels", inputs.collection, what="collection")
    solution = json.loads(await arcade("solve", size.level, "--json", what="maze"))["solution"]
    await arcade("check", size.level, solution, what="maze")
    await arcade("run", size.level, "--mode=solo", what="maze")
    await arcade("solve", f"escape/{size.room}", what="fresh room")
    await arcade("run", f"escape-3d/{size.room}", "--mode=solo", what="room in 3D")
    await arcade("memory", "survey", "--add", "Look first.", what="store")
    await arcade("verify", inputs.trace, what="walk")
    run = json.loads(await arcade("import", inputs.trace, "--json", what="walk"))["id"]
    await arcade("review", run, what="walk")
    await arcade("export", run, "--format=html", "-o", inputs.data / "replay.html", what="walk")
    await arcade("fork", run, "--agent=planner", "--mode=solo", what="walk")
    await arcade("delete", run, what="walk")
    await arcade("stop", in_play, what="warehouse")
    await arcade("runs", what="store")
    await arcade("results", sweep, what="sweep")
    await arcade("results", SUITE, "--csv", what="sweep, as CSV")
    for what in ("suite, planned", "suite, planned again"):
        await arcade("bench", size.planned_suite, "--dry-run", "--seed-offset=900", what=what)
