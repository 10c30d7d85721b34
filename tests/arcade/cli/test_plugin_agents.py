"""The example agent, installed beside a broken plug-in, through the real command."""

import json

from tests.support.games import CORRIDOR
from tests.support.plugin_agents import MODEL, install_example, samples
from tests.support.plugins import install
from tests.support.provider import CANARY_KEY, FakeProvider
from tests.support.service import arcade


def test_the_example_plays_the_majority_and_its_trace_needs_no_plug_in(tmp_path):
    data, trace = tmp_path / "data", tmp_path / "run.jsonl"
    install(tmp_path / "site", "faulty", "raise ImportError('no GPU')", agents={"faulty": "play"})
    installed = install_example(tmp_path / "site") | {"ANTHROPIC_API_KEY": CANARY_KEY}
    with FakeProvider(samples("l", "rr", "r", "rr", "rr")) as server:
        options = "--agent", f"vote@{MODEL}", "--mode", "solo", "--base-url", server.base_url("anthropic")
        played = arcade(data, "run", CORRIDOR, *options, **installed)
    assert played.returncode == 0, played.stderr
    shown = " ".join(played.stdout.split())
    for expected in (f"vote@{MODEL} (plug-in)", "From arcade_vote 1.0", "3 of 5 samples agree", "Solved in 2 moves"):
        assert expected in shown
    assert (len(server.requests), server.rejections) == (5, [])

    refused = arcade(data, "run", CORRIDOR, "--agent", "faulty", **installed)
    assert refused.returncode
    assert "plug-in faulty of faulty 1.0" in " ".join(refused.stderr.split())

    assert arcade(data, "export", shown.split()[-1], "-o", trace).returncode == 0
    assert json.loads(arcade(tmp_path / "elsewhere", "verify", trace, "--json").stdout)["valid"]


def test_what_a_plug_in_prints_stays_out_of_the_json(tmp_path):
    source = "async def play(game):\n    print('Thinking.')\n    await game.act('rr')"
    installed = install(tmp_path / "site", "chatty", source, agents={"chatty": "play"})
    played = arcade(tmp_path, "run", CORRIDOR, "--agent", "chatty", "--json", **installed)
    assert (json.loads(played.stdout)["outcome"], played.stderr) == ("solved", "Thinking.\n")
