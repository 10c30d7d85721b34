"""How long a fresh level takes for each preset, beside the planner's first strategy on the same levels.

python benchmarks/generators.py [--seeds N] [FAMILY ...]
"""

import argparse
import io
import statistics
import sys
import time
from contextlib import redirect_stdout

from puzzles.core.family import Preset
from puzzles.core.workspace import Workspace
from puzzles.core.world import Level
from puzzles.registry import FAMILIES, pure_families
from puzzles.views import view_of

TARGET_SECONDS = 1
GENERATED = [name for name, one in pure_families().items() if one.presets() and not (one.base or one.secret_layout)]


def planner_solves(level: Level) -> bool:
    family = FAMILIES[level.family]
    world, strategy = family.build(level, "benchmark"), family.strategies()[0]
    view, workspace, script = (
        view_of(family, world),
        Workspace(world, world.start),
        compile(strategy.script, "", "exec"),
    )
    for _ in range(strategy.max_looks if strategy.tentative else 1):
        with redirect_stdout(io.StringIO()) as printed:
            exec(script, {"board": view.helper_input(workspace)})
        _, found, plan = printed.getvalue().rpartition("moves:")
        if not found:
            break
        for moves in plan.split(";") if strategy.tentative else [plan]:
            workspace.play(moves)
    return workspace.solved


def measure(family: str, preset: Preset, seeds: int) -> bool:
    """Print one row, and say whether the preset met the target."""
    making, planning, pars, solved, puzzles = [], [], [], 0, set()
    for seed in range(seeds):
        began = time.process_time()
        level = preset.make(seed)
        making.append(time.process_time() - began)
        solved += planner_solves(level)
        planning.append(time.process_time() - began - making[-1])
        pars.append(level.par.get("pushes", level.par["moves"]))
        puzzles.add(repr(level.description))
    median = statistics.median(making)
    print(
        f"{f'{family}/{preset.name}':18}{median:8.3f}{max(making):8.3f}{f'{min(pars)}-{max(pars)}':>9}"
        f"{len(puzzles):10}{solved:16}{max(planning):9.3f}",
        flush=True,
    )
    return median < TARGET_SECONDS


def main() -> int:
    parser = argparse.ArgumentParser(description="CPU seconds to make a fresh level, for each preset.")
    parser.add_argument("families", nargs="*", default=GENERATED, metavar="FAMILY")
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    if unknown := set(options.families).difference(GENERATED):
        parser.error(f"{min(unknown)} has no generator")
    print(f"{'':18}{'median':>8}{'worst':>8}{'par':>9}{'distinct':>10}{'planner solves':>16}{'worst':>9}")
    met = [
        measure(family, preset, options.seeds) for family in options.families for preset in FAMILIES[family].presets()
    ]
    print(f"The target of a median under {TARGET_SECONDS} s is {'met' if all(met) else 'missed'}.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
