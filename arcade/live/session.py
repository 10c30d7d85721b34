"""The session of a live world.

Its program starts when it is first needed, and is brought to the session's board by repeating the moves so far. That
one way serves snapshots, rewinds, forks and runs that are continued, and each time the result is compared with what
was seen before.
"""

import asyncio
from collections.abc import AsyncIterator, Sequence
from contextlib import AsyncExitStack, asynccontextmanager
from dataclasses import dataclass
from io import BytesIO
from typing import cast

from arcade.errors import BadInput, SessionFailed
from arcade.live.family import LiveFamily
from arcade.live.recording import ENDED, Recording
from arcade.live.scenes import difference, scene_hash, scene_of
from arcade.live.world import LiveWorld, Screen, View
from arcade.sessions.protocol import Session, SessionSpec, Step
from arcade.time_slices import outside_slices
from puzzles.core.blobs import Picture
from puzzles.core.workspace import Workspace
from puzzles.core.world import HelperInput, IllegalMove, Move, Observation, ObservationKind, Scene
from puzzles.views import PIXELS, observation_kind

SCENE_BYTES = 2_000
"""An estimate."""


@dataclass(frozen=True)
class LiveLevel:
    """What a run's sessions share."""

    world: LiveWorld
    recording: Recording
    spec: SessionSpec


async def open_live_session(
    family: LiveFamily, world: LiveWorld, kind: ObservationKind | None, moves: Sequence[Move], seen: Scene | None
) -> "LiveSession":
    """Start the program. A fork gives the moves that it inherits, and the scene that its parent had `seen` there."""
    kind = observation_kind(family, kind)
    async with AsyncExitStack() as on_failure:
        async with outside_slices():
            screen, view, problem = await _rebuild(world, moves, seen)
            on_failure.push_async_callback(screen.close)
        if view.verdict and not view.verdict.solved:
            raise BadInput("The task had ended at that point, with a wrong answer. Fork from before its last move.")
        recording = Recording(family, scene_of(family.name, view, seen))
        level = LiveLevel(world, recording, live_spec(family, kind, (view.screenshot,)))
        session = LiveSession(level, Workspace(recording, recording.start), moves)
        session._use(screen, view, problem)
        on_failure.pop_all()
    return session


def live_spec(family: LiveFamily, kind: ObservationKind, pictures: tuple[Picture, ...] = ()) -> SessionSpec:
    guide = ['- "heading": str, what you are told above the screen', *([family.board_guide] * (kind != "picture"))]
    guide += [f'- "picture": {{"width": int, "height": int, "rgb": bytes}}, {PIXELS}'] * (kind != "text")
    return SessionSpec(
        title=family.title,
        rules=family.rules,
        helper_guide="\n".join(guide),
        observation=kind,
        offers_text=not family.needs_vision,
        by_cursor=False,
        scene_pictures=pictures,
        strategies=family.strategies,
        checked=family.checker is not None,
    )


async def _rebuild(world: LiveWorld, moves: Sequence[Move], seen: Scene | None) -> tuple[Screen, View, str | None]:
    """A new screen after these moves, with its view and how that differs from what was seen."""
    screen, problem = await world.open(), None
    try:
        for number, move in enumerate(moves, 1):
            try:
                await screen.act(move)
            except IllegalMove as refusal:
                problem = f"move {number} of {len(moves)} could not be repeated ({refusal}), nor were those after it"
                break
        view = await screen.look()
    except BaseException:
        await asyncio.shield(screen.close())
        raise
    return screen, view, problem or (difference(seen, view) if seen else None)


