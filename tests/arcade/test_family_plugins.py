"""Installed families, working and broken, through the command, HTTP, MCP and sweeps."""

import re
import runpy
import sqlite3
from contextlib import closing

import pytest

from arcade.agents.prompts.hashing import prompts_hash
from arcade.errors import Conflict
from arcade.runs.runtime import open_runtime
from arcade.settings import Settings
from arcade.storage.sweeps import plans
from arcade.sweeps.execution.entries import bind_entries
from arcade.sweeps.suite.plan import board_id
from puzzles.core.isolation import isolate
from puzzles.registry import FAMILIES, find_level
from tests.support.external import over_http
from tests.support.families import BROKEN, EXAMPLE, install_all, install_example
from tests.support.provider import CANARY_KEY, MODEL_IDS, FakeProvider, call, in_order
from tests.support.service import Service, arcade, json_lines

BUILT_IN = [
    *("sokoban", "maze", "maze-fog", "klotski", "jigsaw"),
    *("klotski-cursor", "jigsaw-cursor", "escape", "escape-3d"),
]
LIVE = ["web", "tab"]
MISSING = "The family 'hanoi' is not installed here."
SUITE = 'name = "towers"\nversion = 1\nlevels = ["hanoi/two-disks", "hanoi/scattered@1"]\nagents = ["planner"]\n'
SUITE += 'modes = ["solo"]\n'


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    return install_all(tmp_path_factory.mktemp("site"))


@pytest.fixture(scope="module")
def service(tmp_path_factory, installed):
    with Service(tmp_path_factory.mktemp("data"), **installed) as service:
        yield service


def play(service, level, **setup):
    return service.events(service.start_run(level, **setup)["id"])


def of_type(events, kind):
    return [event for event in events if event["type"] == kind]


def get(service, run, what):
    return service.http.get(f"/api/runs/{run}/{what}")


def test_the_built_in_families_register_by_entry_point_in_their_order():
    assert list(FAMILIES.built_in()) == [*BUILT_IN, *LIVE]


@pytest.mark.parametrize("mode", ["solo", "helpers", "explorers", "team"])
def test_the_planner_solves_the_example_in_par_and_says_where_it_searched(service, mode):
    events = play(service, "hanoi/three-disks", mode=mode)
    assert (events[-1]["outcome"], events[-1]["moves"]) == ("solved", 7)
    assert re.fullmatch(r"arcade_hanoi 1\.0, code \w{8}", events[0]["family_version"])
    assert len(of_type(events, "branch_reported")) == (2 if mode in ("explorers", "team") else 0)
    assert any("(Breadth-first) in a worker process" in event["text"] for event in of_type(events, "notice"))
    assert of_type(events, "helper_started") == []
    assert get(service, events[0]["run"], "verify").json()["valid"]


def test_a_model_plays_in_loose_text_with_a_helper_and_is_reviewed_and_forked(service):
    script = in_order(
        call("run_helper", code="print(board['state'], board['legal_moves'])"),
        call("act", moves="1. a to c\n2. C → B"),
        call("give_up", reason="Enough."),
    )
    with FakeProvider(script) as server:
        model = {"agent": f"anthropic:{MODEL_IDS['anthropic']}", "base_url": server.base_url("anthropic")}
        events = play(service, "hanoi/two-disks", key=CANARY_KEY, mode="helpers", **model)
    run = events[0]["run"]
    assert of_type(events, "helper_finished")[0]["output"] == "AA ['A>B', 'A>C']\n"
    assert events[0]["prompts_hash"] == prompts_hash("model", "helpers")
    graded = get(service, run, "review").json()["moves"]
    assert [(one["move"], one["grade"], one["better"]) for one in graded] == [
        ("A>C", "wasted", ["A>B"]),
        ("C>B", "best", []),
    ]
    fork = service.http.post(f"/api/runs/{run}/fork", json={"agent": "planner"}).json()
    assert [event["move"] for event in of_type(service.events(fork["id"]), "moved")] == ["A>C", "B>C"]


async def test_an_mcp_client_lists_and_solves_the_example(service):
    async with over_http(service) as agent:
        assert "hanoi/two-disks" in (await agent.ask("list_levels")).facts["levels"]
        assert "Move every disk to peg C" in (await agent.start("hanoi/two-disks")).text
        assert "disk 2 cannot lie on the smaller disk 1" in (await agent("act", moves="AB AB")).text
        assert (await agent("act", moves="A->C, B->C")).facts["outcome"] == "solved"


def test_the_commands_list_solve_and_play_the_example_and_name_broken_families(tmp_path, installed):
    listed = arcade(tmp_path, "levels", "--json", **installed)
    families = dict.fromkeys(level["family"] for level in json_lines(listed.stdout))
    assert list(families) == [*BUILT_IN, "bad-drawing", "bad-page", "count", "hanoi"]
    assert sorted(re.findall(r"The plug-in (\S+) of", listed.stderr)) == sorted(BROKEN)
    solved = arcade(tmp_path, "solve", "hanoi/two-disks", **installed)
    assert solved.stdout == "hanoi/two-disks: solved in 3 moves (optimal). A>B; A>C; B>C\n"
    assert "==2==" in arcade(tmp_path, "run", "hanoi/two-disks", "--agent", "planner", **installed).stdout


@pytest.mark.parametrize("name", BROKEN)
def test_using_a_broken_family_says_why_it_is_left_out(service, name):
    answers = [
        service.http.post("/api/runs", json={"level": f"{name}/three"}),
        service.http.post("/api/levels", params={"name": "a.txt", "family": name}, content="3"),
    ]
    for answer in answers:
        assert answer.status_code == 400
        assert answer.json()["detail"].startswith(f"The plug-in {name} of ")
        assert "/a/private/path" not in answer.text


