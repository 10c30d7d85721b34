import asyncio
import os
import signal
import socket
import subprocess

import pytest

from arcade.journal.events import FORMAT
from puzzles.registry import FAMILIES
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE
from tests.support.provider import CANARY_KEY, Answer, Call, FakeProvider, call, in_order
from tests.support.service import ARCADE, arcade, environment, json_lines


def test_levels_are_listed_in_order(tmp_path):
    listed = json_lines(arcade(tmp_path, "levels", "maze", "--json").stdout)
    assert [level["id"] for level in listed] == [level.id for level in FAMILIES["maze"].levels()]
    assert WAREHOUSE in arcade(tmp_path, "levels").stdout


def test_a_run_is_printed_listed_and_exported(tmp_path):
    (run,) = json_lines(arcade(tmp_path, "run", WAREHOUSE, "--json").stdout)
    assert (run["outcome"], run["moves"], run["cost_usd"]) == ("solved", 3, 0)

    (listed,) = json_lines(arcade(tmp_path, "runs", "--json").stdout)
    expected = {"id": run["id"], "level": WAREHOUSE, "agent": "planner", "mode": "team", "outcome": "solved"}
    assert listed.items() >= expected.items()

    assert arcade(tmp_path, "export", run["id"], "-o", tmp_path / "run.jsonl").stdout == ""
    events = json_lines((tmp_path / "run.jsonl").read_text())
    assert (events[0]["format"], events[-1]["type"]) == (FORMAT, "run_finished")


def test_a_run_shows_its_journal_and_its_final_board(tmp_path):
    shown = arcade(tmp_path, "run", WAREHOUSE, sandbox="wasm").stdout
    expected = ["no model", "explorer-2  branches off", "runs helper", "plays 3 moves from", "#     @ * #"]
    assert [part for part in expected if part not in shown] == []


def test_a_terminal_gets_a_jigsaw_as_a_picture(tmp_path):
    shown = arcade(tmp_path, "run", JIGSAW, "--mode", "solo", FORCE_COLOR="1", TERM="xterm-256color").stdout
    assert shown.count("▀") > 1_000


def test_a_lost_game_exits_0_with_its_cost(tmp_path):
    with FakeProvider(in_order(call("observe"))) as server:
        asked = ["--agent", "anthropic:claude-sonnet-5-6", "--base-url", server.base_url("anthropic"), "--max-turns", 2]
        done = arcade(
            tmp_path, "run", CORRIDOR, *asked, "--price", "$1, $1", "--json", ANTHROPIC_API_KEY=f"{CANARY_KEY}\n"
        )
    (run,) = json_lines(done.stdout)
    assert (done.returncode, run["outcome"]) == (0, "out_of_budget")
    assert run["cost_usd"] == pytest.approx(sum(run["usage"].values()) / 1e6)


async def test_ctrl_c_stops_the_run(tmp_path):
    with FakeProvider(in_order(Answer(delay=120)), key=None) as server:
        asked = ["--agent", "compatible:local", "--base-url", server.base_url("compatible"), "--json"]
        process = await asyncio.create_subprocess_exec(
            *ARCADE, "run", CORRIDOR, *asked, env=environment(tmp_path, "off"), stdout=subprocess.PIPE
        )
        await server.wait_for(requests=1)
        process.send_signal(signal.SIGINT)
        output, _ = await process.communicate()
    (run,) = json_lines(output.decode())
    assert (process.returncode, run["outcome"], run["cost_usd"]) == (0, "stopped", 0)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["run", "maze/front-dor"], "maze/front-door"),
        (["run", CORRIDOR, "--agent", "gpt"], "openai:MODEL"),
        (["run", CORRIDOR, "--agent", "openai:gpt-6-luna", "--base-url", "http://127.0.0.1:1"], "OPENAI_API_KEY"),
        (["run", CORRIDOR, "--max-cost", "nan"], "--max-cost is not valid"),
        (["run", CORRIDOR, "--price", "3"], "INPUT,OUTPUT"),
        (["doctor", "--agent", "planner"], "calls no model"),
        (["doctor", "--price", "1,2"], "--agent"),
        (["levels", "chess"], "sokoban"),
        (["export", "nothing"], "no run"),
        (["export", "\udcff"], "no run"),
        (["serve", "--host", "0.0.0.0"], "--public"),
    ],
)
def test_bad_input_exits_2_and_names_its_cause(tmp_path, arguments, cause):
    done = arcade(tmp_path, *arguments)
    assert (done.returncode, done.stdout) == (2, "")
    assert cause in done.stderr
    assert "Traceback" not in done.stderr


def test_a_busy_port_and_a_wrong_setting_are_named(tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert "--port" in arcade(tmp_path, "serve", "--port", taken.getsockname()[1]).stderr
    assert (
        "ARCADE_SANDBOX is not valid: it must be auto, docker, wasm or off"
        in arcade(tmp_path, "doctor", sandbox="podman").stderr
    )


def test_the_doctor_says_which_sandbox_is_in_use_and_why(tmp_path):
    no_engine = {"DOCKER_HOST": f"unix://{tmp_path}/absent.sock"}
    (found,) = json_lines(arcade(tmp_path, "doctor", "--json", sandbox="auto", **no_engine).stdout)
    assert (found["ok"], found["sandbox"]) == (True, "wasm")
    assert "Docker" in found["reason"]
    assert arcade(tmp_path, "doctor", sandbox="docker", **no_engine).returncode == 1


async def test_a_reader_that_stops_reading_does_not_hold_up_the_run(tmp_path):
    chatter = Answer(calls=[Call("publish", {"observation": "x" * 240, "plan": "y" * 240})] * 40)
    with FakeProvider(in_order(chatter), key=None) as server:
        asked = ["--agent", "compatible:local", "--base-url", server.base_url("compatible"), "--max-turns", "8"]
        reader, writer = os.pipe()
        process = await asyncio.create_subprocess_exec(
            *ARCADE, "run", CORRIDOR, *asked, env=environment(tmp_path, "off"), stdout=writer
        )
        os.close(writer)
        with os.fdopen(reader, "rb") as pipe:
            await server.wait_for(requests=8)
            shown = await asyncio.to_thread(pipe.read)
    assert await process.wait() == 0
    assert len(shown) > 2 * 65_536
