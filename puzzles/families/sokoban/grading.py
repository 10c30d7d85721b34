"""Sokoban is graded in pushes. A step is graded by the push that it leads to, and the common deadlocks are named."""

from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import accumulate, pairwise

from puzzles.core.grading import GradingRules
from puzzles.core.world import IllegalMove
from puzzles.families.sokoban.world import Position, Sokoban
from puzzles.grid.cells import STEPS, Cell, name

AXES = ((0, 1), (1, 0))


class SokobanGrading(GradingRules):
    metric = "pushes"
    world: Sokoban

    def cost(self, before: Position, after: Position) -> int:
        return int(before.crates != after.crates)

    def position(self, state: Position) -> Hashable:
        return state.player, frozenset(state.crates)

    def progress(self, state: Position) -> dict[str, int]:
        return {"crates_on_goals": len(self.world.goals.intersection(state.crates))}

    def deadlock(self, state: Position) -> str | None:
        return self._deadlock(state)[1]

    def deadlock_kind(self, state: Position) -> str | None:
        return self._deadlock(state)[0]

    def _deadlock(self, state: Position) -> tuple[str, str] | tuple[None, None]:
        off_goal = sorted(set(state.crates) - self.world.goals)
        for crate in off_goal:
            if all(self._walled(crate, axis) for axis in AXES):
                return "crate in a corner", f"the crate at {name(crate)} is in a corner"
        frozen = self._frozen(set(state.crates))
        for crate in off_goal:
            if crate in frozen:
                other = min(cell for axis in AXES for cell in _sides(crate, axis) if cell in frozen)
                return "frozen crates", f"the crate at {name(crate)} is frozen against the crate at {name(other)}"
        for crate in off_goal:
            if any(self._on_bare_wall(crate, axis) for axis in AXES):
                return "crate on a wall", f"the crate at {name(crate)} is on a wall with no goal along it"
            if crate not in self._live:
                return "crate out of reach of goals", f"the crate at {name(crate)} can no longer be pushed to any goal"
        return None, None

    def needless(self, states: Sequence[Position], is_best: Callable[[Position, Position], bool]) -> list[bool]:
        """A step gains when it comes nearer to the next push than its walk has been, and the walk ends no farther."""
        steps, start = list[bool](), 0
        for end, state in enumerate(states):
            last = end == len(states) - 1
            if last or states[end + 1].crates != state.crates:
                walk = [one.player for one in states[start : end + 1]]
                target = self._walk_target(walk[0], state, is_best) if last and len(walk) > 1 else state.player
                distances = self._walking_distances(target, state, set(walk))
                away = [distances[cell] for cell in walk]
                steps += [not away[-1] <= now < nearest for nearest, now in pairwise(accumulate(away, min))] + [False]
                start = end + 1
        return steps[:-1]

    def _walk_target(self, origin: Cell, end: Position, is_best: Callable[[Position, Position], bool]) -> Cell:
        """For a walk that ends in no push: the cell of the best push that it gained most on, or else its origin."""
        then, now = (self._walking_distances(cell, end, set(self.world.floor)) for cell in (origin, end.player))
        pushes = [(then[cell] - now[cell], cell, after) for cell in now for after in self._pushes_from(cell, end)]
        pushes.sort(key=lambda push: -push[0])
        return next((cell for gain, cell, after in pushes if gain > 0 and is_best(end, after)), origin)

    def _pushes_from(self, cell: Cell, state: Position) -> Iterator[Position]:
        for step, (dr, dc) in STEPS.items():
            if (cell[0] + dr, cell[1] + dc) in state.crates:
                with suppress(IllegalMove):
                    yield self.world.apply(state._replace(player=cell), step)

    def _walled(self, cell: Cell, axis: Cell) -> bool:
        return not self.world.floor.issuperset(_sides(cell, axis))

    def _frozen(self, crates: set[Cell]) -> set[Cell]:
        """The largest set whose every crate is held both ways by a wall or by another: none can be first to move."""
        while loose := {
            crate
            for crate in crates
            if any(not self._walled(crate, axis) and crates.isdisjoint(_sides(crate, axis)) for axis in AXES)
        }:
            crates = crates - loose
        return crates

    def _on_bare_wall(self, crate: Cell, across: Cell) -> bool:
        """Whether it can only slide along one line, and that line has no goal."""
        line = [crate]
        for sign in (1, -1):
            r, c = crate
            while (cell := (r := r + sign * across[1], c := c + sign * across[0])) in self.world.floor:
                line.append(cell)
        return all(self._walled(cell, across) for cell in line) and self.world.goals.isdisjoint(line)

    @cached_property
    def _live(self) -> set[Cell]:
        """Where a lone crate could still reach a goal, found by pulling it from each."""
        live, queue = set(self.world.goals), list(self.world.goals)
        for r, c in queue:
            for dr, dc in STEPS.values():
                cell = (r + dr, c + dc)
                if cell not in live and self.world.floor.issuperset((cell, (r + 2 * dr, c + 2 * dc))):
                    live.add(cell)
                    queue.append(cell)
        return live

    def _walking_distances(self, origin: Cell, state: Position, wanted: set[Cell]) -> dict[Cell, int]:
        away, queue, crates = {origin: 0}, [origin], set(state.crates)
        for r, c in queue:
            wanted.discard((r, c))
            if not wanted:
                break
            for dr, dc in STEPS.values():
                if (cell := (r + dr, c + dc)) in self.world.floor and cell not in crates and cell not in away:
                    away[cell] = away[r, c] + 1
                    queue.append(cell)
        return away


def _sides(cell: Cell, axis: Cell) -> tuple[Cell, Cell]:
    return (cell[0] - axis[0], cell[1] - axis[1]), (cell[0] + axis[0], cell[1] + axis[1])
