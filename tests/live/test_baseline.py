"""The planner on web tasks: it solves what the goal's words spell out, and never submits a guess."""

import pytest

from arcade.live.browser.tasks.baseline_script import match_goal
from arcade.settings import Settings
from arcade.sweeps.suite.load import load_plan
from tests.support.games import finish, open_test_runtime, start

SIMPLE = [
    "click-button",
    "click-link",
    "click-option",
    "click-checkboxes",
    "choose-list",
    "click-scroll-list",
    "click-dialog",
    "click-collapsible",
    "click-tab-2",
    "focus-text-2",
    "enter-text",
    "enter-password",
    "enter-date",
    "login-user",
]


async def play(runtime, level, mode="solo", **asked):
    return await finish(runtime, await start(runtime, f"web/{level}", mode=mode, **asked))


def plan(goal, *nodes):
    """Each node is a role and a name, and perhaps states."""
    tree = [
        {"depth": 0, "ref": f"e{number}", "role": role, "name": name, "states": states}
        for number, (role, name, *states) in enumerate(nodes, 1)
    ]
    return match_goal({"goal": goal, "nodes": tree})


async def test_it_solves_the_simple_tasks(chromium, tmp_path):
    async with open_test_runtime(tmp_path) as runtime:
        outcomes = {task: (await play(runtime, f"{task}@7")).end.outcome for task in SIMPLE}
    assert outcomes == dict.fromkeys(SIMPLE, "solved")


async def test_it_plays_in_every_mode_and_sends_no_explorer_to_try_an_answer(chromium, tmp_path):
    async with open_test_runtime(tmp_path, "wasm") as runtime:
        await runtime.sandbox.settled()
        for mode, helpers in {"solo": 0, "explorers": 0, "helpers": 1, "team": 1}.items():
            game = await play(runtime, "login-user@3", mode)
            assert game.end.outcome == "solved"
            assert {event.branch for event in game.events} == {"lead"}
            assert [event.status for event in game.of("helper_finished")] == ["ok"] * helpers


async def test_it_gives_up_with_what_it_could_not_match(chromium, tmp_path):
    cases = [
        ("enter-text-2@1", "text", 0, "matches “all lower case letters in the text input”"),
        ("click-checkboxes-soft@1", "text", 0, "is named “words similar to brave”"),
        ("tic-tac-toe@1", "both", 0, "win a game of tic-tac-toe” into an action"),
        ("click-button@1", "picture", 0, "shows only a screenshot"),
        ("form-sequence-2@1", "text", 2, "the task has not ended"),
    ]
    async with open_test_runtime(tmp_path) as runtime:
        for level, observation, moves, says in cases:
            end = (await play(runtime, level, observation=observation)).end
            assert (end.outcome, end.moves) == ("gave_up", moves)
            assert says in end.reason


@pytest.mark.parametrize(
    ("goal", "moves"),
    [
        ('Click on the "ok" button.', ["click e3"]),
        ('Click on the "OK" button.', None),
        ("Click the button.", None),
        ("Click the 2nd button.", ["click e2"]),
        ("Click the 9th button.", None),
        ('Do not click on the "ok" button.', None),
        ('Click on the "ok" button twice.', None),
        (
            'Enter "stop, then click Ok" into the text field and press Ok.',
            ['type e4 "stop, then click Ok"', "click e2"],
        ),
        ('Enter "a" into the text field backwards and press Ok.', None),
        ("Select red, blue and click Ok.", ["click e5", "click e2"]),
        ("Select red, green and click Ok.", None),
        ('Switch between the tabs to find and click on the link "far".', None),
        ("", None),
    ],
)
def test_it_acts_only_when_every_word_matches(goal, moves):
    buttons = [("button", name) for name in ("No", "Ok", "ok")]
    others = [("textbox", ""), ("checkbox", "red"), ("checkbox", "blue", "checked"), ("tab", "Last", "selected")]
    assert plan(goal, *buttons, *others) == moves


def test_the_web_suite_loads_without_chromium(tmp_path):
    levels = load_plan("web", Settings(data=tmp_path, chromium="absent"), pytest.fail, plays_here=False).levels
    assert (len(levels), len({level.description["task"] for level in levels})) == (60, 30)
