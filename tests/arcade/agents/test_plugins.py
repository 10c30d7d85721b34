"""A researcher's own function as the agent. `finish` verifies every run."""

import asyncio
import sys
import threading
from contextlib import suppress

import pytest
from atif import Trajectory

from arcade.agents import retry
from arcade.agents.plugin import Observation, Picture
from arcade.agents.plugin import thread as plugin_thread
from arcade.journal.values import Usage
from arcade.quotas import OPERATOR, Quotas, Visitor
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from arcade.settings import Settings
from puzzles.registry import FAMILIES, find_level
from tests.support.games import CORRIDOR, JIGSAW, WAREHOUSE, finish, open_test_runtime, scripted_runtime
from tests.support.plugin_agents import MODEL, register
from tests.support.provider import CANARY_KEY, CANARY_REASONING, MODEL_IDS, Answer, HttpFault, in_order
from tests.support.traces import atif_contents


def echo(request):
    return Answer(f"Echo: {request.last_text}")


@pytest.fixture
def start(monkeypatch):
    async def start(runtime, server, function, level=CORRIDOR, model=MODEL, **options):
        register(monkeypatch, function)
        config = RunConfig(**{"agent": f"mine@{model}" if model else "mine", "mode": "solo"} | options)
        credentials = server.credentials(config.provider) if model else None
        return await create_run(runtime, OPERATOR, SeededLevel(find_level(level)), config, credentials)

    return start


@pytest.fixture
def play(tmp_path, start):
    async def play(function, script=echo, **options):
        async with scripted_runtime(tmp_path, script) as (runtime, server):
            return await finish(runtime, await start(runtime, server, function, **options), server)

    return play


def ending(game):
    return game.end.outcome, game.end.cause


async def test_an_agent_with_no_model_sees_each_board_and_is_told_of_a_refusal(play):
    seen = []

    async def walk(game):
        for moves in ("x", "r", "r"):
            before = game.observation.text
            seen.append(((await game.act(moves)).ok, game.observation.text != before))

    game = await play(walk, model=None)
    assert seen == [(False, False), (True, True)]
    assert (ending(game), game.moves(), game.end.cost_usd) == (("solved", "agent"), "rr", 0)
    assert game.events[0].agent_kind == "plugin"
    assert game.events[0].plugin.startswith("research 1.0, code ")


async def test_the_handles_hold_only_text_and_what_a_player_sees(play):
    public = {}

    async def look(game, model):
        for handle in (game, model):
            public.update({name: getattr(handle, name) for name in dir(handle) if not name.startswith("_")})

    game = await play(look, level=FAMILIES["escape"].levels()[0].id, observation="text")
    values = {name: value for name, value in public.items() if not callable(value)}
    assert values.keys() == {"rules", "tools", "helper_guide", "question", "observation", "solved", "memory"}
    assert values["observation"] == Observation(game.of("observed")[0].text)
    assert values["tools"] == ("act", "publish", "give_up")
    assert not values["memory"]


@pytest.mark.parametrize("provider", ["anthropic", "openai", "compatible"])
async def test_prompts_overlap_and_go_out_exactly_as_written(play, provider):
    together, replies = threading.Barrier(3, timeout=30), []

    def script(request):
        together.wait()
        return echo(request)

    async def ask(game, model):
        pictures = game.observation.pictures
        asks = (model.ask(word, system=word.strip("a"), pictures=pictures, max_tokens=1_000) for word in "abc")
        replies.extend(await asyncio.gather(*asks))
        await game.act("rr")

    game = await play(ask, script, model=f"{provider}:{MODEL_IDS[provider]}", observation="picture")
    assert [(reply.text, reply.stop) for reply in replies] == [
        (replies[0].text.replace("a", w, 1), "done") for w in "abc"
    ]
    sent = sorted((one.texts[0], one.system, one.images, one.tools, one.max_tokens) for one in game.server.requests)
    assert sent == [("a", "", 1, (), 1_000), ("b", "b", 1, (), 1_000), ("c", "c", 1, (), 1_000)]
    assert game.end.cost_usd == pytest.approx(sum(reply.cost_usd for reply in game.of("replied")))
    assert CANARY_REASONING not in repr(replies) + "".join(event.line() for event in game.events)

    trajectory = Trajectory.model_validate_json(atif_contents(game.trace, "run.json")["run.json"])
    steps = [step for step in trajectory.steps if step.source != "system"]
    answered = [(steps[at - 1].message[0].text, step.message[6]) for at, step in enumerate(steps) if step.metrics]
    assert sorted(answered) == [(word, word) for word in "abc"]


async def test_overlapping_calls_are_retried_and_their_lost_time_counts_once(play):
    busy, replies = HttpFault(429, headers={"retry-after-ms": "300"}), []
    faults = [busy] * 3

    async def ask(game, model):
        replies.extend(await asyncio.gather(*(model.ask(word, max_tokens=1_000) for word in "abc")))
        await game.act("rr")

    game = await play(ask, lambda request: faults.pop() if faults else echo(request))
    assert [reply.text for reply in replies] == ["Echo: a", "Echo: b", "Echo: c"]
    assert (len(game.of("prompted")), game.end.faults, game.end.estimated_usd) == (6, 3, 0)
    assert {(event.prompt, event.messages[0].text) for event in game.of("prompted")} == {(1, "a"), (2, "b"), (3, "c")}
    assert 0 < game.end.lost.total <= (game.end.at - game.events[0].at).total_seconds()


