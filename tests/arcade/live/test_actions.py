from contextlib import suppress

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from arcade.live.browser.actions import MAX_ACTIONS, MAX_TEXT, action_of, parse_page_actions, parse_tab_actions
from puzzles.core.world import IllegalMove


@pytest.mark.parametrize(
    ("written", "moves"),
    [
        ("click e3; click 120,80\nhover e4;", ["click e3", "click 120,80", "hover e4"]),
        ('Click [ref=e3]; click("e3"); left_click(x=120.4, y=80)', ["click e3", "click e3", "click 120,80"]),
        ("click 120 80; drag 1 2 3 4", ["click 120,80", "drag 1,2 3,4"]),
        ("drag from e1 to (30, 40); drag e1 -> e2", ["drag e1 30,40", "drag e1 e2"]),
        ('type e3 "a; b\\n\\"é\\u00e9"', ['type e3 "a; b\\n\\"éé"']),
        ("fill('e3', 'it\\'s'); type e3 “curly”", ['type e3 "it\'s"', 'type e3 "curly"']),
        ('type "milk" into e3; type "e4"; type e3 ""', ['type e3 "milk"', 'type "e4"', 'type e3 ""']),
        (r'type e3 "C:\dir"', [r'type e3 "C:\\dir"']),
        ('press Control+a; press e3 Enter; press ";"', ["press Control+a", "press e3 Enter", 'press ";"']),
        ('select_option e3 ["a", "b"]', ['select e3 "a" "b"']),
        ("scroll Down; scroll up 200px e3", ["scroll down", "scroll e3 up 200"]),
        ("wait; wait 2.5s; wait 500ms; noop()", ["wait 1", "wait 2.5", "wait 0.5", "wait 1"]),
        ("click @240,90; click x=120 y=80; click E3", ["click 240,90", "click 120,80", "click e3"]),
        ('click e3 @240,90; click e3 "Go"; hover e3 button "Go" @1,2', ["click e3", "click e3", "hover e3"]),
        ("type e3 a@b.c; type e3 42s; select e3 to", ['type e3 "a@b.c"', 'type e3 "42s"', 'select e3 "to"']),
        ("click e3, type e4 e5 then click e6", ["click e3", 'type e4 "e5"', "click e6"]),
        ('fill(ref="e4", value="Ada")', ['type e4 "Ada"']),
        ('click e3, Fill "a" then key "Enter"; noop(20)', ["click e3", 'type "a"', "press Enter", "wait 0.02"]),
        ("scroll(0, 200); scroll(-5, 0)", ["scroll down 200", "scroll left 5"]),
        ('call add_item {"name": "a; b"}; goto "/x"; back', ['call add_item {"name": "a; b"}', 'go "/x"', "back"]),
    ],
)
def test_loose_text_with_one_meaning_is_read(written, moves):
    assert parse_tab_actions(written) == moves


@pytest.mark.parametrize(
    ("written", "why"),
    [
        (" ; ", "holds no action"),
        ("jump e3", "'jump' is no action. The actions are click,"),
        ('go "/x"', "'go' is no action"),
        ("e3", "starts with its name"),
        ("click Submit", "as in: click e3"),
        ("click e1 click e2", "as in: click e3"),
        ("click e1 e2", "as in: click e3"),
        ('click e1 type "a"', "as in: click e3"),
        ('click(e1, button="right")', "as in: click e3"),
        ("click 100ms 200ms", "as in: click e3"),
        ("type e3 Enter", 'as in: type e3 "some text"'),
        ("type e3 “ “", "never closed"),
        ("click e1 right", "as in: click e3"),
        ("click e1; hover; click e2", "no action was done, because of 'hover': that is not the form of hover"),
        ("type e3 hello,", 'as in: type e3 "some text"'),
        ("scroll 5,7", "as in: scroll down"),
        ("type e3 two words", 'as in: type e3 "some text"'),
        ('type e3 "open', "never closed"),
        ('type e3 "\\ud800"', "cannot be typed"),
        ("scroll sideways", "no direction"),
        ("scroll down -5", "at least 1 pixel"),
        ("wait 31", "up to 30 seconds"),
        ("click {e3}", "not a JSON object"),
        pytest.param("wait;" * (MAX_ACTIONS + 1), "too many actions", id="many"),
        pytest.param(f'type "{"a" * (MAX_TEXT + 1)}"', "too long", id="long"),
    ],
)
def test_other_text_is_refused_with_the_reason(written, why):
    with pytest.raises(IllegalMove, match=why):
        parse_page_actions(written)


def test_a_move_becomes_what_the_pages_script_takes():
    assert action_of("drag e1 30,40") == {"kind": "drag", "targets": [{"ref": "e1"}, {"x": 30, "y": 40}]}
    assert action_of('select e3 "a" "b"') == {"kind": "select", "targets": [{"ref": "e3"}], "options": ["a", "b"]}


NAMES = st.sampled_from(["click", "type", "press", "select", "scroll", "drag", "wait", "go", "call"])
PARTS = st.sampled_from(
    ["e3", '"e3"', "'e3'", "1,2", "7", "0.00001", "999999.9", "up", '"to"', '"a b"', '{"a": 1}', "{}"]
)


@settings(max_examples=500)
@given(NAMES, st.lists(PARTS | st.text(max_size=3).map(repr), max_size=3))
def test_a_move_reads_back_as_itself(name, parts):
    moves = []
    with suppress(IllegalMove):
        moves = parse_tab_actions(" ".join([name, *parts]))
    assert [parse_tab_actions(move) for move in moves] == [[move] for move in moves]
