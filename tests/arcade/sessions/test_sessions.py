"""The engine plays on any `Session`, and closes each exactly once."""

import asyncio
from collections import Counter
from contextlib import asynccontextmanager

import pytest

from arcade.errors import BadInput, StorageError
from arcade.quotas import OPERATOR
from arcade.runs import create
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run, start_race
from arcade.runs.entrant import Entrant
from arcade.runs.external import ExternalRuns
from arcade.runs.run import SeededLevel
from arcade.sessions.protocol import Session, SessionSpec, Step
from arcade.sessions.workspace import WorkspaceSession
from puzzles.registry import FAMILIES, find_level
from tests.support.games import WAREHOUSE, cast, finish, open_test_runtime, play, scripted_runtime, start
from tests.support.scripts import act, report, turn

LEVEL = find_level(WAREHOUSE)
FAMILY = FAMILIES[LEVEL.family]
WORLD = FAMILY.build(LEVEL, "")
EXPLORE = ("explore", {"questions": ["One?", "Two?", "Three?"], "wait_for_all": True})
TEAM = cast(
    lead=[turn(act("?"), act("rlu"), EXPLORE), turn(("adopt", {"branch": "explorer-2"}))],
    explorer_1=[turn(act("rd"), ("run_helper", {"code": "pass"}), report("rdl", True))],
    explorer_2=[turn(act("rd"), ("reset", {}), act("drr"), report("drr", True))],
    explorer_3=[turn(("observe", {}), report("", False))],
)


class Host:
    """Starts the `RemoteSession`s of one test, and can make one of their operations hang or fail."""

    def __init__(self):
        self.sessions = []
        self.calls = Counter()
        self.hangs_at = self.fails_at = None
        """An operation's name, and which of its calls."""
        self.hanging, self.release = asyncio.Event(), asyncio.Event()

    async def open_session(self, *_, **__):
        return RemoteSession(self, WORLD.start)

    async def perform(self, operation):
        self.calls[operation] += 1
        call = operation, self.calls[operation]
        await asyncio.sleep(0.001)
        if call == self.fails_at:
            raise OSError("The program has crashed.")
        if call == self.hangs_at:
            self.hanging.set()
            await self.release.wait()

    @property
    def closes(self):
        return [session.closes for session in self.sessions]


class RemoteSession(Session):
    """Shares no code with `WorkspaceSession`. Every operation takes time, as it would in another program."""

    spec = SessionSpec(
        title=FAMILY.title, rules=FAMILY.rules, helper_guide="", observation="text", offers_text=True, by_cursor=False
    )
    revision = property(lambda self: len(self._boards) - 1)
    moves = property(lambda self: self._boards[-1][1])
    solved = property(lambda self: WORLD.solved(self._state))
    scene = property(lambda self: WORLD.scene(self._state))
    _state = property(lambda self: self._boards[-1][0])

    def __init__(self, host, state):
        self._host, self._boards, self._busy, self.closes = host, [(state, ())], False, 0
        host.sessions.append(self)

    def parse(self, text):
        return WORLD.parse(text)

    def format_moves(self, moves):
        return WORLD.format_moves(moves)

    async def _perform(self, operation):
        assert not self._busy, "Two operations ran at once."
        assert not self.closes, "It was used after it was closed."
        self._busy = True
        try:
            await self._host.perform(operation)
        finally:
            self._busy = False

    async def step(self, move):
        await self._perform("step")
        self._boards.append((WORLD.apply(self._state, move), (*self.moves, move)))
        return Step(move)

    async def rewind(self, revision):
        await self._perform("rewind")
        self._boards.append(self._boards[revision])

    async def observe(self, since=None):
        await self._perform("observe")
        return WORLD.observe(self._state)

    async def helper_input(self):
        await self._perform("helper_input")
        return WORLD.helper_input(self._state)

    async def snapshot(self):
        await self._perform("snapshot")
        return RemoteSession(self._host, self._state)

    async def close(self):
        await self._host.perform("close")
        self.closes += 1


@pytest.fixture
def host(monkeypatch):
    host = Host()
    monkeypatch.setattr(create, "open_session", host.open_session)
    return host


@asynccontextmanager
async def hanging_run(tmp_path, host, hangs_at, **options):
    """The block runs while that operation hangs. Its list then gets the finished game."""
    host.hangs_at, games = hangs_at, []
    async with scripted_runtime(tmp_path, TEAM) as (runtime, server):
        run = await start(runtime, WAREHOUSE, server, **options)
        await host.hanging.wait()
        yield runtime, run, games
        games.append(await finish(runtime, run))


def play_by_branch(game):
    """Without what depends on how the explorers' turns interleave."""
    varying = {"seq", "at", "digest", "lost", "tool_call", "id", "seconds"}
    events = [event for event in game.events[1:-1] if event.type not in ("prompted", "replied")]
    return [event.model_dump(exclude=varying) for event in sorted(events, key=lambda event: event.branch)]


async def test_a_run_with_explorers_plays_the_same_on_an_asynchronous_session(tmp_path, host, monkeypatch):
    remote = await play(tmp_path, WAREHOUSE, TEAM)
    monkeypatch.undo()
    pure = await play(tmp_path, WAREHOUSE, TEAM)

    assert (remote.end.outcome, remote.moves()) == ("solved", "rldrr")
    assert play_by_branch(remote) == play_by_branch(pure)
    assert set(host.calls) == {"step", "rewind", "observe", "helper_input", "snapshot", "close"}
    assert host.closes == [1] * 6  # The lead, three explorers, and the replays of two reports.


