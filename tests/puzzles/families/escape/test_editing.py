"""What the builder is told about a draft."""

import json
import random
import re

import pytest

from puzzles.core.world import BadLevel
from puzzles.families.escape.editing import check, describe, read, source
from puzzles.families.escape.scenario import Scenario
from puzzles.files.reading import read_collection
from puzzles.registry import FAMILIES
from tests.puzzles.families.escape.manor import MANOR, changed, level_of

STARTER = json.loads(describe().starter)
JARGON = re.compile(r'"|\bids?\b|one_of|red_herring|JSON')


def checked(scenario):
    return check(json.dumps(scenario).encode())


def thing(name, place, **more):
    return {"name": name, "text": "Plain.", **({"in": place} if place else {}), **more}


def room(name, column):
    return {"name": name, "text": "Bare.", "at": [0, column]}


def house(**tables):
    """Three rooms in a row, with the way out in the first."""
    scenario = {
        "title": "House",
        "intro": "Get out.",
        "start": "hall",
        "secrets": {"pin": {"digits": 4}},
        "rooms": {"hall": room("Hall", 0), "den": room("Den", 1), "attic": room("Attic", 2)},
        "exits": {
            "gate": thing("Gate", "hall"),
            "arch": thing("Arch", "hall", to="den"),
            "stairs": thing("Stairs", "den", to="attic"),
        },
    }
    return scenario | {name: scenario.get(name, {}) | table for name, table in tables.items()}


def test_a_new_room_can_be_finished_and_its_solution_is_told_by_names():
    found = checked(STARTER)
    assert (found.status, found.faults, found.par) == ("finishable", (), 4)
    assert found.solution == (
        "Search “Potted plant”.",
        "Take “Brass key”.",
        "Unlock “Front door” with “Brass key”.",
        "Leave by the way out.",
    )


def test_a_built_in_room_has_its_own_par_and_a_solution_that_shows_no_code():
    for level in FAMILIES["escape"].levels():
        found = check(source(level).text.encode())
        assert (found.status, found.faults, found.par) == ("finishable", (), level.par["moves"])
        assert len(found.solution) == found.par
        assert not re.search(r"\d{3}|[A-Z]{4}|=", " ".join(found.solution))


GATE_KEY = {"gate-lock": {"on": "gate", "key": "key"}}


@pytest.mark.parametrize(
    ("tables", "place", "told"),
    [
        (
            {
                "containers": {"chest": thing("Chest", "hall")},
                "items": {"key": thing("Key", "chest")},
                "locks": GATE_KEY | {"chest-lock": {"on": "chest", "key": "key"}},
            },
            "items.key.in",
            "“Chest” is locked and needs “Key”, which is inside “Chest”.",
        ),
        (
            {"items": {"key": thing("Key", "attic")}, "locks": GATE_KEY | {"arch-lock": {"on": "arch", "key": "key"}}},
            "items.key.in",
            "“Arch” is locked and needs “Key”, which is in “Attic”, which is beyond “Den”, which is behind “Arch”.",
        ),
        (
            {"items": {"key": thing("Key", "den", hidden=True)}, "locks": GATE_KEY},
            "items.key.hidden",
            "“Key” is hidden, and nothing else reveals it.",
        ),
        (
            {"items": {"key": thing("Key", None)}, "locks": GATE_KEY},
            "items.key.in",
            "“Key” is in no room, and nothing else gives it to the player.",
        ),
        (
            {
                "clues": {"number": {"name": "Number", "text": "{pin}"}},
                "locks": {"dial": {"on": "gate", "code": "{pin}", "clues": ["number"]}},
            },
            "clues.number",
            "Nothing that players can do reveals the clue “Number”.",
        ),
        (
            {
                "clues": {"number": {"name": "Number", "text": "{pin}"}},
                "containers": {"safe": thing("Safe", "hall")},
                "documents": {"note": thing("Note", "safe", reveals=["number"])},
                "locks": {"dial": {"on": "safe", "code": "{pin}", "clues": ["number"]}},
                "objectives": {"crack": {"text": "Crack it.", "needs": ["dial"]}},
            },
            "documents.note.in",
            "needs the clue “Number”, which is found only through “Note”, which is inside “Safe”.",
        ),
        (
            {
                "exits": {"arch": thing("Arch", "attic", to="den")},
                "items": {"key": thing("Key", "attic")},
                "locks": GATE_KEY,
            },
            "rooms.den",
            "No door that players can reach leads to “Den”. So players never find “Key”.",
        ),
    ],
)
def test_only_the_first_thing_in_the_way_is_a_fault_and_the_file_reader_names_it_too(tables, place, told):
    found = checked(house(**tables))
    (fault,) = found.faults
    assert (found.status, ".".join(fault.place), fault.is_warning) == ("unfinishable", place, False)
    assert told in fault.message
    with pytest.raises(BadLevel, match=f"cannot be finished(.|\n)*{place}: "):
        level_of(house(**tables))


