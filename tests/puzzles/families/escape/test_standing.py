"""Where `go to` leaves a player."""

from math import dist

from puzzles.registry import FAMILIES
from tests.puzzles.families.escape.manor import level_of, thing
from tests.puzzles.playing import play

SPATIAL = FAMILIES["escape-3d"]


def space_by_the_table(**others):
    """The rug's slot is the one straight before the table."""
    scenario = {
        "title": "Hut",
        "intro": "Get out.",
        "start": "hut",
        "rooms": {"hut": {"name": "Hut", "text": "Bare."}},
        "exits": {"door": thing("hut", x=50)},
        "objects": {"table": thing("hut", art="table", x=38, y=80), **others},
    }
    world = SPATIAL.build(SPATIAL.convert(level_of(scenario)), "secret")
    return world.scene(play(world, "go to table"))["space"]


def test_a_player_stands_clear_of_a_rug():
    usual = space_by_the_table()["at"]
    space = space_by_the_table(rug=thing("hut", art="rug", x=38, y=89))
    assert space["things"]["rug"]["at"] == usual
    assert dist(space["at"], usual) >= 1.2
    assert space["things"]["table"]["near"]


def test_a_hidden_rug_does_not_move_the_player():
    # Found by a hidden thing, the rug takes its own slot, and not one beside its finder.
    hidden = {
        "window": thing("hut", art="window", search={"text": "Aha.", "reveals": ["sign"]}),
        "sign": thing("hut", art="sign", hidden=True, search={"text": "Aha.", "reveals": ["rug"]}),
        "rug": thing("hut", art="rug", x=38, y=89, hidden=True),
    }
    assert space_by_the_table(**hidden)["at"] == space_by_the_table()["at"]
