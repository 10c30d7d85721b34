import json
import os
import subprocess
import sys
from dataclasses import replace
from functools import cache
from itertools import combinations, product
from pathlib import Path

import pytest
from PIL import ImageOps

from puzzles.core.solver import SearchLimits
from puzzles.core.world import BadLevel
from puzzles.families.jigsaw.photo import Cut, read_cut
from puzzles.families.klotski import generator as klotski
from puzzles.families.maze.generator import preset_named
from puzzles.families.maze.solver import MazeSolver
from puzzles.families.sokoban import generator as sokoban
from puzzles.generation import SeededRandom, first_success
from puzzles.grid.cells import find, region
from puzzles.registry import FAMILIES
from tests.puzzles import fingerprints
from tests.puzzles.playing import custom, plan, play
from tests.puzzles.solving.test_solvers import steps

# An id is a promise. If one of these changes, restore the generator, and give the new behaviour a new preset.
PINNED = {
    "sokoban/easy@0": "d467bee6b0a3",
    "sokoban/medium@0": "3a610a0c703e",
    "sokoban/hard@0": "80f4cb64311e",
    "maze/9x9@0": "52d01a8748ec",
    "maze/15x15@0": "8ded6cab7df2",
    "maze/21x21@0": "28ca5f877a09",
    "maze/31x31@0": "5462d57d0956",
    "maze/45x45@0": "3d44a3ac1373",
    "klotski/easy@0": "26ff5ebe325a",
    "klotski/medium@0": "3465a1fcf5be",
    "klotski/hard@0": "3b8bcc9ee125",
    "jigsaw/2x2@0": "d456b1857114",
    "jigsaw/3x3@0": "4bf45e7691ca",
    "jigsaw/3x3-blind@0": "673351f1b0dc",
    "jigsaw/4x4@0": "b6b5d9fbce12",
    "jigsaw/5x5@0": "650aed188227",
    "jigsaw/4x4-blind@0": "e6fe830be070",
    "jigsaw/6x6@0": "0d5d70ceb38b",
    "jigsaw/5x5-blind@0": "0596a622e23b",
    "jigsaw/6x6-blind@0": "a51022685135",
    "escape/easy@0": "f98d7be20589",
    "escape/medium@0": "19d772679eab",
    "escape/hard@0": "42523510e866",
    "escape/mystery@0": "99cd8f488ea0",
    "escape/hard@42": "849160b492ba",
    "escape/mystery@42": "9e1a0df03a8b",
    "escape/medium@9223372036854775807": "b214c4217fdf",
    "sokoban/medium@42": "a325df11dc1b",
    "sokoban/medium@9223372036854775807": "4d65cd6c3eda",
    "maze/15x15@42": "2f99951ce23a",
    "maze/15x15@9223372036854775807": "1e927ae47216",
    "klotski/easy@42": "8829d84ad9a4",
    "klotski/easy@9223372036854775807": "e979022540aa",
    "jigsaw/4x4-blind@42": "da0dc0b0aaee",
    "jigsaw/4x4-blind@9223372036854775807": "95bbb83ab907",
}
GENERATED = ("sokoban", "maze", "klotski", "jigsaw")
FIRSTS = [f"{family}/{preset.name}@0" for family in GENERATED for preset in fingerprints.presets(family)]

make = cache(fingerprints.make)


def build(level):
    return FAMILIES[level.family].build(level, "secret")


def python(*arguments, **variables):
    root = Path(__file__).parents[2]
    return subprocess.check_output([sys.executable, *arguments], cwd=root, env=os.environ | variables, text=True)


def cheapest(world, cost):
    """The least total cost of a Sokoban solution, by the rules alone."""
    seen, layer, total = set(), [world.start], 0
    while layer:
        dearer = []
        for state in layer:
            if world.solved(state):
                return total
            if (key := (state.player, frozenset(state.crates))) not in seen:
                seen.add(key)
                for after in steps(world, state):
                    (dearer if cost(state, after) else layer).append(after)
        layer, total = dearer, total + 1
    return None


def pushed(before, after):
    return before.crates != after.crates


@pytest.mark.parametrize("level_id", sorted({*PINNED, *FIRSTS}))
def test_an_id_always_means_the_same_level(level_id):
    assert make(level_id).id == level_id
    assert fingerprints.fingerprint(make(level_id)) == PINNED[level_id]


@pytest.mark.parametrize("hash_seed", ["1", "2"])
def test_levels_do_not_depend_on_the_hash_seed(hash_seed):
    ids = [level_id for level_id in PINNED if level_id.endswith("@42")]
    printed = python("-m", fingerprints.__name__, *ids, PYTHONHASHSEED=hash_seed)
    assert json.loads(printed) == {level_id: PINNED[level_id] for level_id in ids}


def test_listing_jigsaw_presets_does_not_load_pillow():
    code = "import sys, puzzles.families.jigsaw.generator as g; g.presets(); print('PIL' in sys.modules)"
    assert python("-c", code).strip() == "False"


