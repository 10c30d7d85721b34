"""What `arcade bench` says and does when a suite, its prompts or its cap change. The model is a script on loopback."""

import csv
import json
import shutil
from pathlib import Path

import pytest

import arcade as package
from tests.arcade.sweeps.test_budget import wins_in
from tests.support.games import CORRIDOR, WAREHOUSE
from tests.support.provider import CANARY_KEY, FakeProvider, call, in_order
from tests.support.service import arcade
from tests.support.sweeps import OPENAI_MODEL, command, write_suite


@pytest.fixture
def edited(tmp_path):
    """Variables under which the command runs a copy of the arcade whose lead.md has another sentence."""
    source = Path(package.__file__).parent
    shutil.copytree(source, tmp_path / "edited" / "arcade")
    with (tmp_path / "edited" / "arcade" / "agents" / "prompts" / "lead.md").open("a") as prompt:
        prompt.write("\nThink of the goal first.\n")
    return {"PYTHONPATH": f"{tmp_path / 'edited'}:{source.parent}", "PYTHONSAFEPATH": "1"}


def test_a_changed_prompt_is_another_entry_and_the_planner_stays_one(tmp_path, edited):
    suite = write_suite(tmp_path, agents=["planner", OPENAI_MODEL])
    with FakeProvider(in_order(call("act", moves="rr"))) as server:
        words = "bench", suite, "--base-url", server.base_url("openai")
        arcade(tmp_path, *words, OPENAI_API_KEY=CANARY_KEY)
        again = arcade(tmp_path, *words, OPENAI_API_KEY=CANARY_KEY, **edited)
    assert ["Think of the goal first." in request.system for request in server.requests] == [False, True]
    assert "differs in prompts" in again.stderr
    assert "it may spend up to $1.00 more" in again.stderr
    planner, *models = (
        row
        for row in csv.DictReader(arcade(tmp_path, "results", "trial", "--csv").stdout.splitlines())
        if row["family"] == "all"
    )
    assert [row["done"] for row in (planner, *models)] == ["2", "1", "1"]
    assert [row["label"] for row in models] == [
        f"{OPENAI_MODEL} (solo, prompts {row['prompts_hash'][:8]})" for row in models
    ]
    assert models[0]["label"] != models[1]["label"]


def test_a_worker_with_other_prompts_skips_the_sweep(tmp_path, edited):
    with FakeProvider(in_order(call("act", moves="rr"))) as server:
        address = "--base-url", server.base_url("openai")
        with (
            command(tmp_path, "bench", write_suite(tmp_path, agents=[OPENAI_MODEL]), "--no-work", *address),
            command(tmp_path, "worker", *address, **edited) as worker,
        ):
            said = next(line for line in worker.stderr if "sweep s" in line)
    assert "Skipping sweep" in said
    assert "differs in prompts" in said
    assert server.requests == []


def test_the_command_says_what_it_may_spend_when_it_starts_continues_and_starts_anew(tmp_path):
    def bench(*flags, **keys):
        suite = write_suite(tmp_path, agents=[OPENAI_MODEL], **{"repeats": 4, "max_cost": 0.05} | keys)
        suite.write_text(f'{suite.read_text()}[models."{OPENAI_MODEL}"]\nprice = {{ input = 0, output = 10 }}\n')
        address = "--base-url", server.base_url("openai")
        return arcade(tmp_path, "bench", suite, *address, *flags, OPENAI_API_KEY=CANARY_KEY)

    with FakeProvider(wins_in(2)) as server:
        first = bench().stderr
        raised = json.loads(bench("--dry-run", "--json", max_cost=0.2).stdout)
        grown = bench(levels=[WAREHOUSE, CORRIDOR]).stderr
    assert (
        "4 runs, which can cost at most $0.05. At a guess, finishing takes about $1.20, so the cap is unlikely" in first
    )
    assert raised["goes_on_with"] in first
    ahead = raised["forecast"]
    assert (ahead["runs"], ahead["likely_cost_usd"], ahead["covered"], ahead["measured"]) == (2, 0.04, "likely", True)
    assert ahead["max_cost_usd"] == pytest.approx(0.15, abs=0.011)
    assert f"Sweep {raised['goes_on_with']} is not continued, because its levels differ. That one spent $0.0" in grown
    assert "it may spend up to $0.05 more" in grown
