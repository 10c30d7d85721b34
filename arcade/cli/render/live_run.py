"""A run in a terminal: the journal scrolls by above the calls in flight and a live board."""

import threading
from collections.abc import Iterable

from rich.console import Group
from rich.live import Live
from rich.table import Table
from rich.text import Text

from arcade.cli.render.activity import Activities
from arcade.cli.render.board import SMALLEST_ROWS, BoardViewport
from arcade.cli.render.console import out, plain
from arcade.cli.render.events import branch_name, describe_event, describe_misses, describe_moves, describe_usage
from arcade.cli.render.live_world import LiveNarrator
from arcade.journal import events as ev
from arcade.journal.totals import RunTotals
from arcade.journal.values import LEAD, calls_model
from arcade.live.scenes import is_wrong_answer
from arcade.money import cost, dollars
from arcade.runs.run import SeededLevel
from arcade.text import format_duration, pluralize
from puzzles.core.workspace import Workspace
from puzzles.cursor.world import base_world
from puzzles.registry import family_named
from puzzles.views import workspace_after

FRAME_SECONDS = 0.08
ANIMATION_SECONDS = 4.0
"""The most that one batch of moves takes to show."""
METER_ROWS = 6


def watch(
    start: SeededLevel, activities: Activities, skip_animation: threading.Event, batches: Iterable[list[ev.Event]]
) -> None:
    """Show events as they come, replaying the lead's moves on a board of its own. An empty batch is a clock tick."""
    family = family_named(start.level.family)
    world = None if family.live else base_world(family.build(start.level, start.seed))
    screen = Screen(None if world is None else workspace_after(world, start.inherited_moves), activities)
    with Live(console=out, auto_refresh=False, transient=True, vertical_overflow="crop") as live:
        for events in batches:
            for event in events:
                if screen.batch and not (isinstance(event, ev.Moved) and event.branch == screen.batch[0].branch):
                    screen.play_batch(live, skip_animation)
                screen.take(event)
            if _redraws():
                screen.refresh(live)
            else:
                activities.report_long_waits()
    out.print(Group(*screen.parts()))
    out.print(f"Run {screen.started.run}. To grade it: arcade review {screen.started.run}", soft_wrap=True)


class Screen:
    started: ev.RunStarted

    def __init__(self, board: Workspace | None, activities: Activities) -> None:
        """A live world has no `board`."""
        self.batch: list[ev.Moved] = []
        """Moves not shown yet. An event of another kind always follows them at once."""
        self._board = board
        self._activities = activities
        self._viewport = board and BoardViewport(board.world, colour=out.color_system is not None, crop=out.is_terminal)
        self._narrator = None if board else LiveNarrator()
        self._is_lost = False
        self._drawing = Text()
        self._drawn_for: tuple[int, int, int] | None = None
        """The revision, rows and columns of `_drawing`. A picture is slow to draw."""
        self._shown: list[Text] = []
        self._run = RunTotals()
        self._branches: dict[str, RunTotals] = {}
        self._bad_calls = 0

    def take(self, event: ev.Event) -> None:
        self._run.add(event)
        self._branches.setdefault(event.branch, RunTotals()).add(event)
        self._activities.take(event)
        self._bad_calls += isinstance(event, ev.Notice) and event.kind == "correction"
        if isinstance(event, ev.RunStarted):
            self.started = event
        self._is_lost |= is_wrong_answer(event)
        if isinstance(event, ev.Moved) and self._board:
            self.batch.append(event)
        elif words := describe_event(event, is_lost=self._is_lost):
            if isinstance(event, ev.Notice) and event.kind == "retry":
                words += plain(f" Waited so far: {format_duration(self._activities.waited(event.branch))}.", "yellow")
            _write(event.branch, words)
        for words in self._narrator.describe(event) if self._narrator else ():
            _write(event.branch, words)

    def play_batch(self, live: Live, skip_animation: threading.Event) -> None:
        assert self._board
        first, moves = self.batch[0], [event.move for event in self.batch]
        self.batch = []
        _write(first.branch, describe_moves(self._board.world.format_moves(moves), len(moves), first.adopted))
        if first.branch != LEAD:
            return
        stride = 1 + int(len(moves) * FRAME_SECONDS / ANIMATION_SECONDS)
        for number, move in enumerate(moves):
            self._board.play(move)
            if number % stride == 0 and _redraws() and not skip_animation.is_set():
                self.refresh(live)
                skip_animation.wait(FRAME_SECONDS)

    def refresh(self, live: Live) -> None:
        if self._branches and (parts := self.parts()) != self._shown:
            self._shown = parts
            live.update(Group(*parts), refresh=True)

    def parts(self) -> list[Text]:
        """The board gives up the rows that the branches need, and they get any that it does not use."""
        rows = out.height - METER_ROWS
        drawing = self._draw(max(SMALLEST_ROWS, rows - self._activities.rows_needed))
        doing = self._activities.lines(rows - drawing.plain.count("\n") - 1, out.width)
        return [Text(), *doing, *self._meter(), *([Text(), drawing] if self._board else [])]

    def _draw(self, rows: int) -> Text:
        if self._board and self._viewport and self._drawn_for != (wanted := (self._board.revision, rows, out.width)):
            self._drawn_for = wanted
            self._drawing = self._viewport.draw(self._board.state, rows=rows, columns=out.width)
        return self._drawing

    def _meter(self) -> list[Text]:
        totals, moves = self._run, pluralize(self._board.revision if self._board else self._run.moves, "move")
        if totals.moves_in_all_branches > totals.moves:
            moves += f" ({totals.moves_in_all_branches:,} in all branches)"
        if not calls_model(self.started.agent):
            return [plain(f"{moves}. No model, so no cost.", "bold")]
        free = totals.is_free
        spent = cost(totals.cost_usd, at_most=totals.cost_at_most, free=free)
        cap = "" if spent == "free" else f" of ${self.started.limits.max_cost:g}"
        misses = describe_misses(totals.cut_offs, self._bad_calls)
        sums = [moves, f"Cost: {spent}{cap}", pluralize(totals.usage.total, "token"), misses]
        lines = [plain(" ".join(f"{part}." for part in sums if part), "bold")]
        if totals.open and not free:
            kind = "Estimated, for calls that never settled" if totals.outcome else "Reserved for calls in flight"
            lines.append(plain(f"{kind}: {dollars(totals.reserved_usd)}, {totals.reserved_tokens:,} tokens.", "dim"))
        for branch, own in self._branches.items() if totals.outcome else ():
            share = cost(own.cost_usd, at_most=own.cost_at_most, free=free)
            lines.append(branch_name(branch) + plain(f"{share} ({describe_usage(own.usage)})", "dim"))
        return lines


def _redraws() -> bool:
    return out.is_terminal and not out.is_dumb_terminal


def _write(branch: str, words: Text) -> None:
    row = Table.grid()
    row.add_column(no_wrap=True)
    row.add_column(overflow="fold")
    row.add_row(branch_name(branch), words)
    out.print(row)
