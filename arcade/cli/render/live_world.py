"""A live world in a terminal. It has no board to draw, so its goal, actions and verdicts are written out."""

from collections.abc import Iterator

from rich.text import Text

from arcade.cli.render.console import plain
from arcade.cli.render.events import shortened
from arcade.journal import events as ev
from arcade.journal.patches import patched
from arcade.journal.values import LEAD
from arcade.live.scenes import verdict_of
from puzzles.core.world import Scene

GOAL_CHARACTERS = 1_000


class LiveNarrator:
    def __init__(self) -> None:
        self._scenes: dict[str, list[Scene]] = {}
        """By branch and revision."""

    def describe(self, event: ev.Event) -> Iterator[Text]:
        """It must be given every event."""
        match event:
            case ev.RunStarted():
                self._scenes[LEAD] = [event.scene]
                if goal := event.scene["about"].get("goal"):
                    yield plain(f"Goal: {shortened(goal, GOAL_CHARACTERS)}", "bold")
            case ev.BranchStarted():
                self._scenes[event.branch] = [self._scenes[event.parent][-1]]
            case ev.Rewound():
                self._scenes[event.branch].append(self._scenes[event.branch][event.to])
            case ev.Moved():
                self._scenes[event.branch].append(scene := patched(self._scenes[event.branch][-1], event.patch))
                source = f" from {event.adopted}" if event.adopted else ""
                yield plain(f"plays {shortened(event.move)}{source}. ") + plain(
                    shortened(scene["action"]["text"]), "dim"
                )
                # The lead's wrong verdict ends the run, in the same words.
                if (verdict := verdict_of(scene)) and (verdict.solved or event.branch != LEAD):
                    yield plain(shortened(verdict.text), "green" if verdict.solved else "red")