async def test_catching_everything_and_asking_on_cannot_spend_past_the_cap(play):
    async def insist(model):
        while True:
            with suppress(BaseException):
                await model.ask("Again.", max_tokens=1_000)

    async def greedy(game, model):
        await asyncio.gather(*(insist(model) for _ in range(20)))

    game = await play(greedy, lambda _: Answer("No.", usage=Usage(input=900, output=200)), limits={"max_cost": 0.02})
    assert ending(game) == ("out_of_budget", "limit")
    assert 0 < game.end.cost_usd + game.end.estimated_usd <= 0.02
    assert len(game.server.requests) == len(game.of("prompted"))


async def test_tasks_that_are_left_behind_are_cancelled_and_a_late_call_is_never_made(play):
    late = threading.Event()

    async def linger(game, model):
        try:
            await game.act("rr")
        finally:
            with suppress(TimeoutError):
                await asyncio.wait_for(model.ask("Too late."), 0.05)
            late.set()

    game = await play(linger)
    assert (game.end.outcome, late.is_set(), game.server.requests) == ("solved", True, [])


@pytest.mark.parametrize("ended_by", ["person", "limit"])
async def test_blocking_code_stalls_nothing_and_is_interrupted(tmp_path, start, monkeypatch, ended_by):
    monkeypatch.setattr(plugin_thread, "GRACE_SECONDS", 0.05)
    spinning, interrupted = threading.Event(), threading.Event()

    async def spin(game):
        try:
            while True:
                spinning.set()
        finally:
            interrupted.set()

    async with scripted_runtime(tmp_path, echo) as (runtime, server):
        run = await start(runtime, server, spin, model=None, limits={"max_seconds": 0.5 if ended_by == "limit" else 60})
        assert await asyncio.to_thread(spinning.wait, 30)
        if ended_by == "person":
            await runtime.supervisor.stop(run.id)
        assert (await finish(runtime, run)).end.cause == ended_by
    assert await asyncio.to_thread(interrupted.wait, 30)


async def test_each_tool_call_takes_a_turn(play):
    async def chatter(game):
        while True:
            await game.publish("Still here.", "Go on.")

    game = await play(chatter, model=None, limits={"max_turns": 3})
    assert (ending(game), len(game.of("checkpoint"))) == (("out_of_budget", "limit"), 3)


async def leak(game, model):
    raise OSError(f"cannot open /home/ada/secret/notes.txt with {CANARY_KEY}")


async def leave(game, model):
    return "rr"


async def quit_python(game, model):
    sys.exit(3)


async def cancel_itself(game, model):
    raise asyncio.CancelledError


async def pass_a_list(game, model):
    await game.act(["r", "r"])


async def forge_a_picture(game, model):
    await model.ask("Look.", pictures=[Picture("Board", "image/png", 1, 1, b"no image")])


async def explore_alone(game, model):
    await game.explore(["Anything?"])


@pytest.mark.parametrize(
    ("function", "reason"),
    [
        (leak, "crashed with OSError: cannot open notes.txt with [key]"),
        (leave, "returned with the board unsolved"),
        (quit_python, "SystemExit: 3"),
        (cancel_itself, "CancelledError"),
        (pass_a_list, "as one string"),
        (forge_a_picture, "ValueError: not a PNG"),
        (explore_alone, "There is no explore here"),
    ],
)
async def test_a_crash_is_the_agents_own_loss(play, caplog, function, reason):
    game = await play(function)
    assert ending(game) == ("failed", "agent")
    assert reason in game.end.reason
    assert CANARY_KEY not in caplog.text
    assert (f"in {function.__name__}" in caplog.text) == (function is not leave)


async def test_a_providers_fault_cannot_be_caught_and_is_not_the_agents_loss(play):
    async def careful(game, model):
        with suppress(BaseException):
            await model.ask("Anyone?")
        raise RuntimeError("no plan")

    game = await play(careful, in_order(HttpFault(401)))
    assert (ending(game), game.end.fault) == (("failed", "provider"), "bad_key")


async def test_a_crash_from_impatience_with_a_failing_provider_is_not_the_agents_loss(play, monkeypatch):
    monkeypatch.setattr(retry, "FIRST_PAUSE", 0.01)
    retried, gave_up = threading.Event(), threading.Event()
    faults = [HttpFault(503)]

    def script(_request):
        if faults:
            return faults.pop()
        retried.set()
        return Answer("Here.", until=gave_up)

    async def impatient(game, model):
        asking = asyncio.create_task(model.ask("Anyone?"))
        await asyncio.to_thread(retried.wait, 30)
        asking.cancel()
        await asyncio.wait([asking])
        gave_up.set()
        raise TimeoutError

    assert ending(await play(impatient, script)) == ("failed", "provider")


