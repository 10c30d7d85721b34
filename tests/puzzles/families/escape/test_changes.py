"""A text follows its state."""

import re
from copy import deepcopy
from dataclasses import replace
from functools import reduce

import pytest

from puzzles.core.solver import SearchLimits
from puzzles.core.world import BadLevel
from puzzles.families.escape.family import ESCAPE
from puzzles.families.escape.loading import scenario_of
from puzzles.families.escape.solver import EscapeSolver
from puzzles.registry import find_level
from tests.puzzles.families.escape.manor import level_of

ATTIC = {
    "title": "Attic",
    "intro": "Get out.",
    "start": "attic",
    "secrets": {"year": {"digits": 4}},
    "rooms": {"attic": {"name": "Attic", "text": "Dark."}},
    "exits": {"door": {"name": "Door", "in": "attic", "text": "A door."}},
    "objects": {"vase": {"name": "Vase", "in": "attic", "text": "Wash me.", "search": {"text": "Too dirty."}}},
    "containers": {"trunk": {"name": "Trunk", "in": "attic", "text": "Shut."}},
    "items": {"soap": {"name": "Soap", "in": "attic", "text": "Green."}},
    "uses": [{"item": "soap", "on": "vase", "text": "It shines."}],
}
WASH = "take soap; use soap on vase"


def attic(**parts):
    """Each keyword is a room or thing, with keys to add to it."""
    scenario = deepcopy(ATTIC)
    for table in ("rooms", "objects", "containers", "items"):
        for name, part in scenario[table].items():
            part |= parts.get(name, {})
    return level_of(scenario)


def scene_after(level, moves):
    world = ESCAPE.build(level, "secret")
    return world.scene(reduce(world.apply, world.parse(moves), world.start))


def told(level, moves):
    return scene_after(level, moves)["last"]["text"]


def test_the_washed_painting_no_longer_asks_to_be_washed():
    level = find_level("escape/counting-birds")
    wash = (
        "talk porter about door; talk porter about hooks; unlock store-door; go store-door; open cupboard; take soap;"
        "take sponge; combine soap with sponge; go gallery; use soapy-sponge on orchard"
    )
    assert "needs a soapy wash" in told(level, "inspect orchard")
    crows = re.search(r"(\w+) are crows", told(level, wash))[1]
    assert told(level, f"{wash}; inspect orchard") == f"Clean at last: a great many plums, and {crows} crows."


@pytest.mark.parametrize("level", ESCAPE.levels(), ids=lambda level: level.id)
def test_each_built_in_thing_that_gives_something_up_has_other_words_afterwards(level):
    scenario, world = scenario_of(level), ESCAPE.build(level, "secret")
    for use in scenario.uses:
        (change,) = (one for one in scenario.things[use.on].changes if one.after == "use")
        assert change.text
    for thing in scenario.objects.values():
        if thing.search and set(thing.search.reveals) & set(scenario.things):
            assert any(one.after == "search" and one.search for one in thing.changes)
    assert len(EscapeSolver(world, "moves").solve(world.start, SearchLimits()).moves) == level.par["moves"]


def test_for_each_key_the_last_change_that_is_met_applies():
    changes = [
        {"needs": ["soap"], "text": "Nearly.", "search": "Still dirty."},
        {"after": "use", "text": "Made in {year}.", "name": "Clean vase"},
    ]
    level = attic(vase={"changes": changes})
    assert [told(level, f"{moves}; inspect vase") for moves in ("look", "take soap")] == ["Wash me.", "Nearly."]
    assert re.fullmatch(r"Made in \d{4}\.", told(level, f"{WASH}; inspect vase"))
    assert told(level, f"{WASH}; search vase") == "Still dirty."
    assert [scene_after(level, moves)["things"]["vase"]["name"] for moves in ("look", WASH)] == ["Vase", "Clean vase"]


def test_a_first_search_reads_as_before_and_a_lid_changes_both_ways():
    level = attic(
        vase={"changes": [{"after": "search", "search": "Again."}]},
        trunk={"changes": [{"after": "open", "text": "Open."}]},
    )
    assert [told(level, "search vase;" * times) for times in (1, 2)] == ["Too dirty.", "Again."]
    assert [told(level, f"open trunk; {more} inspect trunk") for more in ("", "close trunk;")] == ["Open.", "Shut."]


def test_a_room_changes_too():
    level = attic(attic={"changes": [{"needs": ["soap"], "text": "Bare."}]})
    assert [scene_after(level, moves)["rooms"]["attic"]["text"] for moves in ("look", "take soap")] == [
        "Dark.",
        "Bare.",
    ]


def test_with_no_changes_a_thing_tells_what_was_done_and_keeps_a_text_that_shows_something():
    done = "That has been seen to. Earlier: It shines."
    assert [told(attic(), f"{WASH}; {verb} vase") for verb in ("inspect", "search")] == [done, done]
    assert re.fullmatch(rf"Dated \d+\. {done}", told(attic(vase={"text": "Dated {year}."}), f"{WASH}; inspect vase"))


def test_a_level_that_was_stored_before_the_default_plays_as_it_did():
    level = attic()
    stored = replace(level, description={"scenario": level.description["scenario"]})
    assert told(stored, f"{WASH}; inspect vase") == "Wash me."


@pytest.mark.parametrize(
    ("change", "said"),
    [
        ({"text": "New."}, "say what it needs"),
        ({"after": "use"}, "give the words that change"),
        ({"needs": ["sopa"], "text": "New."}, "Did you mean soap"),
        ({"after": "open", "text": "New."}, "objects.vase.changes.1.after"),
    ],
)
def test_a_change_that_cannot_apply_is_refused(change, said):
    with pytest.raises(BadLevel, match=said):
        attic(vase={"changes": [change]})


def test_the_move_that_renames_a_thing_keeps_its_old_name_for_the_page():
    level = attic(vase={"changes": [{"after": "use", "name": "Clean vase", "text": "It shines."}]})
    scene = scene_after(level, WASH)
    assert (scene["things"]["vase"]["name"], scene["last"]["old_names"]) == ("Clean vase", {"vase": "Vase"})
    assert "old_names" not in scene_after(level, f"{WASH}; inspect vase")["last"]
