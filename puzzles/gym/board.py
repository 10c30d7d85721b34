"""One episode's board."""

from collections.abc import Hashable
from typing import Any, Self

from puzzles.core.history import History
from puzzles.core.workspace import Workspace
from puzzles.core.world import Level, Move, ObservationKind
from puzzles.views import view_of_level


class _NoHistory(History):
    """An episode is never rewound or reviewed, and storing its moves would take a sixth of a step."""

    def add_move(self, move: Move, state: Hashable) -> None:
        self.latest = state


class Board:
    """A level under one secret seed, with its view and workspace. It can be copied and pickled, as a world cannot."""

    def __init__(self, level: Level, secret: str, kind: ObservationKind | None) -> None:
        self.level, self.secret = level, secret
        self.view = view_of_level(level, secret, kind, lessons=False)
        self.__setstate__((self.view.world.start, None))

    def __deepcopy__(self, _memo: dict[int, Any]) -> Self:
        """The copy shares the world, which no move changes."""
        other = object.__new__(type(self))
        vars(other).update(vars(self))
        other.__setstate__((self.workspace.state, self.workspace.last_tried))
        return other

    def __reduce__(self) -> tuple[Any, ...]:
        return Board, (self.level, self.secret, self.view.kind), (self.workspace.state, self.workspace.last_tried)

    def __setstate__(self, saved: tuple[Hashable, Move | None]) -> None:
        self.workspace = Workspace(self.view.world, saved[0])
        self.workspace.history = _NoHistory(self.view.world, saved[0])
        self.workspace.last_tried = saved[1]
