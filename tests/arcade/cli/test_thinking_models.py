"""Thinking models through the command, with no flag but the agent and its address."""

import subprocess
import sys

import pytest

from tests.support.games import CORRIDOR, JIGSAW
from tests.support.provider import CANARY_KEY, CANARY_REASONING, UNKNOWN_MODEL, Answer, Call, FakeProvider, in_order
from tests.support.provider.thinking_models import THINKERS
from tests.support.service import arcade, json_lines


def run(folder, script, model, *flags):
    with FakeProvider(script) as server:
        asked = ["--agent", f"anthropic:{model}", "--base-url", server.base_url("anthropic"), *flags]
        done = arcade(folder, "run", CORRIDOR, *asked, ANTHROPIC_API_KEY=CANARY_KEY)
    assert (done.returncode, server.rejections) == (0, []), done.stderr
    assert CANARY_REASONING not in done.stdout + done.stderr
    return done.stdout


@pytest.mark.parametrize("thinker", THINKERS)
def test_a_thinking_model_wins_under_the_default_cap(tmp_path, thinker):
    (end,) = json_lines(run(tmp_path, thinker, "claude-sonnet-5-5", "--json"))

    assert (end["outcome"], end["moves"]) == ("solved", 2)
    assert 0.2 < end["cost_usd"] <= 1


def test_a_model_of_unknown_price_wins_and_its_cost_is_shown_as_a_bound(tmp_path):
    shown = run(tmp_path, in_order(Answer(calls=[Call("act", {"moves": "rr"})], thinking=5_000)), UNKNOWN_MODEL)

    assert "at most $" in shown.partition("Solved in 2 moves")[2].lower()
    assert "at most $" in arcade(tmp_path, "runs").stdout


def test_the_realistic_profile_can_be_run_by_hand(tmp_path):
    command = [sys.executable, "-m", "tests.support.provider", f"--data={tmp_path}", "--speed=0", "--seconds=120"]
    with subprocess.Popen(command, stdout=subprocess.PIPE, text=True) as server:
        try:
            flags = server.stdout.readline().split()
            done = arcade(tmp_path, "run", JIGSAW, *flags, "--json", ANTHROPIC_API_KEY="any-key-at-all")
        finally:
            server.terminate()

    assert json_lines(done.stdout)[0]["outcome"] == "solved"
