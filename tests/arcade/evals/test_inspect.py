"""Inspect's mock model plays the tasks. Each reply has its usage, since Inspect would download a tokenizer to count."""

import asyncio
import math
import subprocess
import sys
from pathlib import Path

import pytest
from inspect_ai import eval as evaluate
from inspect_ai.agent import react
from inspect_ai.log import read_eval_log
from inspect_ai.model import (
    ModelCost,
    ModelInfo,
    ModelOutput,
    ModelUsage,
    get_model,
    get_model_info,
    set_model_info,
)
from inspect_ai.solver import basic_agent, generate

import arcade
from arcade.agents.loop import MAX_MISSES, NO_CALL
from arcade.agents.tools.board import Act
from arcade.agents.tools.schema import spec_of
from arcade.api.background import submit, wait
from arcade.evals import SUITES, levels, player, puzzle_tools, suite
from arcade.evals.costs import ensure_price
from arcade.external.leaderboard import level_leaderboards
from arcade.providers.prices import assumed_price, catalog_price
from arcade.runs.external import ExternalRuns
from arcade.sweeps.suite.load import BUILT_IN
from arcade.traces.stored import stored_trace
from tests.support.service import environment

DOOR, DELIVERIES = "maze/front-door", "sokoban/two-deliveries"


@pytest.fixture(scope="module")
def data(tmp_path_factory):
    return tmp_path_factory.mktemp("data")


@pytest.fixture(autouse=True)
def settings(data, monkeypatch):
    for name, value in {"ARCADE_DATA": data, "ARCADE_SANDBOX": "wasm", "XDG_DATA_HOME": data / "inspect"}.items():
        monkeypatch.setenv(name, str(value))
    monkeypatch.setenv("INSPECT_LOG_DIR", str(data / "logs"))


class Script:
    """Gives each conversation these replies in order, and then repeats the last. A reply is text or a call."""

    def __init__(self, *replies):
        self.replies, self.requests = replies, []

    async def __call__(self, messages, tools, *_):
        self.requests.append((list(messages), {tool.name: tool for tool in tools}))
        reply = self.replies[min(sum(one.role == "assistant" for one in messages), len(self.replies) - 1)]
        reply = await reply(messages) if callable(reply) else reply
        make = ModelOutput.from_content if isinstance(reply, str) else ModelOutput.for_tool_call
        output = make("mockllm/model", *([reply] if isinstance(reply, str) else reply))
        output.usage = ModelUsage(input_tokens=90, output_tokens=10, total_tokens=100)
        return output


def act(moves, **more):
    return "act", {"moves": moves, **more}


def play(task, script, **options):
    (log,) = evaluate(task, model=get_model("mockllm/model", custom_outputs=script), display="none", **options)
    return log


def test_a_sample_stops_at_the_suites_dollar_cap_unless_inspect_has_its_own():
    rates = dict.fromkeys(ModelCost.model_fields, 4_000)  # $0.40 for each reply.
    set_model_info("mockllm/paid", ModelInfo(cost=ModelCost(**rates)))

    def calls(**options):
        script = Script(act("rl"))
        model = get_model("mockllm/paid", custom_outputs=script)
        (log,) = evaluate(levels("maze/roundabout", mode="solo"), model=model, display="none", **options)
        assert log.samples[0].limit.type == "cost"
        return len(script.requests)

    assert (calls(), calls(cost_limit=0.5)) == (3, 2)


def test_a_hosted_model_gets_the_catalogs_price_or_a_cautious_one_and_a_local_one_none():
    unused = {"api_key": "dummy", "base_url": "http://127.0.0.1:9"}
    names = ["anthropic/claude-haiku-5-5", "openai/unheard-of", "mockllm/unheard-of"]
    models = [get_model(name, **unused) for name in names]
    assert [ensure_price(model) for model in models] == [True, True, False]
    listed, assumed, local = ((get_model_info(model) or ModelInfo()).cost for model in models)
    assert listed.output == catalog_price("anthropic", "claude-haiku-5-5", None).output
    assert (assumed.output, local) == (assumed_price("unheard-of").output, None)


def only_score(log):
    assert log.status == "success", log.error.traceback
    (sample,) = log.samples
    (score,) = sample.scores.values()
    assert arcade.verify(score.metadata["run"]).valid
    return score


def results(log):
    return [one.error.message if one.error else one.text for one in log.samples[0].messages if one.role == "tool"]


def trace_of(sample):
    async def store_of(runtime):
        return runtime.store

    return stored_trace(wait(submit(store_of)), sample.store["SampleRun:run"])


