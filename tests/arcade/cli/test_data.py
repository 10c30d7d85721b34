"""A sweep's data, from the command, from Python and over HTTP. The model is a script on loopback."""

import csv
import io
import sqlite3
from contextlib import closing
from pathlib import Path
from zipfile import ZipFile

import pandas
import pytest

import arcade
from arcade.cli.commands.review import review
from arcade.cli.commands.traces import export
from tests.support.games import CORRIDOR, WAREHOUSE
from tests.support.provider import CANARY_KEY, UNKNOWN_MODEL, FakeProvider
from tests.support.scripts import FORMULA, careless_with_explorers
from tests.support.service import Service, json_lines
from tests.support.service import arcade as command
from tests.support.sweeps import MODEL

NAME = "alone-or-not"
FILES = ["branches.csv", "calls.csv", "moves.csv", "runs.csv"]


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARCADE_DATA", str(folder := tmp_path_factory.mktemp("data")))
        patch.setenv("ARCADE_SANDBOX", "off")
        yield folder


@pytest.fixture(scope="module")
def sweep(data):
    with FakeProvider(careless_with_explorers) as server:
        access = {"api_keys": {"anthropic": CANARY_KEY}, "base_urls": {"anthropic": server.base_url("anthropic")}}
        team = {"name": "team", "mode": "explorers", "explorer_agent": f"anthropic:{UNKNOWN_MODEL}"}
        variants = [{"agent": MODEL, **one} for one in ({"name": "alone", "mode": "solo"}, team)]
        return arcade.sweep(name=NAME, levels=[WAREHOUSE], variants=variants, **access)


@pytest.fixture(scope="module")
def planned(data):
    return arcade.run(CORRIDOR, mode="solo")


def test_python_gives_typed_rows_for_a_sweep_its_id_or_its_name(sweep, planned):
    tables = arcade.tables(sweep)
    assert tables == arcade.tables(sweep.id) == arcade.tables(NAME)
    frames = {name: pandas.DataFrame(rows) for name, rows in tables.items()}
    joined = frames["moves"].merge(frames["calls"], on=["run", "call"], validate="many_to_one")
    assert (len(joined), list(frames["runs"].run)) == (len(tables["moves"]), sweep.run_ids)
    assert frames["runs"].spent_usd.sum() == pytest.approx(sweep.results.sweep.spent_usd)
    assert {(row["variant"], row["role"], row["model"], row["cost_at_most"]) for row in tables["calls"]} == {
        ("alone", "lead", "claude-haiku-5-5", False),
        ("team", "lead", "claude-haiku-5-5", False),
        ("team", "explorer", UNKNOWN_MODEL, True),
    }
    assert FORMULA in set(frames["branches"].question)
    assert [len(arcade.training(sweep, outcome)) for outcome in ("solved", ["gave_up"], "all")] == [1, 3, 4]
    assert [row["count"] for row in arcade.failures(sweep).counts] == [0] * 6 + [1] * 6
    for refused, why in (
        (lambda: arcade.training(planned), "no model played"),
        (lambda: arcade.training(sweep, "won"), "An outcome is one of solved"),
        (lambda: arcade.failures(planned.id), "That is one run"),
        (lambda: arcade.tables("absent"), "no sweep or suite"),
        (lambda: arcade.tables(7), "Give a sweep or a run"),
    ):
        with pytest.raises(arcade.BadInput, match=why):
            refused()


def test_tables_replace_an_earlier_export_and_no_other_file(data, sweep, planned, tmp_path):
    assert command(data, "export", NAME, "--format", "tables", "-o", tmp_path).returncode == 0
    assert list(pandas.read_csv(tmp_path / "runs.csv").run) == sweep.run_ids
    assert command(data, "export", planned.id, "--format", "tables", "-o", tmp_path).returncode == 0
    assert sorted(file.name for file in tmp_path.iterdir()) == FILES
    assert [len(pandas.read_csv(tmp_path / name)) for name in FILES] == [1, 0, 2, 1]

    (tmp_path / "moves.csv").write_text("my own notes")
    refused = command(data, "export", NAME, "--format", "tables", "-o", tmp_path)
    assert (refused.returncode, (tmp_path / "moves.csv").read_text()) == (2, "my own notes")
    assert "moves.csv is not a table from an earlier export" in refused.stderr
    assert list(pandas.read_csv(tmp_path / "runs.csv").run) == [planned.id]


