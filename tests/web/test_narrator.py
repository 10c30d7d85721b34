"""The narrator's lines, what they keep back, and its voice."""

import json
import re
import threading
from itertools import groupby

import pytest
from playwright.async_api import expect

from puzzles.families.escape.editing import describe
from tests.support.games import WAREHOUSE
from tests.support.learner import LESSON, remember
from tests.support.provider import Answer, Call, FakeProvider, in_order
from tests.support.scripts import BLUNDER, GIVE_UP, act
from tests.web.test_escape import MYSTERY, solution
from tests.web.visitor import button, expect_accessible, finished_run, menu, start_model_run, use_tools

pytestmark = pytest.mark.asyncio(loop_scope="session")

MODULES = """const {timelineOf} = await import("/static/run/timeline.js");
    const {Narration} = await import("/static/narrator/lines.js");"""
STORY = f"""async events => {{
    {MODULES}
    return new Narration(await timelineOf(events)).linesAt(Infinity, "lead", Infinity).map(line => line.full);
}}"""
AT_EVERY_CURSOR = f"""async events => {{
    {MODULES}
    const whole = await timelineOf(events), live = await timelineOf(events.slice(0, 1));
    const [replayed, followed, found] = [new Narration(whole), new Narration(live), []];
    for (const {{time: cursor}} of whole.playedEvents) {{
        const {{seq}} = whole.timedEvents.findLast(({{time}}) => time <= cursor).event;
        for (const event of events.slice(live.timedEvents.length, seq)) live.add({{...event, secret_seed: null}});
        for (const {{id, frames}} of [whole.lead, ...whole.explorersAt(cursor)]) {{
            const [line, liveLine] = [replayed, followed].map(one => one.linesAt(cursor, id)[0].full);
            const {{things = {{}}, clues = {{}}, rooms = {{}}}} = frames.findLast(({{time}}) => time <= cursor).scene;
            const known = [things, clues, rooms].flatMap(Object.values).map(({{name}}) => name);
            found.push({{branch: id, line, liveLine, known}});
        }}
    }}
    return found;
}}"""
"""Each branch's line in the replay, its line for a viewer with no later event, and the names that its player knows."""
FAKE_VOICES = """() => {
    window.voice = {said: [], overlaps: 0, now: null, end() { const {now} = this; this.now = null; now.onend(); }};
    window.SpeechSynthesisUtterance = class { constructor(text) { this.text = text; } };
    speechSynthesis.getVoices = () => [
        {name: "online", lang: "en-US", localService: false, default: true},
        {name: "French", lang: "fr-FR", localService: true, default: false},
        {name: "local", lang: "en-GB", localService: true, default: false},
    ];
    speechSynthesis.speak = utterance => {
        voice.overlaps += Number(!!voice.now);
        voice.said.push((voice.now = utterance).text);
    };
    speechSynthesis.cancel = () => { voice.now = null; };
    speechSynthesis.dispatchEvent(new Event("voiceschanged"));
}"""
"""A machine that runs tests has no voice. This one speaks until the test ends its sentence."""
BLUNDERS_STORY = [
    "The agent starts on “Round the Back”.",
    "The agent says what it plans to do: “Ask first.”",
    "The agent sends out 2 explorers, each with a question and its own copy of the board.",
    "Explorer 1 claims a solution, but a replay shows that it is wrong.",
    "Explorer 2 reports a solution in 3 moves, and a replay confirms it.",
    "The agent tries to go up, but the way is blocked.",
    "The agent takes 1 step right and 1 left.",
    "The agent takes 1 step right and 1 down, pushing a crate.",
    "The agent takes 1 step left and 1 down.",
    "The agent gave up after 6 moves.",
]


@pytest.fixture(scope="module")
def blunder(service):
    with FakeProvider(BLUNDER) as server:
        run = start_model_run(service, server, WAREHOUSE)["id"]
        service.events(run)
    return run