async def test_explorers_whose_moves_overlap_in_time_cannot_pass_the_cap_together(tmp_path, host):
    pacing = [turn(act("20(du)"))]
    script = cast(lead=[turn(EXPLORE), turn(act("d"))], explorer_1=pacing, explorer_2=pacing, explorer_3=pacing)
    game = await play(tmp_path, WAREHOUSE, script, limits={"max_moves": 25})
    assert (len(game.of("moved")), game.end.outcome) == (25, "out_of_budget")


@pytest.mark.parametrize(
    "hangs_at", [("step", 2), ("snapshot", 2), ("step", 6), ("rewind", 1), ("snapshot", 4), ("close", 1)], ids=str
)
async def test_a_stop_during_any_operation_leaves_each_board_as_journalled_and_closed(tmp_path, host, hangs_at):
    async with hanging_run(tmp_path, host, hangs_at) as (runtime, run, games):
        runtime.supervisor.halt(run.id)
        async for lines in runtime.feed.follow(run.id):
            if '"run_finished"' in lines[-1]:
                host.release.set()

    (game,) = games
    assert game.end.outcome == "stopped"
    assert len(game.of("branch_started")) in (0, 3)
    for name, branch in run.branches.items():
        assert branch.session.revision == len(game.of("moved", name) + game.of("rewound", name))
    assert set(host.closes) == {1}


async def test_the_adoption_of_a_solution_for_a_lead_out_of_turns_can_be_stopped(tmp_path, host):
    whole = await play(tmp_path, WAREHOUSE, TEAM, limits={"max_turns": 1})
    last_step = "step", 2 * host.calls["step"]
    async with hanging_run(tmp_path, host, last_step, limits={"max_turns": 1}) as (runtime, run, games):
        runtime.supervisor.halt(run.id)

    endings = [(game.end.outcome, len(game.notices("adoption")), game.moves()) for game in (whole, *games)]
    assert endings == [("solved", 1, "rldrr"), ("stopped", 1, "rldr")]
    assert set(host.closes) == {1}


@pytest.mark.parametrize("fails_at", [("step", 2), ("snapshot", 2)], ids=str)
async def test_a_session_that_crashes_ends_the_run_as_the_services_fault(tmp_path, host, fails_at):
    host.fails_at = fails_at
    end = (await play(tmp_path, WAREHOUSE, TEAM)).end
    assert (end.outcome, end.cause, set(host.closes)) == ("failed", "service", {1})


async def test_a_session_that_fails_to_close_is_logged_and_the_others_are_closed(tmp_path, host, caplog):
    host.fails_at = "close", 1
    assert (await play(tmp_path, WAREHOUSE, TEAM)).end.outcome == "solved"
    assert (host.calls["close"], sum(host.closes)) == (6, 5)
    assert "failed to close" in caplog.text


async def full_disk(*_):
    raise StorageError("The disk is full.")


async def test_a_creation_that_fails_closes_what_it_had_opened(tmp_path, host, monkeypatch):
    async with open_test_runtime(tmp_path) as runtime:
        with pytest.raises(BadInput, match="Entrant 3"):
            await start_race(
                runtime, OPERATOR, LEVEL, [Entrant(RunConfig())] * 2 + [Entrant(RunConfig(agent="external"))]
            )
        monkeypatch.setattr(runtime.store, "create", full_disk)
        with pytest.raises(StorageError):
            await start(runtime, WAREHOUSE)
        assert host.closes == [1, 1, 1]


async def test_an_external_runs_sessions_are_closed_whenever_it_leaves_memory(tmp_path, monkeypatch):
    open_sessions, closes, initialize = set(), Counter(), WorkspaceSession.__init__

    def opened(session, *arguments):
        initialize(session, *arguments)
        open_sessions.add(session)

    async def closed(session):
        closes[session] += 1
        open_sessions.discard(session)

    monkeypatch.setattr(WorkspaceSession, "__init__", opened)
    monkeypatch.setattr(WorkspaceSession, "close", closed)
    monkeypatch.setattr("arcade.pools.CACHED_RUNS_BYTES", 1)
    async with open_test_runtime(tmp_path) as runtime:

        async def open_after(run, tool, runs=runtime.external_runs, **arguments):
            await runs.call(OPERATOR, run.id, tool, arguments)
            return len(open_sessions)

        one, other = [
            await create_run(runtime, OPERATOR, SeededLevel(LEVEL), RunConfig(agent="external")) for _ in "12"
        ]
        assert not open_sessions
        assert await open_after(one, "open_branch") == 2
        assert await open_after(other, "observe") == 1, "The first was evicted."
        elsewhere = ExternalRuns(runtime.store, runtime.helpers, runtime.settings)
        await elsewhere.aclose()
        assert await open_after(other, "act", elsewhere, moves="d") == 1, "A closed cache takes no more."
        assert await open_after(other, "observe") == 1, "The stale copy was replaced."
        with monkeypatch.context() as patch:
            patch.setattr(runtime.store, "append", full_disk)
            with pytest.raises(StorageError):
                await open_after(other, "observe")
        assert not open_sessions
        assert await open_after(other, "give_up", reason="Over.") == 0
        assert await open_after(one, "observe") == 2
    assert (open_sessions, set(closes.values())) == (set(), {1})
