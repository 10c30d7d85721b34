"""The rules of Sokoban."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from puzzles.core.blobs import Picture
from puzzles.core.world import BadLevel, HelperInput, IllegalMove, Level, Move, Observation, Scene
from puzzles.grid import lurd
from puzzles.grid.cells import (
    AXES_NOTE,
    STEPS,
    WORDS,
    Cell,
    Diagram,
    find,
    find_one,
    marked,
    name,
    names,
    read_rows,
    region,
)

LEGEND = "Legend: # wall, - floor, . goal, $ crate, * crate on a goal, @ you, + you on a goal"
FLOOR = " ."
"""The symbols of `Sokoban.grid` that can be stood on."""
_WAYS = tuple((*STEPS[step], WORDS[step], f"{WORDS[step]} (a push)") for step in STEPS)


class Position(NamedTuple):
    """Each crate keeps its index as it moves, which gives it a stable id."""

    player: Cell
    crates: tuple[Cell, ...]


class Sokoban:
    """One level, described by its `rows` in XSB."""

    scene_pictures: tuple[Picture, ...] = ()

    def __init__(self, level: Level) -> None:
        rows = read_rows(level, "#@+$*. -_", padding=" ")
        self.start = Position(find_one(rows, "@+", "player"), tuple(find(rows, "$*")))
        self.goals = frozenset(find(rows, ".+*"))
        if not self.goals or len(self.goals) != len(self.start.crates):
            raise BadLevel(
                "The board needs as many crates as goals, and at least one: "
                f"it has {len(self.start.crates)} and {len(self.goals)}."
            )
        floor = _floor(rows, self.start.player).union(self.goals, self.start.crates)
        self.grid = [
            "".join(self._terrain((r, c), symbol, floor) for c, symbol in enumerate(row)) for r, row in enumerate(rows)
        ]
        self._diagram = Diagram([row.replace("_", "#").replace(" ", "-") for row in self.grid])
        self._goal_names = names(sorted(self.goals))
        self._last_described: tuple[tuple[Cell, ...], str, str] = (), "", ""
        """The crates of the last observation, with their texts. Most steps move no crate."""

    @cached_property
    def floor(self) -> set[Cell]:
        """For solvers. A run in play does without it, since it is most of a large world's memory."""
        return set(find(self.grid, FLOOR))

    def parse(self, moves: str) -> list[Move]:
        return lurd.parse(moves)

    def format_moves(self, moves: Sequence[Move]) -> str:
        return lurd.format_moves(moves)

    def apply(self, state: Position, move: Move) -> Position:
        if move not in STEPS:
            raise lurd.not_a_step(move)
        (player, crates), (dr, dc) = state, STEPS[move]
        # Walls enclose the player, so no step of its own or of a crate leaves the grid.
        r, c = target = player[0] + dr, player[1] + dc
        if self.grid[r][c] not in FLOOR:
            raise IllegalMove(f"you cannot go {WORDS[move]} from {name(player)}: there is a wall at {name(target)}")
        if target not in crates:
            return Position(target, crates)
        r, c = beyond = r + dr, c + dc
        if self.grid[r][c] not in FLOOR:
            raise IllegalMove(f"the crate at {name(target)} would hit a wall")
        if beyond in crates:
            raise IllegalMove(f"the crate at {name(target)} would hit the crate at {name(beyond)}")
        index = crates.index(target)
        return Position(target, (*crates[:index], beyond, *crates[index + 1 :]))

    def solved(self, state: Position) -> bool:
        return self.goals.issuperset(state.crates)

    def observe(self, state: Position) -> Observation:
        player, crates = state
        described = self._last_described
        if described[0] != crates:
            described = self._last_described = self._describe(crates)
        _, board, facts = described
        at, symbol = self._diagram.index(player), "+" if player in self.goals else "@"
        return Observation(
            f"{board[:at]}{symbol}{board[at + 1 :]}\n{LEGEND}\n{AXES_NOTE}\n"
            f"You: {name(player)}\n{facts}\n"
            f"Legal from here: {', '.join(self._legal(player, crates)) or 'nothing'}"
        )

    def helper_input(self, state: Position) -> HelperInput:
        grid = marked([row.replace("_", "#") for row in self.grid], self._marks(state))
        return {
            "family": "sokoban",
            "rows": len(grid),
            "cols": len(grid[0]),
            "grid": grid,
            "walls": [list(cell) for cell in find(self.grid, "#_")],
            "goals": [list(cell) for cell in sorted(self.goals)],
            "crates": [list(cell) for cell in sorted(state.crates)],
            "player": list(state.player),
        }

    def scene(self, state: Position) -> Scene:
        """`grid` has rows of `#` for wall, a space for floor, `.` for a goal and `_` for outside.

        `pieces` has the `[row, col]` of `player`, `crate-1` and so on.
        """
        crates = {f"crate-{number}": list(cell) for number, cell in enumerate(state.crates, 1)}
        return {
            "family": "sokoban",
            "rows": len(self.grid),
            "cols": len(self.grid[0]),
            "grid": list(self.grid),
            "pieces": {"player": list(state.player), **crates},
        }

    def render_text(self, state: Position) -> list[str]:
        return [" ".join(row).replace("_", " ") for row in marked(self.grid, self._marks(state))]

    def move_patch(self, before: Position, after: Position) -> Scene:
        pieces = {"player": list(after.player)}
        if after.crates is not before.crates and after.crates != before.crates:
            index = before.crates.index(after.player)
            pieces[f"crate-{index + 1}"] = list(after.crates[index])
        return {"pieces": pieces}

    def _describe(self, crates: tuple[Cell, ...]) -> tuple[tuple[Cell, ...], str, str]:
        """The board without the player, and the lines about crates and goals."""
        facts = (
            f"Crates: {names(sorted(crates))}\n"
            f"Goals: {self._goal_names}\n"
            f"Crates on goals: {len(self.goals.intersection(crates))} of {len(self.goals)}"
        )
        return crates, self._diagram.draw(self._crate_marks(crates)), facts

    def _legal(self, player: Cell, crates: tuple[Cell, ...]) -> list[str]:
        legal, grid, (row, col) = [], self.grid, player
        for dr, dc, walk, push in _WAYS:
            r, c = row + dr, col + dc
            if grid[r][c] in FLOOR:
                if (r, c) not in crates:
                    legal.append(walk)
                elif grid[r + dr][c + dc] in FLOOR and (r + dr, c + dc) not in crates:
                    legal.append(push)
        return legal

    def _terrain(self, cell: Cell, symbol: str, floor: set[Cell]) -> str:
        if cell in floor:
            return "." if cell in self.goals else " "
        return "#" if symbol == "#" else "_"

    def _crate_marks(self, crates: tuple[Cell, ...]) -> list[tuple[Cell, str]]:
        return [(cell, "*" if cell in self.goals else "$") for cell in crates]

    def _marks(self, state: Position) -> list[tuple[Cell, str]]:
        return [*self._crate_marks(state.crates), (state.player, "+" if state.player in self.goals else "@")]


def _floor(rows: Sequence[str], player: Cell) -> set[Cell]:
    """Where the player could walk if there were no crates."""
    unwalled = set(find(rows, "@+$*. -_"))
    floor = region(player, unwalled.__contains__)
    if gaps := [(r, c) for r, c in floor if r in (0, len(rows) - 1) or c in (0, len(rows[0]) - 1)]:
        raise BadLevel(f"The walls do not enclose the player: there is a gap at {name(min(gaps))}.")
    return floor