async def test_the_line_follows_the_cursor_and_the_voice_says_one_at_a_time(page, blunder):
    line, speak = page.locator(".narrator-line"), button(page, "Speak")
    await page.goto(f"/runs/{blunder}#e1")
    await expect(line).to_have_text(BLUNDERS_STORY[0])
    if not await page.evaluate("speechSynthesis.getVoices().length"):
        await expect(speak).to_be_hidden()
    await page.evaluate(FAKE_VOICES)
    await expect(speak).to_have_attribute("aria-pressed", "false")
    await expect(page.locator(".narrator [aria-live]")).to_have_text(BLUNDERS_STORY[0])
    box = await page.locator(".narrator").bounding_box()

    # The whole run passes during the first sentence, and only the newest line follows it.
    await speak.click()
    assert await page.evaluate("voice.now.voice.name") == "local"
    await menu(page, "Speed").select_option("8")
    await button(page, "Play").click()
    await expect(line).to_have_text(BLUNDERS_STORY[-1])
    await page.evaluate("voice.end()")
    assert await page.evaluate("voice.said") == [BLUNDERS_STORY[0], BLUNDERS_STORY[-1]]
    assert (await page.locator(".narrator").bounding_box())["height"] == box["height"]

    await button(page, "Earlier lines").click()
    await expect(page.locator(".narrator li")).to_have_text(BLUNDERS_STORY[::-1])
    await expect_accessible(page)
    await button(page, BLUNDERS_STORY[7]).click()
    await expect(page.locator(".main-board .move-count")).to_have_text("4 moves")
    await expect(page.locator(".narrator li")).to_have_text(BLUNDERS_STORY[7::-1])
    await page.wait_for_function("text => voice.now?.text === text", arg=BLUNDERS_STORY[7])
    await page.keyboard.press("ArrowLeft")
    await expect(line).to_have_text("The agent takes 1 step right.")
    assert await page.evaluate("[voice.now, voice.overlaps]") == [None, 0]

    await page.keyboard.press("Home")
    await page.wait_for_function("() => voice.now")
    await page.evaluate("dispatchEvent(new Event('pagehide'))")
    assert await page.evaluate("voice.now") is None

    await page.goto(f"/runs/{blunder}/present")
    await expect(page.locator(".narration")).to_have_text(BLUNDERS_STORY[0])
    await page.evaluate(FAKE_VOICES)
    await speak.click()
    assert await page.evaluate("voice.said") == BLUNDERS_STORY[:1]
    await page.evaluate("voice.now.onerror({error: 'synthesis-failed'})")
    await expect(button(page, "The voice failed")).to_have_attribute("aria-pressed", "false")


async def test_a_live_run_is_narrated_without_ids_and_a_pause_silences_it(page, service):
    run = service.start_run("escape/the-spare-key", agent="external")
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    await page.goto(f"/runs/{run['id']}")
    await expect(page.locator(".narrator-line")).to_have_text("The player starts on “The Spare Key”.")
    await page.evaluate(FAKE_VOICES)
    await button(page, "Speak").click()
    await button(page, "Pause").click()
    await page.wait_for_function("() => !voice.now")
    await button(page, "Play").click()
    await menu(page, "Speed").select_option("8")
    for call in (act("take brass-key"), act("escape"), act("search doormat"), ("observe", {})):
        service.http.post(f"/api/runs/{run['id']}/tools/{call[0]}", json=call[1], headers=owner)
    use_tools(service, run, ("rewind", {"revision": 0}), GIVE_UP)
    await button(page, "Earlier lines").click()
    story = [
        "The player starts on “The Spare Key”.",
        "The player names something that it has not found.",
        "The player tries to escape, but it is locked.",
        "The player searches the doormat, and finds the brass key.",
        "The player looks at the board.",
        "The player starts again.",
        "The player gave up after 0 moves.",
    ]
    await expect(page.locator(".narrator li")).to_have_text(story[::-1])

    await page.get_by_role("tab", name="Review").click()
    await expect(page.locator(".card-score dd")).to_have_text(["0 of 100", "An unsolved run scores 0."])


