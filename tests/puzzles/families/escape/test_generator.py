"""Fresh rooms: each loads as a file would, and a reader of its words gets out first time."""

import hashlib
import json
import re
from collections import Counter
from contextlib import redirect_stdout
from dataclasses import replace
from functools import cache
from io import StringIO
from itertools import pairwise

import pytest

from puzzles.core.workspace import Workspace
from puzzles.families.escape.family import ESCAPE
from puzzles.families.escape.generator import texts
from puzzles.families.escape.generator.writer import id_of
from puzzles.families.escape.loading import scenario_of
from puzzles.families.escape.notation import RESERVED
from puzzles.families.escape.scenario import walk
from puzzles.families.escape.strategies import room_by_room
from puzzles.files import read_collection
from puzzles.registry import find_level
from puzzles.testing import RULES, conformance_test
from puzzles.views import view_of
from tests.puzzles.families.escape.reader import Reader

PRESETS = ["easy", "medium", "hard", "mystery"]
SEEDS = range(6)
"""One for each setting."""
KINDS = {
    "medium": ["begins with", "middle two", "backwards", " plus ", "as pictures", "has been changed|was changed"],
    "hard": [" minus ", "then of", "badge number", "first letters", "Somebody tried", "According to"],
    "mystery": [
        *("Each suspect (likes|takes|gets|has one kind)", "cloakroom", "left supper", "signed a statement"),
        *("pounds together", "stood in a row", "split seam", "my letter", "our minds"),
        *("knocked over", "both sleeves", "Nobody came in"),
    ],
}
"""Words that mark each kind of code, red herring and deduction."""


@cache
def level(preset, seed):
    return find_level(f"escape/{preset}@{seed}")


@cache
def read(preset, seed, secret="secret"):
    reader = Reader(ESCAPE.build(level(preset, seed), secret))
    assert (reader.escapes(), reader.wrong) == (True, [])
    return reader


def planner_solves(preset, seed):
    world = ESCAPE.build(level(preset, seed), "secret")
    view, workspace = view_of(ESCAPE, world), Workspace(world, world.start)
    with redirect_stdout(StringIO()):
        while moves := room_by_room(view.helper_input(workspace)):
            for move in moves:
                workspace.play(move)
    return workspace.solved


def test_the_presets_are_listed_easiest_first():
    assert [preset.name for preset in ESCAPE.presets()] == PRESETS


@pytest.mark.parametrize("preset", PRESETS)
def test_a_room_loads_as_a_file_with_the_same_par_and_nothing_out_of_reach(preset):
    fresh = level(preset, 1)
    (entry,) = read_collection(fresh.sealed[0].data, "room.json").entries
    assert (entry.level.description, entry.level.par, entry.warnings) == (fresh.description, fresh.par, ())


@pytest.mark.parametrize("preset", PRESETS)
def test_a_reader_of_the_observations_gets_out_with_no_wrong_answer(preset):
    for seed in SEEDS:
        locks = [lock for lock in scenario_of(level(preset, seed)).locks.values() if lock.code]
        assert len(read(preset, seed).answers) == len(locks) + 4 * (preset == "mystery")


@pytest.mark.parametrize(("preset", "words"), [(preset, words) for preset, some in KINDS.items() for words in some])
def test_the_reader_has_met_every_kind_of_clue(preset, words):
    def has_it(seed):
        return any(re.search(words, clue.text) for clue in scenario_of(level(preset, seed)).clues.values())

    assert re.search(words, read(preset, next(filter(has_it, range(40)))).text)


def test_the_secret_seed_decides_the_codes_and_the_story():
    runs = [read("mystery", 0, secret).answers for secret in ("secret", "a", "b", "c", "d")]
    assert all(len({answers[key] for answers in runs}) > 1 for key in runs[0])


def test_difficulty_rises_in_par_in_rooms_and_for_the_planner():
    grades = [[level(preset, seed) for seed in SEEDS] for preset in PRESETS[:3]]
    for measure in (lambda one: one.par["moves"], lambda one: len(scenario_of(one).rooms)):
        assert all(max(map(measure, easier)) < min(map(measure, harder)) for easier, harder in pairwise(grades))
    assert all(planner_solves("easy", seed) for seed in SEEDS)
    assert [planner_solves("medium", seed) for seed in (0, 24)] == [False, True]
    assert not planner_solves("hard", 0)


@pytest.mark.parametrize("preset", ["hard", "mystery"])
def test_a_large_map_has_a_loop_and_red_herrings_and_doors_only_between_neighbours(preset):
    for scenario in (scenario_of(level(preset, seed)) for seed in SEEDS):
        doors = [(scenario.rooms[way.place].at, scenario.rooms[way.to].at) for way in scenario.exits.values() if way.to]
        assert len(doors) == len(scenario.rooms)
        assert all(abs(a - c) + abs(b - d) == 1 for (a, b), (c, d) in doors)
        assert sum(clue.red_herring for clue in scenario.clues.values()) >= 2


def test_seeds_in_a_row_have_different_settings():
    assert len({level("easy", seed).blurb for seed in SEEDS}) == len(texts.SETTINGS)


@pytest.mark.parametrize("preset", PRESETS)
def test_texts_are_whole_sentences_and_no_two_things_share_one(preset):
    for seed in SEEDS:
        scenario = ESCAPE.build(level(preset, seed), "secret").index.scenario
        for place, text in walk(scenario):
            if isinstance(text, str) and re.search(r"\b(text|search|say|hint|intro|ask)$", place):
                assert re.fullmatch(r'"?[A-Z][^${}]*[.?]"?', text), place
                assert not re.search(r"(?i)\ba [aeio]|\ban [^aeiouh]|\b(the|a|of) \1\b|  ", text), place
                assert not re.search(r"[.?] [a-z]", text), place
        assert max(Counter(thing.text for thing in scenario.things.values()).values()) == 1


@pytest.mark.parametrize("preset", PRESETS)
def test_whatever_gives_something_up_has_other_words_afterwards(preset):
    for scenario in (scenario_of(level(preset, seed)) for seed in SEEDS):
        hiding = [
            name for name, one in scenario.objects.items() if one.search and {*one.search.reveals} & {*scenario.things}
        ]
        for after, names in (("use", [use.on for use in scenario.uses]), ("search", hiding)):
            assert all(
                [(one.after, bool(one.text)) for one in scenario.things[name].changes] == [(after, True)]
                for name in names
            )


@pytest.mark.parametrize("name", texts.SETTINGS)
def test_all_that_can_meet_in_a_room_has_an_id_of_its_own(name):
    def names_in(value):
        if hasattr(value, "name"):
            yield value.name
        parts = vars(value).values() if isinstance(value, texts.Texts) else value if type(value) is tuple else ()
        for part in parts:
            yield from names_in(part)

    ids = Counter(map(id_of, names_in((texts.setting(name), texts.things()))))
    assert [one for one, times in ids.items() if times > 1 or one in RESERVED] == []


def test_fresh_rooms_conform():
    suite = conformance_test(replace(ESCAPE, levels=lambda: ESCAPE.levels()[:1]), seeds=(7,))
    for rule in RULES:
        suite(rule)


def test_the_texts_are_those_that_the_ids_were_released_with():
    """A pinned level shows only some of them. To add texts, give them a new preset."""
    every = [*(texts.setting(name) for name in texts.SETTINGS), texts.things(), texts.cases()]
    written = json.dumps([*(one.model_dump() for one in every), texts.phrases()])
    assert hashlib.sha256(written.encode()).hexdigest()[:12] == "65491336da03"