def test_a_solved_sample_is_a_stored_run_with_our_grades():
    script = Script(act("rl"), act("u"), act("rr"), "never asked for")
    log = play(levels(DOOR, mode="solo"), script)
    score = only_score(log)
    shares = {"best_share": 0.75, "wasted_share": 0.25}
    assert score.value == {"solved": 1, "moves_over_par": 2, "fatal": 0, "refused": 1, "snapshot_moves": 0, **shares}
    assert score.explanation == arcade.review(score.metadata["run"]).summary
    assert (len(script.requests), score.answer) == (3, "r l r r")
    (prompt,), tools = script.requests[0]
    assert "Write moves as letters" in prompt.text
    assert list(tools) == ["act", "observe", "publish", "read_rules", "give_up"]
    assert tools["act"].description == spec_of(Act).description
    assert (list(tools["act"].parameters.properties), tools["act"].parameters.required) == (
        ["moves", "revision"],
        ["moves"],
    )
    (board,) = wait(submit(lambda runtime: level_leaderboards(runtime.store, published_only=False, level=DOOR)))
    assert [row.agent_name for row in board.standings] == ["Inspect: mockllm/model"]


def test_a_fatal_move_is_graded():
    score = only_score(play(levels(DELIVERIES, mode="solo"), Script(act("dr"), ("give_up", {"reason": "Stuck."}))))
    assert (score.value["solved"], score.value["fatal"], score.metadata["fatal_move"]) == (0, 1, 2)
    assert math.isnan(score.value["moves_over_par"])
    assert score.metadata["outcome"] == "gave_up"


def test_a_loose_call_is_run_and_an_ambiguous_one_is_not():
    log = play(levels(DOOR, mode="solo"), Script(act("r", count=2), act(["r", "r"], reason="Go.", revision=None)))
    assert only_score(log).value["moves_over_par"] == 1
    assert "'count' was unexpected" in results(log)[0]


def test_a_team_has_our_sandbox_and_snapshots_and_no_undo():
    script = Script(
        ("run_helper", {"code": "```python\nimport sys; print(board['family'], sys.platform)\n```"}),
        ("open_branch", {}),
        act("r", branch="explorer-1"),
        ("rewind", {"branch": "explorer-1", "revision": 0}),
        ("rewind", {"revision": 0}),
        act("rr", branch="explorer-1"),
        ("adopt", {"branch": "explorer-1"}),
    )
    log = play(levels(DOOR), script)
    assert results(log)[0].startswith("maze wasi")
    assert "real board cannot be rewound" in results(log)[4]
    assert (only_score(log).value["solved"], only_score(log).value["snapshot_moves"]) == (1, 3)


def test_pictures_reach_the_model_and_no_secret_does():
    script = Script(("drag", {"from_x": 1.2, "from_y": 1, "to_x": 2, "to_y": 2}), ("give_up", {"reason": "Hard."}))
    log = play(levels("jigsaw-cursor/2x2@1", mode="solo"), script)
    assert only_score(log).value["refused"] == 1
    (prompt, *_, result), tools = script.requests[-1]
    for message in (prompt, result):
        (image,) = (part.image for part in message.content if part.type == "image")
        assert image.startswith("data:image/")
    assert "act" not in tools
    assert trace_of(log.samples[0]).seed not in log.model_dump_json()


@pytest.mark.parametrize(
    ("solver", "turns"),
    [(generate, 1), (lambda: react(tools=[puzzle_tools()]), 3), (basic_agent, 1), (lambda: player("Be brief."), 1)],
)
def test_inspects_own_solvers_play(solver, turns):
    script = Script(act("rr"), act("l"), ("submit", {"answer": "Done."}))
    assert only_score(play(levels(DOOR, mode="solo"), script, solver=solver())).value["solved"] == 1
    assert len(script.requests) == turns


def test_a_model_that_makes_no_call_is_reminded_and_then_loses():
    script = Script("I would go right.")
    score = only_score(play(levels(DOOR, mode="solo"), script))
    assert (score.value["solved"], score.metadata["outcome"], score.metadata["cause"]) == (0, "failed", "agent")
    assert (len(script.requests), script.requests[1][0][-1].text) == (MAX_MISSES, NO_CALL)


async def stalling(_messages):
    await asyncio.sleep(60)


@pytest.mark.parametrize("limit", [{"message_limit": 4}, {"token_limit": 150}, {"time_limit": 2}])
def test_a_sample_that_reaches_a_limit_is_scored(limit):
    later = stalling if "time_limit" in limit else ("observe", {})
    score = only_score(play(levels(DOOR, mode="solo"), Script(act("r"), later), **limit))
    assert (score.value["solved"], score.value["best_share"]) == (0, 1)
    assert (score.metadata["outcome"], score.metadata["cause"]) == ("out_of_budget", "limit")