def test_what_is_out_of_reach_and_not_needed_is_a_warning():
    found = checked(house(rooms={"shed": room("Shed", 4)}, objects={"rake": thing("Rake", "shed")}))
    assert (found.status, found.par, found.unreachable) == ("finishable", 1, ("shed", "rake"))
    assert [(one.place, one.is_warning) for one in found.faults] == [(("rooms", "shed"), True)]


def test_every_room_that_cannot_be_finished_has_a_cause_at_a_place_that_exists():
    """Each trial moves, hides or locks a few things of a room that has every kind of part."""
    chance, stuck = random.Random(7), 0
    for _ in range(60):
        scenario = json.loads(json.dumps(MANOR))
        things = [one for table in ("objects", "items", "documents") for one in scenario.get(table, {}).values()]
        for one in chance.sample(things, 2):
            one |= chance.choice([{"hidden": True}, {"in": chance.choice([*MANOR["rooms"], *MANOR["containers"]])}])
        chance.choice(list(scenario["exits"].values()))["hidden"] = chance.random() < 0.3
        found = checked(scenario)
        stuck += found.status == "unfinishable"
        assert found.status != "invalid"
        assert (found.status == "unfinishable") == any(not one.is_warning for one in found.faults)
        assert found.faults or not found.unreachable
        for fault in found.faults:
            assert fault.place == ("theory",) or fault.place[1] in scenario[fault.place[0]]
    assert 10 < stuck < 60


@pytest.mark.parametrize(
    ("changes", "place", "told", "repair"),
    [
        ({"objects__rug__text": ""}, "objects.rug.text", "Fill in the text.", None),
        ({"objects__rug__name": "x" * 99}, "objects.rug.name", "Change the name: it may have at most 80", None),
        ({"objects__rug__txet": "A rug."}, "objects.rug.txet", "no part of an escape room", "remove"),
        ({"objects__rug__reveals": 5}, "objects.rug.reveals", "it must be a list", "remove"),
        ({"objects__Vase": thing("Vase", "hall")}, "objects.Vase", "short name", "rename"),
        ({"objects__stick": thing("Stick", "hall")}, "items.stick", "same short name", "rename"),
        ({"locks__chest_lock__key": None}, "locks.chest-lock", "Choose its key", None),
        ({"uses__0__on": "full-moon"}, "uses.1.on", "There is no thing called “full moon”.", None),
        ({"exits__gate": None}, "exits", "Add a way out", None),
        ({"locks__safe_lock__code": "1234"}, "locks.safe-lock.code", "Insert a secret", None),
        ({"locks__safe_lock__clues": ["hush-word"]}, "locks.safe-lock.clues", "shows the secret “Pin”", None),
        ({"objects__rug__changes": [{"text": "New."}]}, "objects.rug.changes.1", "Choose when", None),
        ({"objects__rug__changes": [{"needs": ["sun"], "text": "A."}]}, "objects.rug.changes.1.needs", "“sun”", None),
        ({"objects__rug__changes": [{"after": "use", "text": "A."}]}, "objects.rug.changes.1.after", "used on", None),
        ({"objects__rug__changes": [{"after": "open", "text": "A."}]}, "objects.rug.changes.1.after", "opens", None),
        ({"intro": "x" * 300_000}, "", "too large", None),
    ],
)
def test_a_half_finished_draft_is_answered_with_its_fault_in_an_authors_words(changes, place, told, repair):
    found = checked(changed(**changes))
    (fault,) = found.faults
    assert (found.status, ".".join(fault.place), fault.repair) == ("invalid", place, repair)
    assert told in fault.message
    assert not JARGON.search(fault.message)


