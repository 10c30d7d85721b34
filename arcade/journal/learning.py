"""What a run leaves in its memory. It is made only of what the lead wrote or was told, and calls no model."""

from arcade.journal import events as ev
from arcade.journal.memory import MAX_ENTRY, MemoryEntry, one_line
from arcade.journal.values import LEAD, LevelRecord, Outcome
from arcade.text import pluralize
from puzzles.registry import is_upload

ENDINGS: dict[Outcome, str] = {
    "solved": "Solved",
    "claimed": "Said to be done, unchecked,",
    "gave_up": "Gave up",
    "out_of_budget": "Not solved: reached a limit",
    "stopped": "Stopped unsolved",
    "failed": "Failed",
    "interrupted": "Interrupted",
}


class Learning:
    """Follows the events of a run that keeps a memory."""

    def __init__(self, level: LevelRecord) -> None:
        self.lessons: list[MemoryEntry] = []
        self.level = _cut(f"{level.family}, {level.title}" if is_upload(level.id) else level.id, 200)
        self._checkpoint: ev.Checkpoint | None = None
        self._refusal: ev.Rejected | None = None
        self._refused = 0

    def add(self, event: ev.Event) -> None:
        if event.branch != LEAD:
            return
        match event:
            case ev.Remembered():
                self.lessons.append(MemoryEntry(kind="lesson", text=event.lesson, level=self.level))
            case ev.Checkpoint():
                self._checkpoint = event
            case ev.Rejected():
                self._refusal, self._refused = event, self._refused + 1

    def kept(self, outcome: Outcome, moves: int) -> tuple[MemoryEntry, ...]:
        """The reason for the ending is left out: a checker's verdict is never shown to its player."""
        refused = f", with {self._refused:,} refused" if self._refused else ""
        parts = [f"{ENDINGS[outcome]} after {pluralize(moves, 'move')}{refused}."]
        if last := self._checkpoint:
            said = {"Last noted": last.observation, "Plan": last.plan, "Hypothesis": last.hypothesis}
            parts += [f"{name}: {_cut(text, 140)}" for name, text in said.items() if text]
        if refusal := self._refusal:
            parts.append(f"Last refused: {_cut(refusal.move, 40)} ({_cut(refusal.reason, 100)})")
        return *self.lessons, MemoryEntry(kind="note", text=_cut(" ".join(parts), MAX_ENTRY), level=self.level)


def _cut(text: str, most: int) -> str:
    line = one_line(text)
    return line if len(line) <= most else f"{line[: most - 3]}..."