def test_training_goes_to_standard_output_and_writes_nothing_when_nothing_matches(data, sweep, tmp_path):
    assert json_lines(command(data, "export", sweep.id, "--format", "training", "-o", "-").stdout) == arcade.training(
        sweep
    )
    (file := tmp_path / "train.jsonl").write_text("earlier")
    refused = command(data, "export", sweep.id, "--format", "training", "--outcome", "stopped", "-o", file)
    assert (refused.returncode, file.read_text(), list(tmp_path.iterdir())) == (2, "earlier", [file])
    assert "no model's run ended as stopped" in refused.stderr


def test_an_export_makes_no_stray_folder_and_replaces_no_unrelated_file(data, sweep, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (suite := tmp_path / "suite.toml").write_text(text := f'name = "{NAME}"')
    for refused, why in (
        (lambda: export(NAME, "tables", Path("-")), "give a path in place of -"),
        (lambda: export(NAME, "jsonl", Path("-")), "give a path in place of -"),
        (lambda: export(NAME, "training", Path("new/folder/train.jsonl"), ["stopped"]), "no conversation"),
        (lambda: export(NAME, "training", suite), "is not a .jsonl file"),
        (lambda: review(suite.name), f"give its name: arcade review {NAME}$"),
    ):
        with pytest.raises(arcade.BadInput, match=why):
            refused()
    assert (list(tmp_path.iterdir()), suite.read_text()) == ([suite], text)
    export(NAME, "tables", Path("new/tables.ZIP"))
    with ZipFile("new/tables.ZIP") as archive:
        assert sorted(archive.namelist()) == FILES


def test_a_runs_review_lists_its_mistakes(data, sweep):
    shown, moments = " ".join(command(data, "review", sweep.run_ids[1]).stdout.split()), arcade.failures(sweep).moments
    assert f"{moments[0]['seq']} lead unsolved: gave up It gave up: It is stuck." in shown
    assert [one["text"] in shown for one in moments] == [True] * 6


def test_a_sweeps_runs_are_listed_and_exported_as_traces(data, sweep, planned, tmp_path):
    listed = json_lines(command(data, "runs", "--sweep", NAME, "--json").stdout)
    assert {run["id"]: (run["variant"], run["repeat"], run["attempt"]) for run in listed} == {
        sweep.run_ids[0]: ("alone", 1, 1),
        sweep.run_ids[1]: ("team", 1, 1),
    }
    assert f"{sweep.run_ids[1]} team 1 1 {WAREHOUSE}" in " ".join(command(data, "runs", "--sweep", NAME).stdout.split())
    assert command(data, "export", sweep.id, "-o", tmp_path).returncode == 0
    assert [arcade.verify(tmp_path / f"{run}.jsonl").valid for run in sweep.run_ids] == [True, True]


def test_the_review_links_each_count_to_its_moments(data, sweep):
    report, shown = arcade.failures(sweep), " ".join(command(data, "review", NAME).stdout.split())
    assert "Fatal moves 1 in 1 of 1 run crate on a wall 1 in 1 of 1 run" in shown
    assert [f"/runs/{one['run']}#e{one['seq']}" in shown for one in report.moments] == [True] * 6
    assert json_lines(command(data, "review", sweep.id, "--json").stdout) == report.model_dump()["variants"]


def test_a_public_service_gives_the_same_and_reviews_only_when_asked(data, sweep, planned, tmp_path):
    expected = arcade.failures(sweep).model_dump()
    with closing(sqlite3.connect(data / "arcade.db")) as db, closing(sqlite3.connect(tmp_path / "arcade.db")) as copy:
        db.backup(copy)
        copy.executescript("DELETE FROM reviews")
    with Service(tmp_path, "off", flags=["--public"]) as service:
        get, path = service.http.get, f"/api/sweeps/{sweep.id}"
        assert [one["unreviewed"] for one in get(f"{path}/failures?search=false").json()["variants"]] == [1, 1]
        assert get(f"{path}/failures").json() == expected
        with ZipFile(io.BytesIO(get(f"{path}/data").content)) as archive:
            assert sorted(archive.namelist()) == FILES
            assert [row["run"] for row in csv.DictReader(io.TextIOWrapper(archive.open("runs.csv")))] == sweep.run_ids
        assert json_lines(get(f"{path}/data?format=training&outcome=all").text) == arcade.training(sweep, "all")
        refused = get(f"/api/runs/{planned.id}/data?format=training")
        assert (refused.status_code, "no model played" in refused.json()["detail"]) == (400, True)
        assert get(f"/api/sweeps/{NAME}/data").status_code == 404
