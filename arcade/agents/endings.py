"""How a branch ends."""

from arcade.journal.events import Outcome


class Ending(Exception):
    """Raised to end a branch. The lead's ending is the run's."""

    def __init__(self, outcome: Outcome, reason: str) -> None:
        super().__init__(reason)
        self.outcome = outcome
        self.reason = reason


class OutOfTurns(Ending):
    def __init__(self, turns: int) -> None:
        super().__init__("out_of_budget", f"The cap of {count(turns, 'turn')} was reached.")


def count(number: int, noun: str) -> str:
    return f"{number:,} {noun}{'' if number == 1 else 's'}"
