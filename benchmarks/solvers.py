"""The Klotski and maze solvers and the Sokoban rules, each against its target and a plain baseline in the same run.

ARCADE_CORPUS=FOLDER python benchmarks/solvers.py [--rounds N]

Times are CPU seconds, the best of the rounds. What lacks the corpus, sokobanpy or textarena is left out.
"""

import argparse
import json
import os
import sys
import time
from collections.abc import Callable, Iterator
from functools import partial
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from typing import Any

from puzzles.core.solver import SearchLimits, SolveResult
from puzzles.core.world import IllegalMove, Level
from puzzles.families.klotski.world import Klotski
from puzzles.families.maze import generator
from puzzles.families.maze.world import Maze
from puzzles.families.sokoban.world import Sokoban
from puzzles.generation import SeededRandom
from puzzles.grid.cells import STEPS, WORDS, find, find_one
from puzzles.registry import FAMILIES

HENG_DAO_LI_MA = ["BAAC", "BAAC", "DEEF", "DGHF", "I..J"]
# One crate starts in a corner, so that no game ends before the walk does.
WAREHOUSE = [
    "##########",
    "#$  #    #",
    "#   $  . #",
    "# .   ## #",
    "#  #@    #",
    "#    $   #",
    "# $  # . #",
    "#  . #   #",
    "#        #",
    "##########",
]
STEPS_WALKED = 10_000


def level(family: str, **description: Any) -> Level:
    return Level(f"{family}/benchmark", family, "", "", description)


def solve_klotski(rows: list[str], piece: str = "A", row: int = 3, col: int = 1) -> SolveResult:
    world = Klotski(level("klotski", rows=rows, goal={"piece": piece, "at": [row, col]}))
    return FAMILIES["klotski"].open_solver(world, "moves").solve(world.start, SearchLimits())


def solve_maze(rows: list[str]) -> SolveResult:
    world = Maze(level("maze", rows=rows))
    return FAMILIES["maze"].open_solver(world, "moves").solve(world.start, SearchLimits())


def plain_search(start: Any, successors: Callable[[Any], Iterator[Any]], is_goal: Callable[[Any], bool]) -> int:
    depth, queue = {start: 0}, [start]
    for state in queue:
        if is_goal(state):
            return depth[state]
        for child in successors(state):
            if child not in depth:
                depth[child] = depth[state] + 1
                queue.append(child)
    raise SystemExit("The baseline found no solution.")


def plain_klotski(rows: list[str]) -> int:
    """Breadth-first over sets of pieces, each a bitmask of its cells."""
    width = len(rows[0]) + 1

    def cells(symbols: str) -> int:
        return sum(1 << (r + 1) * width + c for r, c in find(rows, symbols))

    def successors(pieces: frozenset[int]) -> Iterator[frozenset[int]]:
        empty = floor - sum(pieces)
        for piece in pieces:
            blocked, places = ~(empty | piece), [piece]
            for at in places:
                for to in (at << 1, at >> 1, at << width, at >> width):
                    if not to & blocked and to not in places:
                        places.append(to)
                        yield pieces - {piece} | {to}

    floor, goal = cells("".join(rows)), cells("A") << 3 * width
    return plain_search(frozenset(map(cells, set("".join(rows)) - {"."})), successors, lambda pieces: goal in pieces)


def plain_maze(rows: list[str]) -> int:
    def successors(cell: tuple[int, int]) -> Iterator[tuple[int, int]]:
        return ((cell[0] + dr, cell[1] + dc) for dr, dc in STEPS.values() if rows[cell[0] + dr][cell[1] + dc] != "#")

    return plain_search(find_one(rows, "S", "start"), successors, lambda cell: rows[cell[0]][cell[1]] == "E")


def timed(work: Callable[[], object], rounds: int) -> tuple[float, object]:
    times = []
    for _ in range(rounds):
        began = time.process_time()
        result = work()
        times.append(time.process_time() - began)
    return min(times), result


def report(work: str, ours: str, target: str, baseline: str, met: bool | None) -> bool:
    """Print one row, and say whether it passes. `met` is None when there was nothing to compare with."""
    verdict = {True: "met", False: "MISSED", None: "unknown"}[met]
    print(f"{work:30}{ours:>12}{target:>12}  {verdict:8}{baseline}".rstrip(), flush=True)
    return met is not False


def race(work: str, ours: Callable[[], SolveResult], plain: Callable[[], int], target: float, rounds: int) -> bool:
    (seconds, length), (baseline, truth) = timed(lambda: ours().length, rounds), timed(plain, rounds)
    met = seconds <= target and length == truth
    return report(work, f"{seconds:.3f} s", f"{target} s", f"plain search {baseline:.3f} s", met)