class LiveSession(Session):
    def __init__(self, level: LiveLevel, workspace: Workspace, inherited: Sequence[Move]) -> None:
        """The `inherited` moves lead from the level's start to the workspace's first board."""
        self.spec = level.spec
        self._level = level
        self._family = level.recording.family
        self._workspace = workspace
        self._inherited = tuple(inherited)
        self._screen: Screen | None = None
        self._view: View | None = None
        """None unless the screen is on this session's board."""
        self._is_shown = False
        self._differences: list[str] = []

    @property
    def revision(self) -> int:
        return self._workspace.revision

    @property
    def moves(self) -> Sequence[Move]:
        return self._workspace.moves

    @property
    def solved(self) -> bool:
        return self._workspace.solved

    @property
    def lost(self) -> str | None:
        return self._level.recording.lost(cast(int, self._workspace.state))

    @property
    def scene(self) -> Scene:
        return self._workspace.world.scene(self._workspace.state)

    @property
    def scene_hash(self) -> str:
        return scene_hash(self.scene)

    def parse(self, text: str) -> Sequence[Move]:
        return self._workspace.parse(text)

    def format_moves(self, moves: Sequence[Move]) -> str:
        return self._family.format_moves(moves)

    async def step(self, move: Move) -> Step:
        by_picture = self.spec.observation == "picture" and self.spec.checked
        async with self._running() as (screen, before):
            if before.verdict or self.lost:
                raise IllegalMove(ENDED)
            self._view = None  # If this is cancelled, nobody knows how far the action got.
            try:
                acted = await screen.act(move, by_picture=by_picture)
            except IllegalMove:
                self._view, screen.begun = before, None
                raise
            view = await screen.look()
        self._view, self._is_shown, screen.begun = view, False, None
        self._level.recording.step(self._workspace, move, scene_of(self._family.name, view, self.scene, acted))
        # An action names its target, which a test of vision must not.
        narration = "" if by_picture else acted.narration
        narration += f"\n{acted.detail}" if acted.detail else ""
        return Step(move, f"{narration} {view.verdict.text if view.verdict else ''}".strip(), None, (view.screenshot,))

    async def rewind(self, revision: int) -> None:
        self._workspace.rewind(revision)
        self._view = None

    async def observe(self, since: int | None = None) -> Observation:
        view, kind = await self._look(), self.spec.observation
        self._is_shown = True
        parts = [view.heading, "" if kind == "picture" else view.text, view.verdict.text if view.verdict else ""]
        return Observation("\n\n".join(filter(None, parts)), () if kind == "text" else (view.screenshot,))

    async def helper_input(self) -> HelperInput:
        view, kind = await self._look(), self.spec.observation
        board = {"heading": view.heading, **({} if kind == "picture" else view.data)}
        return board if kind == "text" else board | {"picture": await asyncio.to_thread(_pixels, view.screenshot)}

    async def snapshot(self) -> "LiveSession":
        return LiveSession(self._level, self._workspace.fork(), (*self._inherited, *self.moves))

    async def release(self) -> None:
        screen, self._screen, self._view = self._screen, None, None
        if screen:
            await asyncio.shield(screen.close())

    async def close(self) -> None:
        await self.release()

    @property
    def memory_bytes(self) -> int:
        return self._workspace.memory_bytes + SCENE_BYTES * self.revision

    @property
    def unfinished_move(self) -> str | None:
        return self._screen.begun if self._screen else None

    def take_differences(self) -> Sequence[str]:
        differences, self._differences = self._differences, []
        return differences

    def solutions(self) -> Sequence[Sequence[Move]]:
        return self._workspace.solutions

    async def moves_shared_with(self, other: "LiveSession") -> int:
        own, others = (*self._inherited, *self.moves), (*other._inherited, *other.moves)
        return max(0, len(others) - len(self._inherited)) if own[: len(others)] == others else 0

    def can_be_played_on(self, other: "LiveSession") -> bool:
        return self._inherited == (*other._inherited, *other.moves)

    async def _look(self) -> View:
        async with self._running() as (screen, view):
            if self._is_shown and self._family.runs_by_itself:
                self._view = view = await screen.look()
        return view

    @asynccontextmanager
    async def _running(self) -> AsyncIterator[tuple[Screen, View]]:
        """The screen, on this session's board. The block may wait for it."""
        async with outside_slices():
            if self._view is None:
                if not self._family.has_snapshots:
                    raise SessionFailed("An action was cut short, and this world cannot be rebuilt.")
                # The old screen goes last, so that the two can share a process.
                stale, moves = self._screen, (*self._inherited, *self.moves)
                self._use(*await _rebuild(self._level.world, moves, self.scene))
                if stale:
                    await asyncio.shield(stale.close())
            assert self._screen
            assert self._view
            yield self._screen, self._view

    def _use(self, screen: Screen, view: View, problem: str | None) -> None:
        self._screen, self._view, self._is_shown = screen, view, False
        if problem:
            rebuilt = "This copy was rebuilt from the seed and the moves so far, and differs from the original"
            self._differences.append(f"{rebuilt}: {problem}. What works on one may not work on the other.")


def _pixels(picture: Picture) -> HelperInput:
    from PIL import Image

    from puzzles.grid.canvas import raw_pixels

    return raw_pixels(Image.open(BytesIO(picture.data)).convert("RGB"))
