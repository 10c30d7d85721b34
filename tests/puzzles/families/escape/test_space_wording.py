"""What a player in space writes, and what it is told of its distances and its turns."""

from itertools import accumulate

import pytest

from puzzles.families.escape.space.describe import describe_view
from puzzles.solving.grading import Grader
from tests.puzzles.families.escape.test_space import SPATIAL, WORLD
from tests.puzzles.playing import play, refusal


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("turn_left(45); go_to(desk); move_to(3, 4.5)", ["turn left 45", "go to desk", "move to 3 4.5"]),
        ("turn_right\ngo_to old_desk\ninspect go_to", ["turn right 90", "go to old-desk", "inspect go-to"]),
        ("turn 30 clockwise; turn counter-clockwise 20", ["turn right 30", "turn left 20"]),
        ("turn left: 45; turn right (10 degrees)", ["turn left 45", "turn right 10"]),
        ("look all around; look around room", ["turn right 120"] * 6),
        ("move to x: 3, y: 4 facing the north", ["move to 3 4 facing 0"]),
        ("walk to door; walk through the door", ["go to door", "go door"]),
        ("look east door; look left drawer", ["inspect east-door", "inspect left-drawer"]),
        ("look east then look left and take key", ["look east", "turn left 90", "take key"]),
    ],
)
def test_a_loosely_written_motion_is_read_as_it_was_meant(text, moves):
    assert WORLD.parse(text) == moves


def test_a_thing_just_out_of_reach_is_not_said_to_be_within_it():
    x, y = (one / 10 for one in WORLD.layout.spots["hut"]["bell"].at)
    walk = f"move to {x + 0.1:.1f} {y - 2.4:.1f} facing north"
    assert refusal(WORLD, f"{walk}; inspect bell").startswith("too far: bell is 2.5 m away")
    assert "bell: 2.5 m" in describe_view(WORLD.scene(play(WORLD, walk)))


def test_looking_around_wastes_no_turn_until_it_shows_nothing_more():
    states = list(accumulate(WORLD.parse("look around; look around"), WORLD.apply, initial=WORLD.start))
    assert [one.grade for one in Grader(SPATIAL, WORLD).grade(states)] == ["exploring"] * 3 + ["wasted"] * 3