def test_a_long_circle_is_cut_short():
    ring = {f"pot-{n}": thing(f"Pot {n}", "hall", hidden=True, reveals=[f"pot-{(n - 1) % 30}"]) for n in range(30)}
    (fault,) = checked(house(objects=ring)).faults
    assert "“Pot 7”, which in the end needs “Pot 0”." in fault.message


def test_faults_past_the_first_fifty_are_counted():
    found = checked(STARTER | {"objects": {f"pot-{n}": thing("", "study") for n in range(70)}})
    assert (len(found.faults), found.more_faults) == (50, 20)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_faulty_file_from_windows_opens_with_its_unknown_keys_and_its_order(encoding):
    scenario = {"zebra": [1, {"9": None, "2": 0.5}], **STARTER, "title": "Le café d\u2019été", "start": "nowhere"}
    saved = json.dumps(scenario, indent="\t", ensure_ascii=False).replace("\n", "\r\n").encode(encoding)
    assert read(saved).text == json.dumps(scenario, separators=(",", ":"))


def test_joiners_and_wide_spaces_are_kept_in_texts_and_allowed_as_layout():
    scenario = STARTER | {"intro": "Bonjour\xa0! \U0001f469\u200d\U0001f52c"}
    assert json.loads(read(json.dumps(scenario, ensure_ascii=False).encode("utf-8-sig")).text) == scenario
    assert json.loads(read(json.dumps(STARTER, indent="\xa0", ensure_ascii=False).encode()).text) == STARTER


@pytest.mark.parametrize("encoding", ["ascii", "utf-8", "utf-8-sig", "utf-16"])
def test_an_upload_plays_the_same_words_as_its_draft(encoding):
    words = "\U0001f469\u200d\U0001f52c Use [code] and <pre>"
    scenario = STARTER | {"title": words, "intro": f"{words}\xa0! [quote]\u200f"}
    data = json.dumps(scenario, ensure_ascii=encoding == "ascii", indent=1).replace("\n", "\r\n").encode(encoding)
    (level,) = read_collection(data, "room.json").levels
    assert (json.loads(source(level).text), json.loads(read(data).text), level.title) == (scenario, scenario, words)


def test_an_upload_that_is_faulty_as_written_is_tidied():
    written = json.dumps(STARTER | {"start": "study\u200b"}, ensure_ascii=False)
    for pasted in (written, f"[code]\n{written}\n[/code]"):
        (level,) = read_collection(pasted.encode(), "room.json").levels
        assert json.loads(source(level).text) == STARTER


@pytest.mark.parametrize(
    ("data", "told"),
    [(b"", "empty"), (b"```\n```", "line 1"), (b'{"rooms": {},}', "line 1"), (b"[1]", "not an escape room")],
)
def test_what_is_no_scenario_at_all_does_not_open(data, told):
    with pytest.raises(BadLevel, match=told):
        read(data)


def test_every_field_that_holds_ids_says_what_it_refers_to():
    schema, pattern = describe().file_schema, Scenario.model_json_schema()["properties"]["start"]["pattern"]
    holding_ids = [
        field
        for part in (schema, *schema["$defs"].values())
        for field in part["properties"].values()
        if "patternProperties" not in field and f'"pattern": "{pattern}"' in json.dumps(field)
    ]
    assert len(holding_ids) > 30
    assert [field for field in holding_ids if not set(field.get("refers", ["none"])) <= set(schema["properties"])] == []
