"""A run in a terminal: the journal scrolls by above a live board."""

import threading
from collections.abc import Iterable

from rich.console import Group, RenderableType
from rich.live import Live
from rich.table import Table
from rich.text import Text

from arcade.agents.endings import count
from arcade.cli.easel import Easel
from arcade.cli.narration import branch_name, describe_moves, describe_usage, narrate
from arcade.cli.terminal import dollars, out, plain
from arcade.journal import events as ev
from arcade.journal.tally import Tally
from puzzles.workspace import Workspace

FRAME_SECONDS = 0.08
ANIMATION_SECONDS = 4.0
"""The most that one batch of moves takes to show."""
METER_ROWS = 6


def watch(board: Workspace, hurry: threading.Event, events: Iterable[ev.Event]) -> None:
    """Show each event as it comes. Once `hurry` is set, moves are no longer animated."""
    screen = Screen(board)
    with Live(console=out, auto_refresh=False, transient=True) as live:
        for event in events:
            if screen.batch and not (isinstance(event, ev.Moved) and event.branch == screen.batch[0].branch):
                screen.play_batch(live, hurry)
            screen.take(event)
            if out.is_terminal and not isinstance(event, ev.Moved):
                live.update(screen.render(), refresh=True)
    out.print(screen.render())
    out.print(f"Run {screen.started.run}. To grade it: arcade review {screen.started.run}", soft_wrap=True)


class Screen:
    started: ev.RunStarted

    def __init__(self, board: Workspace) -> None:
        self.batch: list[ev.Moved] = []
        """Moves not shown yet. An event of another kind always follows them at once."""
        self._board = board
        self._easel = Easel(board.world, colour=out.color_system is not None, crop=out.is_terminal)
        self._drawing = self._draw()
        self._run = Tally()
        self._branches: dict[str, Tally] = {ev.LEAD: Tally()}

    def take(self, event: ev.Event) -> None:
        self._run.add(event)
        self._branches.setdefault(event.branch, Tally()).add(event)
        if isinstance(event, ev.RunStarted):
            self.started = event
        if isinstance(event, ev.Moved):
            self.batch.append(event)
        elif words := narrate(event):
            _write(event.branch, words)

    def play_batch(self, live: Live, hurry: threading.Event) -> None:
        first, moves = self.batch[0], [event.move for event in self.batch]
        self.batch = []
        _write(first.branch, describe_moves(self._board.world.spell(moves), len(moves), first.adopted))
        if first.branch != ev.LEAD:
            return
        stride = 1 + int(len(moves) * FRAME_SECONDS / ANIMATION_SECONDS)
        for number, move in enumerate(moves):
            self._board.play(move)
            if number % stride == 0 and out.is_terminal and not hurry.is_set():
                self._drawing = self._draw()
                live.update(self.render(), refresh=True)
                hurry.wait(FRAME_SECONDS)
        self._drawing = self._draw()

    def render(self) -> RenderableType:
        return Group(Text(), *self._meter(), Text(), self._drawing)

    def _draw(self) -> Text:
        return self._easel.draw(self._board.state, rows=out.height - METER_ROWS, columns=out.width)

    def _meter(self) -> list[Text]:
        tally, limits = self._run, self.started.limits
        moves = count(self._board.revision, "move")
        if self.started.agent == ev.PLANNER:
            return [plain(f"{moves}. No model, so no cost.", "bold")]
        cost = "unknown" if tally.cost_usd is None else f"{dollars(tally.cost_usd)} of ${limits.max_cost:g}"
        lines = [plain(f"{moves}. Cost {cost}. Tokens {tally.usage.total:,} of {limits.max_tokens:,}.", "bold")]
        if tally.open:
            kind = "Estimated, for calls that never settled" if tally.outcome else "Reserved for calls in flight"
            lines.append(plain(f"{kind}: {tally.reserved_tokens:,} tokens, cost {dollars(tally.reserved_usd)}."))
        for branch, spent in self._branches.items() if tally.outcome else ():
            share = dollars(None if tally.cost_usd is None else spent.cost_usd)
            lines.append(branch_name(branch) + plain(f"{share} ({describe_usage(spent.usage)})", "dim"))
        return lines


def _write(branch: str, words: Text) -> None:
    row = Table.grid()
    row.add_column(no_wrap=True)
    row.add_column(overflow="fold")
    row.add_row(branch_name(branch), words)
    out.print(row)