@pytest.mark.parametrize("how", ["crashes", "has another reply"])
async def test_a_retried_call_that_it_leaves_behind_excuses_no_loss(play, monkeypatch, caplog, how):
    monkeypatch.setattr(retry, "FIRST_PAUSE", 0.01)
    retried, faults = threading.Event(), [HttpFault(529)]

    def script(request):
        if request.last_text == "quick":
            return Answer("Here.")
        if faults:
            return faults.pop()
        retried.set()
        return Answer(until=threading.Event())

    async def loses(game, model):
        slow = asyncio.create_task(model.ask("slow", max_tokens=1_000))
        await asyncio.to_thread(retried.wait, 30)
        if how == "has another reply":
            await model.ask("quick", max_tokens=1_000)
            slow.cancel()
            await asyncio.wait([slow])
        raise ZeroDivisionError

    game = await play(loses, script)
    assert ending(game) == ("failed", "agent")
    assert "ZeroDivisionError" in game.end.reason
    assert "Traceback" in caplog.text


@pytest.mark.filterwarnings("ignore:coroutine .* was never awaited")
@pytest.mark.parametrize("times", [1, 10**12])
async def test_a_missing_await_ends_the_run_at_once_and_is_named(play, times):
    async def forgets(game):
        for _ in range(times):
            game.act("r")

    game = await play(forgets, model=None)
    assert (ending(game), "await" in game.end.reason) == (("failed", "agent"), True)


async def test_a_very_short_reply_limit_is_raised_to_the_least(play):
    async def terse(game, model):
        await model.ask("Left or right?", max_tokens=5)
        await game.act("rr")

    assert [request.max_tokens for request in (await play(terse)).server.requests] == [256]


async def test_its_own_time_counts_against_a_visitors_quota(tmp_path, monkeypatch):
    async def thinks(game):
        await asyncio.sleep(600)

    register(monkeypatch, thinks)
    visitor = Visitor(Quotas(Settings(visitor_helper_seconds=1)), "a stranger")
    visitor.spend("helper_seconds", 0.9)
    async with open_test_runtime(tmp_path) as runtime:
        run = await create_run(
            runtime, visitor, SeededLevel(find_level(CORRIDOR)), RunConfig(agent="mine", mode="solo")
        )
        game = await finish(runtime, run)
    assert ending(game) == ("failed", "service")
    assert "ARCADE_VISITOR_HELPER_SECONDS" in game.end.reason


async def test_explorers_run_the_same_function_on_snapshots(play):
    async def team(game, model):
        if game.question:
            await game.act("rd")
            await game.reset()
            await game.act(plan := (await model.ask(game.question)).text.removeprefix("Echo: "))
            await game.report("Tried it.", plan, game.solved)
        reports = await game.explore(["r", "drr"], wait_for_all=True)
        await game.adopt(next(report.name for report in reports if report.solved))

    game = await play(team, level=WAREHOUSE, mode="explorers")
    assert (game.end.outcome, game.moves()) == ("solved", "drr")
    assert sorted((event.branch, event.solves) for event in game.of("branch_reported")) == [
        ("explorer-1", False),
        ("explorer-2", True),
    ]


@pytest.mark.parametrize("in_explorer", [True, False])
async def test_no_explorers_solution_saves_an_agent_that_crashes(play, in_explorer):
    async def team(game):
        if game.question == "crash":
            raise KeyError("oops")
        if game.question:
            await game.report("Found it.", "rr", True)
        await game.explore(["solve"])
        await (game.explore(["crash"]) if in_explorer else game.adopt(None))

    game = await play(team, model=None, mode="explorers")
    assert (ending(game), game.moves()) == (("failed", "agent"), "")


async def test_drags_are_one_turn_and_stop_at_the_first_refusal(play):
    results = []

    async def dragging(game):
        results.append((await game.drag((0, 0, 1, 1), (2, 2, 3, 3)), len(game.observation.pictures)))
        await game.give_up("Missed.")

    game = await play(dragging, model=None, level=JIGSAW.replace("jigsaw", "jigsaw-cursor"))
    assert [(result.ok, result.text[:13], pictures) for result, pictures in results] == [(False, "Nothing moved", 1)]
    assert [event.status for event in game.of("tool_returned")] == ["error", "not_run", "final"]


async def test_a_crash_after_a_helper_could_not_run_is_not_the_agents_loss(play):
    async def trusting(game):
        await game.act({"rr": "rr"}[(await game.run_helper("print('rr', end='')")).text])

    assert ending(await play(trusting, model=None, mode="helpers")) == ("failed", "service")


async def test_a_reply_that_is_cut_off_is_handed_over_as_such(play):
    replies = []

    async def brief(game, model):
        replies.append(await model.ask("Think.", max_tokens=300))
        await game.act("rr")

    game = await play(brief, in_order(Answer("Too late.", thinking=20_000)))
    assert ([(one.text, one.stop) for one in replies], game.end.cut_offs) == ([("", "cut_off")], 1)
