"""What is arriving from a model right now. It is shown in passing, and never stored."""

from typing import Literal

from arcade.journal.events import Record

Phase = Literal["waiting", "thinking", "writing", "calling"]


class Progress(Record):
    """The whole state of one call in flight. The next event of its branch replaces it."""

    branch: str
    call: int
    phase: Phase
    """`waiting` until the provider's first byte, and `calling` while a tool call arrives."""
    seconds: float
    """Since the call was made."""
    characters: int
    """All that has arrived, private or not."""
    text: str
    """The end of the public text so far. Empty where reasoning may be mixed into it."""
    tool: str | None
    """The name of the latest tool call."""
    code: str
    """The end of that call's `code` so far, if it has any."""
