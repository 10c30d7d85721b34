import json
from pathlib import Path

import jsonschema
import pytest

from puzzles.core.world import BadLevel
from puzzles.families.escape.loading import scenario_schema
from puzzles.files import read_collection
from puzzles.registry import FAMILIES
from tests.puzzles.families.escape.manor import MANOR, changed, level_of, thing

TEXT = json.dumps(changed(title="Café"), indent=2, ensure_ascii=False)


def test_the_published_schema_is_current_and_takes_every_built_in():
    published = json.loads((Path(__file__).parents[4] / "docs" / "scenario.schema.json").read_text())
    assert published == scenario_schema()
    for level in FAMILIES["escape"].levels():
        jsonschema.validate(json.loads(level.sealed[0].data), published)


def test_a_level_keeps_its_scenario_sealed():
    level = level_of()
    assert (level.title, level.par) == ("Manor", {"moves": 16})
    assert level.description == {"scenario": level.sealed[0].hash, "default_changes": True}


@pytest.mark.parametrize(
    "data",
    [
        TEXT.encode("utf-8-sig"),
        TEXT.encode("utf-16"),
        TEXT.encode("cp1252"),
        TEXT.replace("\n", "\r\n").replace("  ", "\t").encode(),
        f"```json\n{TEXT}\n```\n".encode(),
        json.dumps(json.loads(TEXT)).encode(),
    ],
)
def test_a_file_is_the_same_level_however_it_was_saved(data):
    assert read_collection(data, "room.txt").levels[0].description == level_of(json.loads(TEXT)).description


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"start": "hal"}, "start: there is no room named hal. Did you mean hall?"),
        ({"locks__chest_lock__key": "hush-kee"}, "locks.chest-lock.key: there is no item named hush-kee"),
        ({"uses__0__on": "moon"}, "uses.1.on: there is no thing named moon"),
        ({"characters__cook__in": "chest"}, "characters.cook.in: there is no room named chest"),
        ({"characters__cook__lines__weather__needs": ["sun"]}, "characters.cook.lines.weather.needs: there is no"),
        ({"theory__why__evidence": ["rug"]}, "theory.why.evidence: there is no clue named rug"),
        ({"objects__rug__search__reveals": ["stick"]}, 'named stick. Mark it "hidden": true'),
        ({"objects__stick": thing("hall")}, "items.stick: objects has that id too"),
        ({"objects__open": thing("hall")}, "objects.open: open is a word that actions use"),
        ({"objects__Vase": thing("hall")}, "objects.Vase: an id has only small letters"),
        ({"objects__rug__txet": "A rug."}, "objects.rug.txet: no such key belongs here. Did you mean text?"),
        ({"objects__rug__text": "\x1b[2J"}, "objects.rug.text: it must hold a letter or digit, and no control"),
        ({"containers__chest__in": "chest"}, "containers.chest.in: it is inside itself"),
        ({"exits__gate": None}, "exits: none is a way out"),
        ({"rooms__hush_den__at": None}, "rooms.hush-den.at: two rooms are at [0, 0] on the map"),
        ({"intro": "It is {pinn}."}, "intro: {pinn} is no secret, nor a part of one. Did you mean pin?"),
        ({"title": "Room {pin}"}, "title: it cannot show a secret"),
        ({"locks__safe_lock__code": "1234"}, "locks.safe-lock.code: it must use a secret"),
        ({"locks__safe_lock__clues": ["hush-word"]}, "locks.safe-lock.clues: none of them shows the secret pin"),
        ({"theory__who__answer": "{truth.sign}"}, "theory.who.answer: it can be 'hush one'"),
        ({"secrets__pin": {"one_of": ["{pin}", "1"]}}, "secrets.pin: these show each other in a circle: pin, pin"),
        ({"theory__who__evidence": ["hush-word"]}, "theory.who.evidence: none of them shows the secret truth"),
        ({"format": 2}, "Upgrade"),
        ({"items__hush_string__in": "safe"}, "cannot be finished. These can never be unlocked: safe."),
        ({"objects": {f"pot-{n}": thing("hall") for n in range(400)}}, "the limit is 400 parts"),
        ({"intro": "x" * 300_000}, "the limit is 256,000 bytes"),
        ({"secrets__s1": {"one_of": ["{pin}" * 200] * 2}, "secrets__s2": {"one_of": ["{s1}" * 9] * 2}}, "4,000"),
    ],
)
def test_a_fault_is_named_with_its_place(changes, fault):
    with pytest.raises(BadLevel) as refused:
        level_of(changed(**changes))
    assert fault in str(refused.value)


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        (TEXT.replace('"Get out."', '"Get out.",'), "not valid JSON at line 3"),
        (TEXT.replace("Get out.", "Get\nout."), r"a text holds a line end or a tab\. .* each text on one line"),
        (TEXT.replace('"vase"', '"rug"'), "The key 'rug' comes twice"),
        ('{"rooms":' + "[" * 100_000, "nested too deeply"),
        ('{"rooms": 1}', "title: it is missing"),
        ('{"name": "a-package", "version": "1.0"}', "not an escape room. A scenario is one object with title"),
        ('{"seq": 1}\n{"seq": 2}', "as a run's trace does"),
        ("[1, 2]", "not an escape room"),
    ],
)
def test_bad_json_says_where(text, fault):
    with pytest.raises(BadLevel, match=fault):
        read_collection(text.encode(), "room.json")


def test_a_faulty_entry_of_a_secret_is_named_once():
    with pytest.raises(BadLevel) as refused:
        level_of(changed(secrets__pin={"one_of": ["12", 34]}))
    assert str(refused.value).endswith(
        "secrets.pin.one_of.2: an entry is a text in quotes, or an object of such texts."
    )
    assert str(refused.value).count("secrets.pin") == 1


def test_the_order_of_keys_makes_no_difference():
    for level in FAMILIES["escape"].levels():
        scenario = json.loads(json.dumps(json.loads(level.sealed[0].data), sort_keys=True))
        assert level_of(scenario).par == level.par


def test_a_text_may_hold_joined_letters():
    assert level_of(changed(intro="A scientist: \U0001f469\u200d\U0001f52c")).par


def test_what_can_never_be_found_is_a_warning():
    scenario = MANOR | {"clues": MANOR["clues"] | {"lost": {"name": "Lost", "text": "Lost."}}}
    (entry,) = read_collection(json.dumps(scenario).encode(), "room.json").entries
    assert entry.warnings == ("These can never be found: lost.",)
