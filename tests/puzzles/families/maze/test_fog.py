"""Mazes in fog: what a player sees, what it cannot, and how its moves are graded."""

import hashlib
import json
from contextlib import suppress
from dataclasses import replace
from itertools import accumulate, pairwise, product
from random import Random

import pytest

from arcade.journal.patches import merge_patch
from puzzles.core.world import BadLevel, IllegalMove
from puzzles.families.maze.fog import world as fog
from puzzles.families.maze.fog.notes import with_notes, write_map
from puzzles.grid.cells import STEPS
from puzzles.registry import FAMILIES, find_level
from puzzles.solving.grading import Grader
from tests.puzzles.playing import build_world, custom, play, refusal

FOG = FAMILIES["maze-fog"]
FORK = [
    "#######",
    "#S    #",
    "# ### #",
    "# #   #",
    "# #####",
    "#    E#",
    "#######",
]
"""The way right ends at 3,3."""


@pytest.fixture
def with_walls(monkeypatch):
    def build(rows, level=None):
        with monkeypatch.context() as patch:
            patch.setattr(fog, "secret_rows", lambda outline, seed: rows)
            return FOG.build(level or find_level("maze-fog/morning-mist"), "")

    return build


def wander(world, seed, tries=60):
    chance, state, moves = Random(seed), world.start, []
    for step in (step for _ in range(tries) for step in chance.choice("lurd") * 2):
        with suppress(IllegalMove):
            state = world.apply(state, step)
            moves.append(step)
    return moves


def states_of(world, moves):
    return list(accumulate(moves, world.apply, initial=world.start))


def test_a_player_sees_along_its_corridors_and_keeps_what_it_saw(with_walls):
    world = with_walls(FORK)
    assert world.observe(play(world, "2d")).text == (
        "  0 1 2 3 4 5 6\n"
        "0 # # # # # # #\n"
        "1 # . . . . . #\n"
        "2 # . # # # . #\n"
        "3 # @ # ? ? ? ?\n"
        "4 # . # ? ? ? ?\n"
        "5 # . . ? ? E ?\n"
        "6 # # # ? ? ? ?\n"
        "Legend: # wall, . open, ? not seen yet, @ you, E exit\n"
        "Cells are row,col. Up is row - 1, down is row + 1, left is col - 1, right is col + 1.\n"
        "You: 3,1\n"
        "Exit: 5,5\n"
        "Open from here: 2 up, 2 down\n"
        "Openings into the fog: 5,2 2,5"
    )
    assert refusal(world, "4r 4d") == "you cannot go down from 3,5: there is a wall at 4,5"


@pytest.mark.parametrize("seed", range(5))
def test_the_map_holds_just_the_cells_beside_a_line_of_sight(seed):
    world, seen = build_world(f"maze-fog/21x15@{seed}"), set()
    grid = [row.replace("S", " ") for row in world.maze.grid]
    for state in states_of(world, wander(world, seed)):
        for dr, dc in STEPS.values():
            r, c = state.player
            while grid[r][c] != "#":
                seen.update(product((r - 1, r, r + 1), (c - 1, c, c + 1)))
                r, c = r + dr, c + dc
        assert list(state.known) == [
            "".join(mark if (r, c) in seen or mark == "E" else "?" for c, mark in enumerate(row))
            for r, row in enumerate(grid)
        ]


@pytest.mark.parametrize("seed", range(5))
def test_nothing_that_a_player_gets_depends_on_a_cell_that_it_has_not_seen(with_walls, seed):
    level = find_level(f"maze-fog/15x15@{seed}")
    world = FOG.build(level, "secret")
    moves = wander(world, seed, tries=20)
    known = states_of(world, moves)[-1].known
    flipped = [
        "".join({"#": " ", " ": "#"}[mark] if seen == "?" else mark for mark, seen in zip(*rows, strict=True))
        for rows in zip(world.maze.grid, known, strict=True)
    ]
    assert flipped != world.maze.grid

    def all_views(world):
        states, refusals = states_of(world, moves), []
        for state, step in product(states, "lurd"):
            try:
                world.apply(state, step)
            except IllegalMove as illegal:
                refusals.append(str(illegal))
        views = (world.observe, world.helper_input, world.scene, world.render_text)
        patches = [world.move_patch(*pair) for pair in pairwise(states)]
        picture = FOG.renderer().draw(world.scene(states[-1])).tobytes()
        return [view(state) for view in views for state in states], patches, refusals, picture

    assert all_views(with_walls(flipped, level)) == all_views(world)


