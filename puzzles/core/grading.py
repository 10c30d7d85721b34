"""What a family adds to the grading of its moves."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from typing import Any, NamedTuple

from puzzles.core.solver import Metric


class Discoveries(NamedTuple):
    """The names of the hidden things of one kind that were found, and that were missed."""

    kind: str
    found: list[str]
    missed: list[str]


class GradingRules:
    """The default: every move costs one, and only a search can show that a board is lost."""

    metric: Metric = "moves"

    def __init__(self, world: Any) -> None:
        self.world = world

    def cost(self, before: Any, after: Any) -> int:
        """The move's cost in the metric. A free move can be undone for free, so it changes no distance."""
        return 1

    def position(self, state: Any) -> Hashable:
        """Equal for states that look the same."""
        position: Hashable = state
        return position

    def deadlock(self, state: Any) -> str | None:
        """A proof in plain words that the board cannot be solved, when a short one exists."""
        return None

    def deadlock_kind(self, state: Any) -> str | None:
        """A few words for the kind of that proof, which are the same wherever on a board it occurs."""
        return None

    def needless(self, states: Sequence[Any], is_best: Callable[[Any, Any], bool]) -> list[bool]:
        """For each move between these states, whether it is a free step that gains nothing.

        `is_best` says whether the move from one state to another loses nothing in the metric. It may search.
        """
        return [False] * (len(states) - 1)

    def exploring(self, states: Sequence[Any], known: set[Hashable]) -> list[bool]:
        """For each move between these states, whether it serves to find out what the world hides.

        `known` is what the player had found out before these moves, and gains what they show.
        """
        return [False] * (len(states) - 1)

    def progress(self, state: Any) -> dict[str, int]:
        """Other measures of how far along the board is."""
        return {}

    def discoveries(self, states: Iterable[Any]) -> list[Discoveries]:
        """What was found in any of these states."""
        return []


def routes_to_discoveries(places: Sequence[Hashable], discovers: Sequence[bool]) -> list[bool]:
    """For each move between these places, whether it discovers something, or is on a route without loops to that."""
    marks = [False] * len(discovers)
    route = {places[0]: -1}
    """The places since the last discovery, without loops, each with the move that entered it."""
    for number, place in enumerate(places[1:]):
        if discovers[number]:
            for move in (*list(route.values())[1:], number):
                marks[move] = True
            route = {place: number}
        route.setdefault(place, number)
        while next(reversed(route)) != place:
            route.popitem()
    return marks