@pytest.mark.parametrize("level_id", FIRSTS)
def test_the_planner_solves_every_preset_at_par(level_id):
    level = make(level_id)
    world = build(level)
    moves = plan(FAMILIES[level.family].strategies()[0], world)
    states = [world.start]
    for move in moves:
        states.append(world.apply(states[-1], move))
    assert world.solved(states[-1])
    if level.family == "sokoban":
        assert sum(map(pushed, states, states[1:])) == level.par["pushes"]
    else:
        assert len(moves) == level.par["moves"]


@pytest.mark.parametrize("level_id", ["sokoban/easy", "maze/9x9", "klotski/easy", "jigsaw/2x2"])
def test_seeds_give_different_levels(level_id):
    assert len({fingerprints.fingerprint(make(f"{level_id}@{seed}")) for seed in range(6)}) == 6


@pytest.mark.parametrize(
    ("difficulty", "seed"), [*product(sokoban.DIFFICULTIES[:1], range(12)), (sokoban.DIFFICULTIES[1], 42)]
)
def test_sokoban_pars_are_true_and_within_the_band(difficulty, seed):
    level = make(f"sokoban/{difficulty.name}@{seed}")
    world = build(level)
    assert level.par == {"pushes": cheapest(world, pushed), "moves": cheapest(world, lambda before, after: 1)}
    assert level.par["pushes"] in difficulty.pushes


@pytest.mark.parametrize("seed", range(12))
def test_sokoban_crates_cost_more_together_than_each_alone(seed):
    level = make(f"sokoban/easy@{seed}")
    world = build(level)

    def alone(crate, goal):
        rows = [["#" if symbol in "#_" else " " for symbol in row] for row in world.grid]
        for (r, c), symbols in ((goal, ".."), (crate, "$*"), (world.start.player, "@+")):
            rows[r][c] = symbols[(r, c) == goal]
        pushes = cheapest(custom("sokoban", rows=["".join(row) for row in rows]), pushed)
        return 999 if pushes is None else pushes

    goals = sorted(world.goals)
    apart = min(sum(map(alone, world.start.crates, order)) for order in (goals, goals[::-1]))
    assert level.par["pushes"] >= apart + sokoban.DIFFICULTIES[0].detour


@pytest.mark.parametrize("difficulty", klotski.DIFFICULTIES, ids=lambda difficulty: difficulty.name)
def test_klotski_par_is_within_the_band(difficulty):
    assert make(f"klotski/{difficulty.name}@0").par["moves"] in difficulty.moves


@pytest.mark.parametrize(("width", "height"), [*product((5, 7, 9, 15), repeat=2), (5, 101), (63, 9)])
def test_a_maze_has_its_size_its_par_and_a_second_route(width, height):
    level = preset_named(f"{width}x{height}").make(7)
    world, rows = build(level), level.description["rows"]
    assert (world.cols, world.rows) == (width, height)
    route = MazeSolver(world, "moves").solve(world.start, SearchLimits()).moves
    assert len(route) == level.par["moves"]
    floor = set(find(rows, " SE"))
    on_route = (play(world, "".join(route[:count])) for count in range(1, len(route)))
    assert any(world.exit in region(world.start, (floor - {cell}).__contains__) for cell in on_route)


@pytest.mark.parametrize(
    ("name", "cause"),
    [("14x15", "odd: try 15x15"), ("503x5", "too large"), ("9" * 5000 + "x5", "too large"), ("3x9", "too small")],
    ids=lambda value: value[:9],
)
def test_an_impossible_maze_size_is_refused_with_its_cause(name, cause):
    with pytest.raises(BadLevel, match=cause):
        preset_named(name)


@pytest.mark.parametrize("name", ["easy", "15", "15x", "015x15", "15x15x15", "15x15\n"])
def test_a_name_that_is_no_size_is_no_maze_preset(name):
    assert preset_named(name) is None


def test_a_fresh_jigsaw_keeps_the_shipped_photograph_and_has_no_look_alikes():
    level = make("jigsaw/6x6@0")
    assert level.sealed[0] in [shipped.sealed[0] for shipped in FAMILIES["jigsaw"].levels()]
    tiles, _ = read_cut(level)
    assert not any(tiles.alike(one, other) for one, other in combinations(product(range(6), repeat=2), 2))


def test_a_jigsaw_is_cut_from_its_crop():
    level = make("jigsaw/2x2@0")

    def whole(**crop):
        crop = {"left": 0, "top": 0, "width": 256, "height": 256, "mirror": False} | crop
        return read_cut(replace(level, description=level.description | {"crop": crop}))[0].whole

    assert whole(mirror=True) == ImageOps.mirror(whole())
    assert whole(left=9) != whole() != Cut(level.sealed[0], 2, 2).whole
    for bad in ({"left": -1}, {"width": 0}, {"height": 10**9}, {"top": "0"}):
        with pytest.raises(BadLevel, match="crop"):
            whole(**bad)


def test_an_unlucky_seed_gets_the_puzzle_of_seed_zero_under_its_own_id():
    lucky = SeededRandom("maze/test@0").below(2**60)

    def attempt(level_id, rng):
        return level_id if rng.below(2**60) == lucky else None

    assert first_success("maze/test@5", 3, attempt) == "maze/test@5"
