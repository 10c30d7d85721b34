"""The Gymnasium environment's steps and resets, beside TextArena's Sokoban in the same run.

python -m benchmarks.gym [--rounds N] [--seeds N] [PRESET ...]

Times are CPU seconds. Without textarena, its figures are left out.
"""

import argparse
import statistics
import sys
import time
from collections.abc import Callable, Sequence
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from typing import Any

import gymnasium

from benchmarks.solvers import WAREHOUSE, level, open_textarena, random_walk
from puzzles.core.solver import SearchLimits
from puzzles.core.world import Level
from puzzles.families.sokoban.world import Sokoban
from puzzles.grid.cells import WORDS
from puzzles.registry import FAMILIES, find_level
from puzzles.solving.check import solve_level

ENV = "puzzles.gym:Puzzle-v0"
TARGET_RATIO = 5
PRESETS = (
    *(f"{family}/{name}" for family in ("sokoban", "klotski") for name in ("easy", "medium", "hard")),
    "maze/15x15",
    "maze-fog/15x15",
    "jigsaw/3x3",
)

Game = tuple[Level, Sequence[str]]


def seconds_of(work: Callable[[], object]) -> float:
    began = time.process_time()
    work()
    return time.process_time() - began


def our_steps(games: Sequence[Game], **options: Any) -> float:
    """Through `gymnasium.make`, with its time limit."""
    envs = [gymnasium.make(ENV, level=board, max_episode_steps=len(moves) + 1, **options) for board, moves in games]
    for env in envs:
        env.reset(seed=0)
    began = time.process_time()
    for env, (_, moves) in zip(envs, games, strict=True):
        for move in moves:
            env.step(move)
    return time.process_time() - began


def textarena_steps(games: Sequence[Game]) -> float:
    """On its bare environment, since the wrappers of `textarena.make` would slow it."""
    envs = [open_textarena(Sokoban(board), len(moves) + 1) for board, moves in games]
    actions = [[f"[{WORDS[move]}]" for move in moves] for _, moves in games]
    began = time.process_time()
    for env, moves in zip(envs, actions, strict=True):
        for move in moves:
            env.step(move)
            env.get_observation()
    return time.process_time() - began


def solved_games(preset: str, seeds: int) -> list[Game]:
    levels = [find_level(f"{preset}@{seed}") for seed in range(seeds)]
    return [(one, solve_level(one, "moves", SearchLimits()).result.moves) for one in levels]


def compare_steps(work: str, games: Sequence[Game], rounds: int) -> bool:
    """The two take turns, and each keeps its best round. Says whether the target was met, or could not be checked."""
    steps, has_rival = sum(len(moves) for _, moves in games), find_spec("textarena")
    times = [(our_steps(games), textarena_steps(games) if has_rival else 0) for _ in range(rounds)]
    ours, theirs = (min(one) / steps for one in zip(*times, strict=True))
    rival = f"{theirs * 1e6:12.1f}{theirs / ours:8.1f}" if theirs else "  textarena is not installed"
    print(f"{work:44}{ours * 1e6:8.1f}{rival}", flush=True)
    return not theirs or theirs >= TARGET_RATIO * ours


def time_resets(preset: str, seeds: int) -> None:
    fresh, pooled = gymnasium.make(ENV, level=preset), gymnasium.make(ENV, level=preset, seeds=range(seeds))
    first = [seconds_of(partial(fresh.reset, seed=seed)) for seed in range(1, seeds + 1)]
    pooled.reset(seed=0)
    for _ in range(10 * seeds):  # So that the pool's levels have been generated.
        pooled.reset()
    again = statistics.mean(seconds_of(pooled.reset) for _ in range(10 * seeds))
    row = f"{preset:18}{statistics.median(first) * 1e3:10.2f}{statistics.mean(first) * 1e3:10.2f}{again * 1e3:10.2f}"
    if not FAMILIES[preset.partition("/")[0]].hides_answer:  # A solution holds only for its own secret seed.
        games = solved_games(preset, seeds)
        steps = sum(len(moves) for _, moves in games)
        row += f"{our_steps(games) / steps * 1e3:10.4f}{our_steps(games, reward='distance') / steps * 1e3:10.4f}"
    print(row, flush=True)


def time_textarena_resets(seeds: int) -> None:
    env = import_module("textarena").make("Sokoban-v0")
    times = [seconds_of(partial(env.reset, num_players=1, seed=seed)) for seed in range(1, seeds + 1)]
    print(f"{'TextArena, 6x6':18}{statistics.median(times) * 1e3:10.2f}{statistics.mean(times) * 1e3:10.2f}")


def main() -> int:
    parser = argparse.ArgumentParser(description="Steps and resets of the Gymnasium environment.")
    parser.add_argument("presets", nargs="*", default=PRESETS, metavar="PRESET")
    parser.add_argument("--rounds", type=int, default=7)
    parser.add_argument("--seeds", type=int, default=20)
    options = parser.parse_args()
    warehouse = level("sokoban", rows=WAREHOUSE)
    print(f"{'Microseconds a Sokoban step, with its text':44}{'here':>8}{'TextArena':>12}{'ratio':>8}")
    met = [
        compare_steps("A random walk, 10x10", [(warehouse, random_walk(Sokoban(warehouse)))], options.rounds),
        compare_steps("Shortest solutions of sokoban/easy", solved_games("sokoban/easy", 100), options.rounds),
    ]
    print(f"The target is a ratio of {TARGET_RATIO}.\n")
    print(f"{'Milliseconds':18}{'reset, fresh':>20}{'reset':>10}{'a solving step':>20}")
    print(f"{'':18}{'median':>10}{'mean':>10}{'pooled':>10}{'sparse':>10}{'distance':>10}")
    for preset in options.presets:
        time_resets(preset, options.seeds)
    if find_spec("textarena"):
        time_textarena_resets(options.seeds)
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
