import pytest

from puzzles.core.world import BadLevel
from tests.puzzles.playing import build_world, custom, play, refusal


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("l", "you cannot go left from 2,1: there is a wall at 2,0"),
        ("r", "the crate at 2,2 would hit the crate at 2,3"),
        ("urdd", "the crate at 3,2 would hit a wall"),
    ],
)
def test_a_refusal_says_why(moves, reason):
    assert refusal(build_world("sokoban/sidestep"), moves) == reason


def test_the_observation_gives_a_grid_and_coordinates():
    world = build_world("sokoban/two-deliveries")
    assert world.observe(play(world, "l")).text.splitlines() == [
        "  0 1 2 3 4 5 6",
        "0 # # # # # # #",
        "1 # * @ - - - #",
        "2 # # # - $ - #",
        "3 # # # - . - #",
        "4 # # # # # # #",
        "Legend: # wall, - floor, . goal, $ crate, * crate on a goal, @ you, + you on a goal",
        "Cells are row,col. Up is row - 1, down is row + 1, left is col - 1, right is col + 1.",
        "You: 1,2",
        "Crates: 1,1 2,4",
        "Goals: 1,1 3,4",
        "Crates on goals: 1 of 2",
        "Legal from here: right",
    ]


def test_a_crate_keeps_its_id_when_it_passes_another():
    world = build_world("sokoban/sidestep")
    assert world.scene(play(world, "urd"))["pieces"] == {"player": [2, 2], "crate-1": [3, 2], "crate-2": [2, 3]}


def test_the_scene_distinguishes_outside_from_floor():
    world = build_world("sokoban/two-deliveries")
    assert world.scene(world.start)["grid"] == ["#######", "#.    #", "###   #", "__# . #", "__#####"]


def test_a_walled_off_crate_on_a_goal_counts_as_home():
    world = custom("sokoban", rows=["#######", "#@$.#*#", "#######"])
    assert world.solved(play(world, "r"))


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("#@$.@#", "exactly one player, and has 2"),
        ("#@$$.#", "as many crates as goals, and at least one: it has 2 and 1"),
        ("#@$.", "there is a gap at 1,5"),
        ("#@$.x#", "Row 1 holds 'x'"),
        ("#@$." + "#" * 125, "the limit is 128 cells a side"),
    ],
    ids=range(5),
)
def test_an_unplayable_board_names_its_cause(row, cause):
    with pytest.raises(BadLevel, match=cause):
        custom("sokoban", rows=["######", row, "######"])