def test_broken_families_harm_no_page_list_file_or_run(service):
    assert (
        '"renderers":["sokoban","maze","maze-fog","klotski","jigsaw","escape","escape-3d","bad-drawing","count"]'
        in service.http.get("/").text
    )
    assert "The page code of the family bad-page is left out" in service.log_file.read_text()
    assert [one["name"] for one in service.http.get("/api/status").json()["families"]][len(BUILT_IN + LIVE) :] == [
        "bad-drawing",
        "bad-page",
        "count",
        "hanoi",
    ]
    upload = service.http.post("/api/levels", params={"name": "a.maze"}, content="#####\n#S E#\n#####").json()
    events = play(service, upload["ids"][0], mode="solo")
    assert (upload["family"], events[-1]["outcome"]) == ("maze", "solved")
    assert "family_version" not in events[0]


def test_a_family_may_ship_a_file_format_a_strategy_and_a_picture(service):
    upload = service.http.post("/api/levels", params={"name": "mine.count"}, content="4\n6").json()
    events = play(service, upload["ids"][1], mode="helpers")
    assert of_type(events, "helper_finished")[0]["output"].startswith("moves: u u u u u u")
    assert get(service, events[0]["run"], "verify").json()["valid"]
    events = play(service, "count/three", mode="solo", observation="picture")
    assert of_type(events, "observed")[0]["pictures"]
    assert events[-1]["outcome"] == "solved"


@pytest.mark.parametrize("setup", [{"mode": "solo"}, {"mode": "explorers"}, {"agent": "external"}], ids=str)
def test_a_world_that_raises_fails_its_run_and_not_its_agent(service, setup):
    run = service.start_run("count/crash", **setup)
    if "agent" in setup:
        owner = {"Authorization": f"Bearer {run['owner_token']}"}
        service.http.post(f"/api/runs/{run['id']}/tools/act", json={"moves": "u u u"}, headers=owner)
    end = service.events(run["id"])[-1]
    assert (end["outcome"], end["cause"]) == ("failed", "service")
    assert end["reason"].startswith("The family count has a bug: its text raised ZeroDivisionError.")
    assert get(service, run["id"], "verify").json() == {"valid": True, "error": None, "seq": None}


def test_a_refusal_of_the_wrong_kind_is_the_familys_bug_and_a_bad_description_is_not(service):
    for level, words in {"refusing": "its next_state raised BadLevel", "listed": "a state is unhashable"}.items():
        assert words in service.http.post("/api/runs", json={"level": f"count/{level}"}).json()["detail"]
    answer = service.http.post("/api/runs", json={"level": "count/misspelt"})
    assert (answer.status_code, "'goal'" in answer.json()["detail"]) == (400, True)


def test_a_level_that_cannot_be_built_names_its_family(service):
    answer = service.http.post("/api/runs", json={"level": "count/unbuilt"})
    assert answer.status_code == 500
    assert answer.json()["detail"].startswith("The family count has a bug: its __init__ raised ValueError.")


@pytest.fixture(scope="module")
def swept(tmp_path_factory):
    """A data folder with one suite, played before and after a change of the example's rules."""
    folder = tmp_path_factory.mktemp("swept")
    (suite := folder / "towers.toml").write_text(SUITE)
    for word in ("Fewer", "Fewest"):
        installed = install_example(folder / word, lambda source, word=word: source.replace("Fewer", word))
        assert arcade(folder / "data", "bench", suite, **installed).returncode == 0
    return folder / "data"


async def test_a_sweep_is_not_continued_without_its_family_or_with_another_version(swept, monkeypatch):
    async with open_runtime(Settings(data=swept, sandbox="off")) as runtime:
        (sweep,) = await plans.latest_sweeps(runtime.store, "towers", 1, published_only=False)
        with pytest.raises(Conflict, match="the family hanoi, which is not installed"):
            await bind_entries(runtime, sweep, lambda _entry: None)
        newer = isolate(runpy.run_path(str(EXAMPLE))["HANOI"], "arcade_hanoi 2.0")
        monkeypatch.setitem(FAMILIES._loaded, "hanoi", newer)
        with pytest.raises(Conflict, match="differs from the one that began the sweep"):
            await bind_entries(runtime, sweep, lambda _entry: None)


def test_results_are_not_pooled_across_a_change_of_rules_and_outlive_the_package(swept):
    with Service(swept, "off") as service:
        sweeps = service.http.get("/api/sweeps").json()
        assert len({sweep["suite"] for sweep in sweeps}) == 2
        (entry,) = service.http.get(f"/api/leaderboard/{sweeps[0]['suite']}").json()["entries"]
        assert entry["overall"]["solved"] == 2
        run = service.http.get("/api/runs").json()[0]["id"]
        assert service.events(run)[0]["scene"]["text_lines"]
        assert get(service, run, "review").json()["complete"], "Its sweep stored it."
        with closing(sqlite3.connect(swept / "arcade.db")) as db:
            db.executescript("DELETE FROM reviews")
        trace, *others = (get(service, run, f"export?format={form}") for form in ("jsonl", "atif", "html"))
        assert [answer.status_code for answer in (trace, *others)] == [200] * 3
        for answer in (
            get(service, run, "verify"),
            get(service, run, "review"),
            service.http.post(f"/api/runs/{run}/fork", json={}),
            service.http.post("/api/runs/import", content=trace.content),
        ):
            assert MISSING in answer.text


def test_the_identities_of_built_in_boards_and_prompts_are_those_of_earlier_releases():
    assert (board_id(find_level("maze/front-door")), prompts_hash("model", "team")) == (
        "7e76a314a01594c2782b",
        "9ebbb853ceac3bec",
    )
