"""A reply while it arrives, and how much of it may be shown."""

import time
from collections.abc import Callable
from contextlib import suppress

from pydantic_core import from_json

from arcade.journal.progress import Phase
from arcade.providers.parsing import dig, string
from arcade.providers.redaction import storable, without_key, without_reasoning


class PartialReply:
    """A stream's reader adds to it. Reasoning is only counted, so it cannot be shown."""

    def __init__(self, on_change: Callable[[], None] = lambda: None) -> None:
        self.phase: Phase = "waiting"
        self.characters = 0
        """Of reasoning, text and arguments."""
        self.first_output_at: float | None = None
        """When the model was first seen to work, by `time.monotonic`, even if nothing of that work was sent."""
        self.has_separate_reasoning = False
        """Whether reasoning comes in a field of its own. Until that is known, the text may be reasoning."""
        self.key = ""
        """The API key, to redact from what is shown."""
        self._on_change = on_change
        self._text: list[str] = []
        self._tool: str | None = None
        self._arguments: list[str] = []

    def begin(self) -> None:
        """The server has answered."""
        self.phase = "thinking"
        self._on_change()

    def add_reasoning(self, text: str = "") -> None:
        self.has_separate_reasoning |= not text.isspace()
        self._add("thinking", text)

    def add_text(self, text: str) -> None:
        self._text.append(text)
        self._add("writing", text)

    def add_call(self, name: str) -> None:
        self._tool, self._arguments = name, []
        self._add("calling", "")

    def add_arguments(self, text: str) -> None:
        self._arguments.append(text)
        self._add("calling", text)

    @property
    def has_output(self) -> bool:
        return self.first_output_at is not None

    @property
    def text(self) -> str:
        return self._public(without_reasoning("".join(self._text))) if self.has_separate_reasoning else ""

    @property
    def tool(self) -> str | None:
        return self._tool and self._public(self._tool)[:64]

    @property
    def code(self) -> str:
        with suppress(ValueError):
            arguments = from_json(storable("".join(self._arguments)), allow_partial="trailing-strings")
            return self._public(string(dig(arguments, "code")))
        return ""

    def _add(self, phase: Phase, text: str) -> None:
        self.phase, self.first_output_at = phase, self.first_output_at or time.monotonic()
        self.characters += len(text)
        self._on_change()

    def _public(self, text: str) -> str:
        text = storable(without_key(text, self.key))
        # The rest of an echoed key may be in the next chunk.
        begun = (length for length in range(len(self.key), 7, -1) if text.endswith(self.key[:length]))
        return text[: len(text) - next(begun, 0)]
