"""The generator's proof of fairness holds for what it writes, and fails when a room is spoilt."""

import re
from contextlib import suppress
from copy import deepcopy
from functools import cache

import pytest

from puzzles.families.escape.generator.author import Author
from puzzles.families.escape.generator.difficulties import DIFFICULTIES
from puzzles.families.escape.generator.fairness import unfairness
from puzzles.families.escape.generator.texts import SETTINGS, setting
from puzzles.families.escape.generator.writer import DoesNotFit
from puzzles.families.escape.scenario import Scenario
from puzzles.generation import SeededRandom

PRESETS = {one.name: one for one in DIFFICULTIES}


@cache
def draft(preset, number):
    """Before any proof has had the chance to turn it down."""
    rng = SeededRandom(f"{preset} {number}")
    while True:
        with suppress(DoesNotFit):
            return Author(PRESETS[preset], setting(SETTINGS[number % len(SETTINGS)]), rng).write()


def draft_with(preset, words):
    """A copy of the first draft that has these words in a clue, with that clue's id and its riddle's."""
    return next(
        (deepcopy(document), riddles, place, clue.id)
        for document, riddles in (draft(preset, number) for number in range(100))
        for place, riddle in riddles.items()
        for clue in riddle.clues
        if words in clue.text
    )


def faults(document, riddles):
    return list(unfairness(Scenario.model_validate(document), riddles))


def demanded(document, place):
    return document["locks"][place]["clues"] if place in document["locks"] else document["theory"][place]["evidence"]


@pytest.mark.parametrize("preset", PRESETS)
def test_no_draft_is_unfair(preset):
    assert [fault for number in range(6) for fault in faults(*draft(preset, number))] == []


@pytest.mark.parametrize(
    ("preset", "words"),
    [
        ("medium", "begins with"),
        ("hard", "straight after"),
        ("hard", "Somebody tried"),
        ("hard", "take turns"),
        ("mystery", "Each suspect has one"),
        ("mystery", "signed statements"),
        ("mystery", "weighed in pounds"),
        ("mystery", "'s mind is"),
        ("mystery", "could be used only"),
        ("mystery", "Nobody came in"),
    ],
)
def test_an_answer_that_lacks_one_of_its_clues_is_not_settled(preset, words):
    document, riddles, place, clue = draft_with(preset, words)
    demanded(document, place).remove(clue)
    assert f"{place}: its clues do not settle it" in faults(document, riddles)


def test_one_wrong_sum_among_all_the_values_of_a_secret_is_found():
    document, riddles, place, _ = draft_with("medium", " plus ")
    last = document["secrets"]["sum"]["one_of"][-1]
    last["total"] = str(int(last["total"]) + 1)
    assert faults(document, riddles) == [f"{place}: its clues do not settle it"]


def test_a_time_that_fits_another_way_in_is_found():
    document, riddles, *_ = draft_with("mystery", "knocked over")
    document["secrets"]["hours"]["shuffle"][-1]["time"] = "6:59"
    assert "how: its clues do not settle it" in faults(document, riddles)


def test_a_clue_that_does_not_say_what_the_proof_relies_on_is_found():
    document, riddles, place, clue = draft_with("medium", "begins with")
    document["clues"][clue]["text"] = re.sub(r"\{[^}]*\}", "", document["clues"][clue]["text"], count=1)
    assert faults(document, riddles) == [f"{place}: {clue} does not show all that it is meant to"]


@pytest.mark.parametrize(("preset", "words"), [("hard", " Take no notice"), ("mystery", " It lay under")])
def test_a_red_herring_that_nothing_rules_out_is_found(preset, words):
    document, riddles, place, clue = draft_with(preset, words)
    document["clues"][clue]["text"] = document["clues"][clue]["text"].partition(words)[0]
    (herring,) = (one.id for one in riddles[place].clues if one.red_herring)
    assert f"{place}: {herring} supports another answer" in faults(document, riddles)


def test_a_clue_behind_its_own_lock_is_found():
    document, riddles = next(
        (deepcopy(document), riddles)
        for document, riddles in (draft("easy", number) for number in range(100))
        if "documents" in document and any(name.removesuffix("-lock") in document["containers"] for name in riddles)
    )
    (place,), (paper,) = riddles, document["documents"].values()
    paper["in"] = document["locks"][place]["on"]
    assert faults(document, riddles) == [f"{place}: {paper['reveals'][0]} cannot be found before it is needed"]


def test_a_clue_that_is_demanded_for_nothing_is_found():
    document, riddles, place, herring = draft_with("medium", "used to be")
    demanded(document, place).append(herring)
    assert faults(document, riddles) == [f"{place}: {herring} is demanded, and not needed"]


def test_two_suspects_with_one_coat_are_found():
    document, riddles, *_ = draft_with("mystery", "has one coat")
    coats = document["secrets"]["coats"]["shuffle"]
    coats[-1] = coats[-2]
    assert "who: two entries of the secret coats read the same" in faults(document, riddles)