def test_the_id_gives_the_ends_and_the_secret_seed_the_walls():
    level = find_level("maze-fog/15x15@42")
    assert (level.par, level.sealed) == ({}, ())
    assert level.description == {"name": "15x15@42", "size": [15, 15], "start": [13, 13], "exit": [1, 1]}

    def walls(level, seed):
        return "".join(FOG.build(level, seed).maze.grid)

    same_ends = replace(level, description=level.description | {"name": "15x15@43"})
    plain = "".join(find_level("maze/15x15@42").description["rows"])
    assert len({walls(level, "a"), walls(level, "b"), walls(level, "42"), walls(same_ends, "a"), plain}) == 5
    # Stored runs are rebuilt from their seeds, so this must never change.
    assert hashlib.sha256(walls(level, "a").encode()).hexdigest()[:12] == "875fa03b3e00"
    ends = {json.dumps(find_level(f"maze-fog/15x15@{seed}").description["exit"]) for seed in range(30)}
    assert len(ends) > 10


@pytest.mark.parametrize("size", ["5x5", "5x31", "31x9"])
def test_every_size_keeps_what_the_rules_say_of_its_cells(size):
    for seed in range(5):
        world = build_world(f"maze-fog/{size}@{seed}", str(seed))
        assert f"{world.cols}x{world.rows}" == size
        for r, c in product(range(world.rows), range(world.cols)):
            is_edge = r in (0, world.rows - 1) or c in (0, world.cols - 1)
            if is_edge or r % 2 == c % 2:
                assert (world.maze.grid[r][c] == "#") == (is_edge or r % 2 == 0)


@pytest.mark.parametrize(
    "change", [{"size": [503, 5]}, {"size": [8, 9]}, {"start": [2, 1]}, {"exit": [1, 7]}, {"exit": [1, 1]}]
)
def test_an_impossible_description_is_refused(change):
    with pytest.raises(BadLevel):
        custom("maze-fog", **find_level("maze-fog/morning-mist").description | change)


def test_a_moves_patch_is_the_smallest_and_stays_small_on_a_large_maze():
    world = build_world("maze-fog/101x75@1")
    states = states_of(world, wander(world, 1, tries=100))
    patches = [world.move_patch(*pair) for pair in pairwise(states)]
    assert patches == [merge_patch(*pair) for pair in pairwise(map(world.scene, states))]
    assert 100 < max(len(json.dumps(patch)) for patch in patches) < 1_000
    assert fog.map_of(world.scene(states[-1])) == list(states[-1].known)


def grades(world, text, known=None):
    states = states_of(world, world.parse(text))
    grader = Grader(FOG, world)
    verdicts = grader.grade(states, grader.rules.exploring(states, set() if known is None else known))
    return "".join(verdict.grade[0] for verdict in verdicts)


def test_a_wrong_turning_is_exploring_until_the_player_has_seen_where_it_ends(with_walls):
    world = with_walls(FORK)
    assert grades(world, "4d 4r") == "b" * 8
    assert grades(world, "4r 2d 2u 4l 4d 4r") == "e" * 6 + "b" * 14
    # From 3,5 the dead end is in sight.
    assert grades(world, "4r 2d 2l 2r 2u 4l 4d") == "e" * 6 + "ww" + "b" * 12
    assert grades(world, "r l 4d") == "w" + "b" * 5


def test_after_a_rewind_the_same_wrong_turning_is_wasted(with_walls):
    world, known = with_walls(FORK), set()
    assert [grades(world, "4r", known) for _ in range(2)] == ["eeee", "wwww"]


def test_a_map_passes_through_text_and_only_what_is_new_is_written(with_walls):
    world = with_walls(FORK)
    before, after = world.start.known, play(world, "4r").known
    assert write_map(after, before) == "3,4:..# 4,4:###"
    assert with_notes(before, [f"It goes on at 3,4. Map: {write_map(after, before)}"]) == list(after)
