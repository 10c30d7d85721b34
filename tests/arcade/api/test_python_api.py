import asyncio
import os
import signal
import subprocess
import sys
import threading

import pandas
import pytest

import arcade
from tests.support.families import install_example
from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, FakeProvider, call, in_order
from tests.support.service import arcade as command
from tests.support.service import environment, json_lines

MODEL = f"anthropic:{MODEL_IDS['anthropic']}"
WIN = in_order(call("act", moves="rr"))

SCRIPT = """
import gc, logging, os, signal, sys
print("top")
import arcade

def state():
    return (
        dict(os.environ),
        [signal.getsignal(number) for number in signal.valid_signals()],
        (logging.root.level, logging.root.handlers[:], logging.getLogger("arcade").level, logging.root.manager.disable),
        gc.get_threshold(),
    )

before = state()
run = arcade.run("maze/15x15@42", agent="planner", mode="team")
model = arcade.run("maze/front-door", agent="openai:" + sys.argv[1], base_url=sys.argv[2])
swept = arcade.sweep(levels=["maze/9x9@1..2"], agents=["planner"], modes=["solo"])
print(run.outcome, arcade.verify(run).valid, arcade.review(run.id).fatal_move, model.outcome, swept.state)
print(state() == before)
"""


@pytest.fixture(scope="module", autouse=True)
def data(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("ARCADE_DATA", str(folder := tmp_path_factory.mktemp("data")))
        patch.setenv("ARCADE_SANDBOX", "off")
        yield folder


@pytest.fixture(scope="module")
def solved():
    return arcade.run(CORRIDOR, mode="solo")


def test_an_unguarded_script_runs_once_and_keeps_its_environment_signals_and_logging(tmp_path):
    (tmp_path / "script.py").write_text(SCRIPT)
    with FakeProvider(WIN) as server:
        done = subprocess.run(
            [sys.executable, tmp_path / "script.py", MODEL_IDS["openai"], server.base_url("openai")],
            env=environment(tmp_path, OPENAI_API_KEY=CANARY_KEY, OPENAI_ORG_ID="org-mine"),
            capture_output=True,
            text=True,
            timeout=120,
        )
    assert (done.stdout, done.stderr) == ("top\nsolved True None solved finished\nTrue\n", "")
    assert not (tmp_path / "arcade.db-wal").exists()


def test_a_plug_in_that_plays_as_it_is_imported_is_told_so_and_hangs_nothing(tmp_path):
    installed = install_example(tmp_path, lambda source: f"{source}\nimport arcade\narcade.run('hanoi/two-disks')")
    script = [sys.executable, tmp_path / "arcade_hanoi.py"]
    done = subprocess.run(
        script, env=environment(tmp_path, "off", **installed), capture_output=True, text=True, timeout=60
    )
    assert done.returncode == 1
    assert 'if __name__ == "__main__"' in done.stderr


def test_importing_the_package_loads_nothing_heavy():
    code = "import sys, arcade; print(sorted({'pydantic', 'sqlalchemy', 'asyncio'} & set(sys.modules)))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


def test_a_run_goes_into_the_usual_store_and_is_known_by_object_id_or_file(solved, data, tmp_path):
    assert (solved.outcome, solved.cause, solved.moves, solved.cost_usd) == ("solved", "agent", 2, 0)
    assert [solved.events[0].type, solved.events[-1].type] == ["run_started", "run_finished"]
    assert solved.id in [run["id"] for run in json_lines(command(data, "runs", "--json").stdout)]
    solved.save(file := tmp_path / "run.jsonl")
    for source in (solved, solved.id, file, str(file), arcade.load_trace(file), arcade.load_trace(solved.id)):
        assert arcade.verify(source).valid
        assert [move.grade for move in arcade.review(source).moves] == ["best", "best"]


def test_a_forged_trace_is_not_valid_and_gets_no_review_or_replay(solved, tmp_path):
    solved.save(file := tmp_path / "run.jsonl")
    file.write_text(file.read_text().replace('"move":"r"', '"move":"l"', 1))
    assert not arcade.verify(file).valid
    with pytest.raises(arcade.BadInput, match=r"Event \d+"):
        arcade.review(file)
    assert arcade.load_trace(file)._repr_html_() is None


async def test_it_works_inside_a_running_loop_as_in_a_notebook_and_side_by_side(tmp_path):
    (file := tmp_path / "mine.xsb").write_text("#####\n#@$.#\n#####\n")
    assert arcade.run(file, mode="solo").moves == 1
    with FakeProvider(WIN) as server:
        options = {"agent": MODEL, "base_url": server.base_url("anthropic"), "api_key": CANARY_KEY}
        runs = await asyncio.gather(*(arcade.arun(CORRIDOR, **options) for _ in range(3)))
    assert [(run.outcome, run.cost_usd > 0) for run in runs] == [("solved", True)] * 3
    assert len({run.id for run in runs}) == 3


async def outcomes(data, *filters):
    """Of the stored runs that match, once none is in play."""
    while True:
        listed = await asyncio.to_thread(command, data, "runs", "--json", *filters)
        if all(found := [run["outcome"] for run in json_lines(listed.stdout)]):
            return found


async def test_cancelling_stops_a_run_and_a_sweep_and_the_same_call_continues_the_sweep(data):
    with FakeProvider(in_order(Answer(until=threading.Event()))) as server:
        url, level = server.base_url("anthropic"), "maze/front-door"
        suite = {"levels": [level], "agents": [MODEL], "modes": ["helpers"], "name": "cancelled"}
        keys = {"api_keys": {"anthropic": CANARY_KEY}, "base_urls": {"anthropic": url}}
        tasks = [
            asyncio.create_task(arcade.arun(level, agent=MODEL, mode="helpers", base_url=url, api_key=CANARY_KEY)),
            asyncio.create_task(arcade.asweep(**suite, **keys)),
        ]
        await server.wait_for(requests=2)
        for task in tasks:
            task.cancel()
        assert await outcomes(data, "--mode", "helpers") == ["stopped", "stopped"]
        server.script = WIN
        swept = await arcade.asweep(**suite, **keys)
        asked = len(server.requests)
        assert (await arcade.asweep(**suite, **keys)).id == swept.id
        assert len(server.requests) == asked
    table = pandas.DataFrame(swept.rows).query("family == 'all'")
    assert table[["agent", "solved", "attempts"]].values.tolist() == [[MODEL, 1, 2]]
    assert [arcade.load_trace(run).outcome for run in swept.run_ids] == ["solved"]


async def test_ctrl_c_in_a_script_stops_the_run(tmp_path):
    with FakeProvider(in_order(Answer(until=threading.Event())), key=None) as server:
        url = server.base_url("compatible")
        code = f"import arcade; arcade.run({CORRIDOR!r}, agent='compatible:local', base_url={url!r})"
        script = await asyncio.create_subprocess_exec(
            sys.executable, "-c", code, env=environment(tmp_path, "off"), stderr=subprocess.PIPE
        )
        await server.wait_for(requests=1)
        os.kill(script.pid, signal.SIGINT)
        assert (await script.communicate())[1].endswith(b"KeyboardInterrupt\n")
    assert await outcomes(tmp_path) == ["stopped"]


@pytest.mark.parametrize(
    ("attempt", "words"),
    [
        (lambda: arcade.run("maze/front-dor"), "Did you mean maze/front-door"),
        (lambda: arcade.run(CORRIDOR, mode="alone"), "solo, helpers, explorers or team"),
        (lambda: arcade.run(CORRIDOR, max_cost=1), 'limits={"max_cost"'),
        (lambda: arcade.run(CORRIDOR, apikey=CANARY_KEY), "no option apikey"),
        (lambda: arcade.run(CORRIDOR, agent=MODEL, base_url="http://127.0.0.1:9", api_key=""), "API key"),
        (lambda: arcade.run(CORRIDOR, agent="external"), "MCP or HTTP"),
        (lambda: arcade.run(None), "string or a path"),
        (lambda: arcade.sweep("quick", api_key=CANARY_KEY), "api_keys="),
        (lambda: arcade.verify("rnosuchrun"), "no run"),
        (lambda: arcade.load_trace("missing.jsonl"), "Cannot read missing.jsonl"),
        (lambda: arcade.sweep(level=["maze"], agents=["planner"]), "levels"),
        (lambda: arcade.sweep("quick", api_keys=CANARY_KEY), "dicts by provider"),
    ],
)
def test_bad_input_raises_one_kind_of_error_that_says_what_to_do(attempt, words):
    with pytest.raises(arcade.BadInput) as raised:
        attempt()
    assert words in str(raised.value)
    assert CANARY_KEY not in str(raised.value)