def check_corpus(folder: Path) -> Iterator[bool]:
    layouts = json.loads((folder / "klotski/layouts.json").read_text())
    mazes = json.loads((folder / "maze/maze-dataset.json").read_text())
    results = {
        "Klotski corpus": [(solve_klotski(entry["rows"], **entry["goal"]), entry["moves"]) for entry in layouts],
        "Maze corpus": [(solve_maze(entry["rows"]), entry["steps"]) for entry in mazes],
    }
    for work, pairs in results.items():
        right = sum(
            answer.length == truth and (answer.optimal or answer.status == "unsolvable") for answer, truth in pairs
        )
        yield report(work, f"{right} right", str(len(pairs)), "", right == len(pairs))


def random_walk(world: Sokoban) -> list[str]:
    rng, state = SeededRandom("walk"), world.start
    walk: list[str] = []
    while len(walk) < STEPS_WALKED:
        try:
            state = world.apply(state, step := rng.pick("lurd"))
        except IllegalMove:
            continue
        walk.append(step)
    return walk


def walk_arcade(world: Sokoban, walk: list[str], observed: bool) -> tuple[int, int]:
    state = world.start
    for step in walk:
        state = world.apply(state, step)
        if observed:
            world.observe(state)
    return state.player


def walk_sokobanpy(world: Sokoban, walk: list[str], observed: bool) -> tuple[int, int]:
    game = import_module("sokobanpy").Sokoban("\n".join(WAREHOUSE))
    directions = {step: getattr(game, word.upper()) for step, word in WORDS.items()}
    for step in walk:
        game.move(directions[step])
        if observed:
            str(game)
    return game.player.r, game.player.c


def open_textarena(world: Sokoban, max_turns: int) -> Any:
    """Its Sokoban, on our board."""
    numpy, rows = import_module("numpy"), world.helper_input(world.start)["grid"]
    game = import_module("textarena.envs.Sokoban.env").SokobanEnv(max_turns=max_turns, num_boxes=len(world.goals))
    game.state = import_module("textarena").SinglePlayerState(num_players=1, max_turns=max_turns)
    game.state.reset(game_state={}, player_prompt_function=game._generate_player_prompt)
    game.room_fixed = numpy.array([[{"#": 0, " ": 1, ".": 2}.get(symbol, 0) for symbol in row] for row in world.grid])
    game.room_state = numpy.array([["# .*$@".index(symbol) for symbol in row.replace("+", "@")] for row in rows])
    game.player_position = numpy.array(world.start.player)
    return game


def walk_textarena(world: Sokoban, walk: list[str], observed: bool) -> tuple[int, int]:
    """Its public step always draws the board, so the bare figure calls the rule beneath."""
    game = open_textarena(world, 2 * len(walk))
    for step in walk:
        if observed:
            game.step(f"[{WORDS[step]}]")
            game.get_observation()
        else:
            game._push(WORDS[step])
    return int(game.player_position[0]), int(game.player_position[1])


def sokoban_rate(observed: bool, rounds: int) -> bool:
    world = Sokoban(level("sokoban", rows=WAREHOUSE))
    walk = random_walk(world)
    seconds, end = timed(partial(walk_arcade, world, walk, observed), rounds)
    notes, ahead = [], []
    for rival, walker in (("sokobanpy", walk_sokobanpy), ("textarena", walk_textarena)):
        if find_spec(rival) is None:
            notes.append(f"{rival} is not installed")
            continue
        walker(world, [], observed)  # Its imports are not part of the race.
        theirs, their_end = timed(partial(walker, world, walk, observed), rounds)
        if their_end != end:
            raise SystemExit(f"{rival} played a different game.")
        notes.append(f"{rival} {len(walk) / theirs:,.0f}/s")
        ahead.append(seconds < theirs)
    work = f"Sokoban moves, {'observed' if observed else 'bare'}"
    return report(work, f"{len(walk) / seconds:,.0f}/s", "ahead", ", ".join(notes), all(ahead) if ahead else None)


def main() -> int:
    parser = argparse.ArgumentParser(description="Klotski and maze solving, and Sokoban moves a second.")
    parser.add_argument("--rounds", type=int, default=3)
    rounds = parser.parse_args().rounds
    preset = generator.preset_named("501x501")
    assert preset is not None
    rows = preset.make(1).description["rows"]
    print(f"{'':30}{'here':>12}{'target':>12}")
    met = [
        race(
            "Heng Dao Li Ma",
            partial(solve_klotski, HENG_DAO_LI_MA),
            partial(plain_klotski, HENG_DAO_LI_MA),
            0.15,
            rounds,
        ),
        race("501x501 maze, with its world", partial(solve_maze, rows), partial(plain_maze, rows), 1, rounds),
        sokoban_rate(False, rounds),
        sokoban_rate(True, rounds),
    ]
    if folder := os.environ.get("ARCADE_CORPUS"):
        met += check_corpus(Path(folder))
    else:
        print("The corpus is not checked: ARCADE_CORPUS is not set.")
    return 0 if all(met) else 1


if __name__ == "__main__":
    sys.exit(main())
