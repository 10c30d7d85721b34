"""How soon a helper answers in each sandbox, beside a plain `python -c` in the same run.

python benchmarks/helpers.py [--rounds N]
"""

import argparse
import asyncio
import statistics
import sys
import time
from collections.abc import Awaitable, Callable
from functools import partial

from sandbox import Choice, Sandbox, open_sandbox

CODE = "print(sum(range(1000)))"
ANSWER = "499500"
TARGET_MS = 25
KINDS: tuple[Choice, ...] = ("docker", "wasm")


async def plain() -> str:
    process = await asyncio.create_subprocess_exec(sys.executable, "-c", CODE, stdout=asyncio.subprocess.PIPE)
    return (await process.communicate())[0].decode()


async def helper(box: Sandbox) -> str:
    return (await box.run(CODE, {})).output


async def milliseconds(call: Callable[[], Awaitable[str]]) -> float:
    began = time.perf_counter()
    output = await call()
    taken = (time.perf_counter() - began) * 1000
    if output.strip() != ANSWER:
        raise SystemExit(f"Wrong answer: {output}")
    return taken


async def measure(kind: Choice, rounds: int, pause: float) -> bool:
    """Print one row, and say whether the sandbox met the target. One that cannot be had is left out."""
    async with open_sandbox(kind, installation="benchmark") as box:
        if (report := await box.settled()).state != "ready":
            print(f"{kind:8}not measured. {report.detail}")
            return True
        ours, theirs = [], []
        for _ in range(rounds):
            await asyncio.sleep(pause)
            theirs.append(await milliseconds(plain))
            ours.append(await milliseconds(partial(helper, box)))
        # Back to back, the pool soon empties. The first half is left out to be sure that it has.
        rush = [await milliseconds(partial(helper, box)) for _ in range(20)][10:]
    median, peer = statistics.median(ours), statistics.median(theirs)
    print(f"{kind:8}{median:9.1f} ms{peer:9.1f} ms{median / peer:8.2f}{1000 / statistics.mean(rush):12.1f} /s")
    return median <= TARGET_MS


async def main() -> int:
    parser = argparse.ArgumentParser(description="Median answer time of a pooled helper in each sandbox.")
    parser.add_argument("--rounds", type=int, default=15)
    parser.add_argument("--pause", type=float, default=1, help="seconds between helpers, in which the pool refills")
    options = parser.parse_args()
    print(f"{'':8}{'helper':>12}{'python -c':>12}{'ratio':>8}{'back to back':>15}")
    met = all([await measure(kind, options.rounds, options.pause) for kind in KINDS])
    print(f"The target of {TARGET_MS} ms is {'met' if met else 'missed'}.")
    return 0 if met else 1


if __name__ == "__main__":
    sys.exit(asyncio.run(main()))
