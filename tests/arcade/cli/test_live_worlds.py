"""The commands that read a stored run of a live world. `tests/live/test_interfaces.py` plays real ones."""

import asyncio
import csv
import json

from puzzles.registry import FAMILIES
from tests.support.games import cast, play
from tests.support.live import TASK, WRONG_ANSWER, claim_on_a_tab, counters_as_web_tasks
from tests.support.scripts import act, turn
from tests.support.service import arcade, json_lines


def test_web_tasks_are_listed_only_when_asked_for_with_what_to_install(tmp_path):
    tasks = [level.id for level in FAMILIES["web"].levels()]
    general, tab = arcade(tmp_path, "levels"), arcade(tmp_path, "levels", "tab")
    web = arcade(tmp_path, "levels", "web", "--json", ARCADE_CHROMIUM=str(tmp_path / "none"))

    assert "web/" not in general.stdout
    assert f"`arcade levels web` lists {len(tasks)} more" in general.stdout
    assert [level["id"] for level in json_lines(web.stdout)] == tasks
    assert "ARCADE_CHROMIUM" in web.stderr or "install" in web.stderr
    assert (tab.returncode, "lists no levels" in tab.stdout) == (0, True)


def test_a_live_level_cannot_be_searched_and_the_command_says_so(tmp_path):
    done = arcade(tmp_path, "solve", TASK)

    assert (done.returncode, done.stderr.count("\n"), "running program" in done.stderr) == (2, 1, True)


def test_a_claim_is_marked_unchecked_and_is_never_counted_or_trained_on_as_a_solve(tmp_path):
    run = asyncio.run(claim_on_a_tab(tmp_path)).events[0].run

    assert "claimed (unchecked)" in arcade(tmp_path, "runs", "--outcome", "claimed").stdout
    assert "nothing has checked that the goal was met" in arcade(tmp_path, "verify", run).stdout
    assert "no model's run ended as solved" in arcade(tmp_path, "export", run, "--format", "training").stderr
    asked = arcade(tmp_path, "export", run, "--format", "training", "--outcome", "claimed")
    assert (json.loads(asked.stdout)["metadata"]["outcome"], "nothing has checked" in asked.stderr) == ("claimed", True)
    arcade(tmp_path, "export", run, "--format", "tables", "-o", tmp_path / "tables")
    (row,) = csv.DictReader((tmp_path / "tables" / "runs.csv").read_text().splitlines())
    assert (row["outcome"], row["solved"], row["review"]) == ("claimed", "", "ungraded")


def test_a_wrong_answer_is_reviewed_and_its_atif_has_the_screenshots_that_its_player_never_saw(tmp_path):
    with counters_as_web_tasks():
        game = asyncio.run(play(tmp_path, TASK, cast(lead=[turn(act(WRONG_ANSWER))]), observation="text"))
    run = game.events[0].run

    review = arcade(tmp_path, "review", run).stdout
    assert all(words in review for words in ("Gave a wrong answer", "is the only grade", f"fork {run} --at fatal"))
    assert not any(words in review for words in ("unknown", "proved", "crash"))

    arcade(tmp_path, "export", run, "--format", "atif", "-o", tmp_path / "run.json")
    trajectory = json.loads((tmp_path / "run.json").read_text())
    moves = [move for step in trajectory["steps"] for move in step["extra"].get("moves", ())]
    assert [move["move"] for move in moves] == WRONG_ANSWER.split("; ")
    files = [(tmp_path / one["screenshot"]).read_bytes() for one in (trajectory["extra"], *moves)]
    assert sorted(files) == sorted(picture.data for picture in game.trace.pictures.values())
    assert "not run again" in trajectory["extra"]["caveat"]
