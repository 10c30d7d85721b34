"""The tasks on offer, as `tasks.toml` lists them."""

import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple


class Task(NamedTuple):
    name: str
    title: str
    blurb: str
    needs_picture: bool = False
    pass_mark: float = 1.0
    """The least reward that counts as solved."""
    is_timed: bool = False
    """Whether it is about timing. Then a click takes no time, and the player lets time pass with `wait`."""

    @property
    def note(self) -> str:
        """What a player must know that the page's own goal leaves out."""
        timing = f"{self.blurb} Time passes only when you wait, as in: wait 0.2."
        notes = {timing: self.is_timed, "Needs the picture.": self.needs_picture}
        notes[f"A score of {self.pass_mark:g} passes."] = self.pass_mark < 1
        return " ".join(note for note, applies in notes.items() if applies)


@cache
def tasks() -> Mapping[str, Task]:
    """Easiest first."""
    listed = tomllib.loads(Path(__file__).with_name("tasks.toml").read_text(encoding="utf-8"))
    return {name: Task(name, **fields) for name, fields in listed.items()}
