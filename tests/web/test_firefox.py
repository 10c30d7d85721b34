"""Each screen in Firefox: it draws, takes a real press, and logs no error."""

import shutil

import pytest

from tests.support.games import CORRIDOR, WAREHOUSE
from tests.support.service import Service
from tests.web.firefox import launch, until
from tests.web.visitor import finished_run

PLAY, PAUSE = "button[aria-label=Play]", "button[aria-label=Pause]"


@pytest.fixture(scope="module")
def program(missing):
    return shutil.which("firefox-esr") or shutil.which("firefox") or missing("Firefox is not on PATH.")


@pytest.fixture(scope="module")
def service(program, tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data"), "off") as running:
        yield running


@pytest.fixture(scope="module")
def launched(program, service, tmp_path_factory):
    with launch(program, tmp_path_factory.mktemp("profile")) as firefox:
        yield firefox


@pytest.fixture
def firefox(launched):
    yield launched
    assert launched.errors() == []


def test_an_error_in_a_page_is_reported(firefox, tmp_path):
    (file := tmp_path / "broken.html").write_text("<script>console.error('logged'); throw Error('thrown')</script>")
    firefox.open(file.as_uri())
    assert until(firefox.errors, "an error") == ["Error: thrown", "logged"]


def test_the_first_screen_starts_a_run_that_ends_with_a_review(firefox, service):
    firefox.open(service.url)
    firefox.see("main .board")
    firefox.press("button", "Watch a run")
    firefox.see(".now .status-tag", "Playback")
    firefox.press("button", "Skip to the end")
    firefox.see(".result h2", "Solved")
    firefox.press("[role=tab]", "Review")
    firefox.see(".review dd")


def test_a_live_run_follows_its_moves(firefox, service):
    run = service.start_run(WAREHOUSE, agent="external")
    firefox.open(f"{service.url}/runs/{run['id']}")
    firefox.see(".main-board .board")
    owner = {"Authorization": f"Bearer {run['owner_token']}"}
    service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": "r"}, headers=owner)
    firefox.see(".main-board .move-count", "1 move")
    firefox.press(PAUSE)
    firefox.see(PLAY)


def test_the_list_of_runs_leads_to_a_trace(firefox, service):
    run, _ = finished_run(service, WAREHOUSE, "solo")
    firefox.open(f"{service.url}/runs")
    firefox.press(f"a[href='/runs/{run}/trace']")
    firefox.press(".row summary")
    firefox.see("details[open]")


def test_a_presentation_takes_space_after_a_press_and_keeps_the_answer_over_a_reload(firefox, service):
    firefox.open(f"{service.url}/runs/{finished_run(service, 'sokoban/after-you', 'solo')[0]}/present")
    firefox.press(".auto input")
    firefox.type("Space")
    firefox.see("h2", "Which push comes next?")
    firefox.press("button", "Move left")
    firefox.type("ArrowLeft")
    firefox.see(".guess-card h3", "Fatal")
    firefox.send("WebDriver:Refresh")
    firefox.see(".guess-card h3", "Fatal")
    firefox.see(".auto input:checked")


def test_a_game_is_played_by_keys_and_by_a_drag(firefox, service):
    firefox.open(f"{service.url}/play?level=klotski/pillar")
    firefox.see(".playable")
    firefox.type("e", "ArrowLeft", "ArrowLeft", "ArrowUp", "Enter")
    firefox.see(".move-count", "1 move")
    firefox.press(".block", "D", drag=150)
    firefox.see(".move-count", "2 moves")


def test_an_escape_room_offers_what_can_be_done_with_a_thing(firefox, service):
    firefox.open(f"{service.url}/play?level=escape/the-spare-key")
    firefox.press(".start-screen button")
    firefox.press(".action-panel .options button")
    firefox.press(".action-panel [data-move]")
    firefox.see(".move-count", "1 move")


def test_a_race_is_set_up_and_run(firefox, service):
    firefox.open(f"{service.url}/race?level={WAREHOUSE}")
    firefox.see("main .board")
    firefox.press("button", "Start the race")
    firefox.see(".standings h2", "Results")
    firefox.press("button", "Skip to the end")
    firefox.see(".lane .result h2", "Solved")


def test_a_sweep_is_set_up_and_fills_the_leaderboard(firefox, service):
    firefox.open(f"{service.url}/sweep")
    firefox.press("textarea")
    firefox.run("document.activeElement.select()")
    firefox.type(*CORRIDOR)
    firefox.press("button", "Start the sweep")
    firefox.see(".sweep .status-tag", "Finished")
    firefox.press(".sweep a", "Leaderboard")
    firefox.see(".leaderboard .point")
    firefox.press(".leaderboard .cell[href]")
    firefox.see(".main-board .board")


def test_the_searches_step_after_a_press_and_space_does_not_repeat_it(firefox, service):
    firefox.open(f"{service.url}/teach?level=sokoban/the-long-way-round&step=60")
    firefox.press("button", "Step forward")
    firefox.type("ArrowRight")
    firefox.see(".place", "Step 62 of 500")
    firefox.press("button", "Enlarge Greedy")
    firefox.type("Space")
    firefox.see(PAUSE)
    firefox.see("button", "Show all four")


def test_an_exported_replay_plays_from_its_file(firefox, service, tmp_path):
    run, _ = finished_run(service, "sokoban/after-you", "solo")
    (file := tmp_path / "replay.html").write_bytes(service.http.get(f"/api/runs/{run}/export?format=html").content)
    firefox.open(file.as_uri())
    firefox.press("button", "Skip to the end")
    firefox.see(".result h2", "Solved")
