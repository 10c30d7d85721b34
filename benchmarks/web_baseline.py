"""How the planner, which calls no model, does on every web task.

python -m benchmarks.web_baseline [--first SEED] [--seeds N] [TASK ...]

It exits with 1 if any run ended otherwise than solved or given up, as one with a wrong answer does.
"""

import argparse
import asyncio
import os
import sys
import tempfile
from collections import Counter

import arcade
from arcade.live.browser.tasks.catalog import tasks

AT_ONCE = 2


async def play(task: str, seeds: range, slots: asyncio.Semaphore) -> Counter[str]:
    async with slots:
        runs = [await arcade.arun(f"web/{task}@{seed}", mode="solo", observation="text") for seed in seeds]
    outcomes = Counter(str(run.outcome) for run in runs)
    unsolved = sorted((run for run in runs if run.outcome != "solved"), key=lambda run: run.outcome == "gave_up")
    example = f"@{seeds[runs.index(unsolved[0])]}: {unsolved[0].reason}" if unsolved else ""
    print(f"{task:30}{outcomes['solved']:3} of {len(runs)}  {example}", flush=True)
    return outcomes


async def play_all(names: list[str], seeds: range) -> bool:
    slots = asyncio.Semaphore(AT_ONCE)
    by_task = await asyncio.gather(*(play(task, seeds, slots) for task in names))
    total = sum(by_task, Counter[str]())
    always, ever = (sum(outcomes["solved"] >= least for outcomes in by_task) for least in (len(seeds), 1))
    print(f"\n{dict(total)}. Of {len(names)} tasks, {always} were solved on every seed, and {ever - always} on some.")
    return total.keys() <= {"solved", "gave_up"}


def main() -> int:
    parser = argparse.ArgumentParser(description="The planner's outcomes on web tasks.")
    parser.add_argument("tasks", nargs="*", default=list(tasks()), metavar="TASK")
    parser.add_argument("--first", type=int, default=1001, metavar="SEED")
    parser.add_argument("--seeds", type=int, default=5)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as data:
        os.environ.update(ARCADE_DATA=data, ARCADE_SANDBOX="off", ARCADE_DATABASE_URL="")
        return 0 if asyncio.run(play_all(options.tasks, range(options.first, options.first + options.seeds))) else 1


if __name__ == "__main__":
    sys.exit(main())
