"""The failures that reach a person. Each message is a sentence that they can act on."""


class BadInput(ValueError):
    """The request cannot be carried out as it was given."""


class NotFound(BadInput):
    """There is no such run or picture."""


class Conflict(BadInput):
    """The run is not in a state that allows this."""


class BadTrace(BadInput):
    """A trace that cannot be read or fails verification. `seq` is the first event that fails."""

    def __init__(self, why: str, seq: int | None = None) -> None:
        super().__init__(why, seq)
        self.seq = seq

    def __str__(self) -> str:
        return f"Event {self.seq}: {self.args[0]}" if self.seq else str(self.args[0])


class NotOwner(Exception):
    """The owner token is missing or wrong."""


class OverLimit(Exception):
    """A public service's quota is used up. `wait` is the seconds until a retry may work, or None if none will."""

    def __init__(self, why: str, wait: int | None) -> None:
        super().__init__(why)
        self.wait = wait


class SessionFailed(Exception):
    """The program behind a live world crashed, hung or would not start. That is the service's fault."""


class StorageError(Exception):
    """The database cannot be opened, read or written."""