def test_a_suite_file_gives_its_levels_mode_repeats_and_limits(tmp_path):
    (tmp_path / "one.xsb").write_text("#####\n#@$.#\n#####\n")
    (file := tmp_path / "mine.toml").write_text(
        'name = "mine"\nlevels = ["one.xsb", "maze/15x15@1..2"]\nagents = ["compatible:unreachable"]\n'
        'modes = ["solo"]\nrepeats = 2\n[limits]\nmax_turns = 3\n'
        '[[variants]]\nname = "ignored"\nagent = "compatible:other"\nmode = "team"\n'
    )
    log = play(suite(str(file), seed_offset=10), script := Script(act("r")), max_samples=6)
    assert {sample.id for sample in log.samples} == {"one.xsb#1", "maze/15x15@11", "maze/15x15@12"}
    assert len({trace_of(sample).started.run for sample in log.samples}) == 6
    assert (len(script.requests), log.eval.metadata["mode"]) == (2 * (1 + 3 + 3), "solo")
    metrics = {score.name: {key: one.value for key, one in score.metrics.items()} for score in log.results.scores}
    assert metrics["solved"] == pytest.approx({"mean": 1 / 3, "stderr": 1 / 3, "grouped_sokoban": 1, "grouped_maze": 0})
    assert metrics["moves_over_par"] == {"mean": 1}


def test_a_fault_of_the_arcade_is_an_error_and_no_loss(monkeypatch):
    call = ExternalRuns.call

    async def failing(self, visitor, run, tool, arguments):
        if tool == "act":
            raise PermissionError("the disk is read-only")
        return await call(self, visitor, run, tool, arguments)

    monkeypatch.setattr(ExternalRuns, "call", failing)
    (sample,) = play(levels(DOOR, mode="solo"), Script(act("rr"))).samples
    assert "The arcade failed: the disk is read-only" in sample.error.message
    assert not sample.scores
    assert (trace_of(sample).finished.outcome, trace_of(sample).finished.cause) == ("interrupted", "service")


def test_helpers_without_a_sandbox_are_an_error_before_any_call(monkeypatch):
    monkeypatch.setenv("ARCADE_SANDBOX", "off")
    log = play(levels(DOOR), script := Script(act("rr")))
    assert "Helpers need a sandbox" in log.error.message
    assert script.requests == []


def test_each_built_in_suite_is_a_task_and_an_observation_skips_families_without_it():
    assert set(SUITES) == {file.stem for file in BUILT_IN.glob("*.toml")}
    every, text = (
        {one.metadata["family"] for one in SUITES["quick"](observation=kind).dataset} for kind in (None, "text")
    )
    assert every - text == {"jigsaw"}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"levels": "maze/front-dor"}, "Did you mean maze/front-door"),
        ({"levels": DOOR, "mode": "alone"}, "solo"),
        ({"levels": DOOR, "observation": "sound"}, "Use text, picture, both"),
        ({"levels": "jigsaw/2x2@1", "observation": "text"}, "None of the levels"),
        ({"levels": DOOR, "seed_offset": -1}, "seed_offset"),
    ],
)
def test_a_bad_parameter_is_refused_with_the_reason(options, message):
    with pytest.raises(arcade.BadInput, match=message):
        levels(**options)


def test_a_suite_whose_agents_have_memory_still_gives_its_levels(tmp_path):
    (file := tmp_path / "own.toml").write_text(f'name = "own"\nlevels = ["{DOOR}"]\nremember = true')
    assert [sample.metadata["level"] for sample in suite(str(file)).dataset] == [DOOR]


SOLVER = """
from inspect_ai.model import ModelOutput, ModelUsage, get_model
from inspect_ai.solver import solver

@solver
def scripted():
    def reply(*_):
        output = ModelOutput.for_tool_call("mockllm/model", "act", {"moves": "rr"})
        output.usage = ModelUsage(total_tokens=1)
        return output

    async def solve(state, generate):
        get_model().api.outputs = reply
        return await generate(state)

    return solve
"""


def test_the_inspect_command_finds_a_task_by_name(data, tmp_path):
    (tmp_path / "mine.py").write_text(SOLVER)
    command = [Path(sys.executable).parent / "inspect", "eval", "arcade/levels", "--model", "mockllm/model"]
    command += ["-T", f"levels={DOOR},maze/15x15@1", "-T", "mode=solo", "--solver", "mine.py", "--turn-limit", "2"]
    subprocess.run(
        [*command, "--display", "none", "--log-dir", "logs"], cwd=tmp_path, env=environment(data), check=True
    )
    (file,) = (tmp_path / "logs").glob("*.eval")
    log = read_eval_log(file)
    assert (log.eval.task_registry_name, log.eval.task_file) == ("arcade/levels", None)
    assert {one.id: one.scores["grades"].value["solved"] for one in log.samples} == {DOOR: 1, "maze/15x15@1": 0}


def test_inspect_loads_almost_nothing_of_the_arcade_until_a_task_is_made():
    script = "import sys, arcade.evals; print(*sorted(m for m in sys.modules if m.startswith(('arcade', 'puzzles'))))"
    loaded = subprocess.check_output([sys.executable, "-c", script], text=True)
    assert loaded.split() == ["arcade", "arcade.evals", "arcade.evals.registry", "arcade.sweeps"]