async def test_no_line_tells_what_its_player_had_not_found(page, service, blunder):
    await page.goto(f"/runs/{blunder}#e1")
    for level in ("escape/the-clockwork-mouse", "maze-fog/15x15@1"):
        moments = await page.evaluate(AT_EVERY_CURSOR, finished_run(service, level, "explorers")[1])
        names = {name for moment in moments for name in moment["known"]}
        assert not names or len({moment["branch"] for moment in moments}) > 2
        for moment in moments:
            line = moment["line"]
            assert line == moment["liveLine"]
            assert not re.search(r"undefined|explorer-|\d,\d|\b[lurd]{2,}\b", line)
            assert moment["branch"] != "lead" or "on its copy" not in line
            # A known name may hold an unknown one, and the level's title is no secret.
            rest = re.sub(r"starts on “.*”", "", line).lower()
            for name in sorted(moment["known"], key=len, reverse=True):
                rest = rest.replace(name.lower(), "")
            assert [name for name in names if name.lower() in rest] == []
        lines = [line for line, _ in groupby(one["line"] for one in moments if one["branch"] == "lead")]
        assert any(("and finds the" if names else "uncovers more of the map") in line for line in lines)
        assert lines[-1].startswith("The planner solved the puzzle")


async def test_a_hint_a_lesson_and_what_each_action_came_to_are_told(page, service, blunder):
    await page.goto(f"/runs/{blunder}#e1")
    scenario = json.loads(describe().starter)
    scenario["objects"]["potted-plant"]["changes"] = [{"after": "search", "name": "Uprooted plant"}]
    (level,) = service.http.post("/api/levels", content=json.dumps(scenario)).json()["levels"]
    hinted, moves = threading.Event(), "go to potted-plant; search potted-plant; inspect potted-plant"
    first = Answer(calls=[Call("act", {"moves": moves})], until=hinted)
    last = Answer(calls=[remember(), Call("give_up", {"reason": "Lost."})])
    with FakeProvider(in_order(first, last, last)) as server:
        setup = {"mode": "solo", "remember": "narrated"}
        run = start_model_run(service, server, level["id"].replace("/", "-3d/"), **setup)
        await server.wait_for(requests=1)
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        service.http.post(f"/api/runs/{run['id']}/hints", json={"text": "Try the soil. It is loose."}, headers=owner)
        next(event for event in service.stream(run["id"]) if event["type"] == "hint")
        hinted.set()
        assert await page.evaluate(STORY, service.events(run["id"])) == [
            "The agent starts on “My escape room”, with an empty memory.",
            "The agent is sent a hint by a person: “Try the soil.”",
            "The agent walks to the potted plant.",
            "The agent searches the potted plant, and finds the brass key.",
            "The agent inspects the uprooted plant.",
            "The agent writes down a lesson for later runs.",
            "The agent gave up after 3 moves.",
        ]
        again = service.events(start_model_run(service, server, WAREHOUSE, **setup)["id"])
    assert LESSON in [entry["text"] for entry in again[0]["memory"]["entries"]]
    assert re.search(r", recalling \d notes? from earlier runs", (await page.evaluate(STORY, again))[0])

    run = service.start_run(MYSTERY, agent="external")
    use_tools(service, run, *map(act, solution(service, MYSTERY, run["id"])))
    story = "\n".join(await page.evaluate(STORY, service.events(run["id"])))
    assert "The player puts forward a theory, and it is right." in story
    assert re.search(r"enters \w+ on .+, and it unlocks\.", story)


async def test_each_kind_of_board_has_its_own_words(page, service, blunder):
    await page.goto(f"/runs/{blunder}#e1")
    for level, mode, line in [
        ("sokoban/two-deliveries", "team", "plan on the real board. It takes 4 steps, pushing 2 crates onto goals."),
        ("klotski/first-slide", "explorers", "It slides the goal block right."),
        ("klotski-cursor/elbow-room", "team", "It makes 11 drags, the last taking the goal block right."),
        ("jigsaw-cursor/cat-in-quarters", "helpers", "The planner lays a tile in the top left corner."),
        ("jigsaw-cursor/cat-in-quarters", "helpers", "The planner reads what its program printed."),
        ("escape-3d/the-spare-key", "solo", "The planner walks to the doormat."),
        ("escape-3d/easy@42", "solo", "The planner turns right 120°, and sees the "),
    ]:
        assert line in "\n".join(await page.evaluate(STORY, finished_run(service, level, mode)[1]))
