"""Fresh Sokoban: measure every solvable position of a room, and alter the room until one is tangled enough.

Any change to the choices made in this package changes what the ids mean.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import partial

from puzzles.core.family import Preset
from puzzles.core.world import Level
from puzzles.families.sokoban.generator.measuring import LonePushes, Start, fewest_moves, solvable_starts
from puzzles.families.sokoban.generator.rooms import Room, altered, build_room, draw
from puzzles.families.sokoban.planner_board import each
from puzzles.generation import SeededRandom, first_success

MAX_POSITIONS = 5_000
CANDIDATES = 24
"""Of a room's positions, so many with the most turns are measured against the pushes of lone crates."""
FIRST_ROOMS = 6
PATIENCE = 20
"""Alterations that bring no gain, before a room is given up."""
MAX_MOVES = 220
TRIES = 20


@dataclass(frozen=True)
class Grade:
    name: str
    blurb: str
    crates: int
    side: int
    area: range
    pushes: range
    detour: int
    """At least so many of the pushes are needed only because other crates are in the way."""
    turns: int
    """Every solution with the fewest pushes takes up a crate at least so many times."""


GRADES = (
    Grade("easy", "Two crates, and one is in the way: 6 to 12 pushes.", 2, 6, range(16, 25), range(6, 13), 2, 3),
    Grade("medium", "Three crates that take turns: 13 to 22 pushes.", 3, 6, range(20, 29), range(13, 23), 4, 6),
    Grade("hard", "Four crates in a tangle: 23 to 45 pushes.", 4, 7, range(23, 32), range(23, 46), 8, 10),
)


def presets() -> Sequence[Preset]:
    return [Preset(grade.name, grade.blurb, partial(_make, grade)) for grade in GRADES]


class Trial:
    """A room's best start, and how far that falls short of the grade."""

    def __init__(self, room: Room, grade: Grade) -> None:
        self.room, self._grade = room, grade
        self.starts = solvable_starts(room, MAX_POSITIONS)
        self.best: Start | None = None
        self.shortfall = grade.pushes.start + grade.detour + 2 * grade.turns
        # A level looks half done if more than a quarter of its crates begin on goals.
        fresh = [
            start
            for start in self.starts
            if start.pushes < grade.pushes.stop and 4 * (start.crates & room.goals).bit_count() <= grade.crates
        ]
        if fresh:
            self._lone_pushes = LonePushes(room)
            fresh.sort(key=lambda start: -2 * start.turns - start.pushes)
            self.best = min(fresh[:CANDIDATES], key=self._shortfall_of)
            self.shortfall = self._shortfall_of(self.best)

    def _shortfall_of(self, start: Start) -> int:
        grade, detour = self._grade, start.pushes - self._lone_pushes(start)
        gaps = (grade.pushes.start - start.pushes, grade.detour - detour, 2 * (grade.turns - start.turns))
        return sum(max(gap, 0) for gap in gaps)


def _make(grade: Grade, seed: int) -> Level:
    return first_success(f"sokoban/{grade.name}@{seed}", TRIES, partial(_attempt, grade, seed))


def _attempt(grade: Grade, seed: int, level_id: str, rng: SeededRandom) -> Level | None:
    trial = _climb(grade, rng)
    if trial.shortfall or (start := trial.best) is None:
        return None
    player = rng.pick(list(each(start.area)))
    moves = fewest_moves(trial.room, start.crates, player, {other.crates for other in trial.starts})
    if moves > MAX_MOVES:
        return None
    title = f"{grade.name.title()} Sokoban #{seed}"
    blurb = f"{grade.crates} crates that get in each other's way. It can be done in {start.pushes} pushes."
    rows = draw(trial.room, start.crates, player)
    return Level(level_id, "sokoban", title, blurb, {"rows": rows}, par={"pushes": start.pushes, "moves": moves})


def _climb(grade: Grade, rng: SeededRandom) -> Trial:
    """Take the best of a few rooms, and keep each alteration that does no harm."""
    rooms = [build_room(rng, grade.side, grade.area, grade.crates) for _ in range(FIRST_ROOMS)]
    best = min((Trial(room, grade) for room in rooms), key=lambda trial: trial.shortfall)
    idle = 0
    while best.shortfall and idle < PATIENCE:
        if (room := altered(best.room, rng, grade.side, grade.area)) != best.room:
            trial = Trial(room, grade)
            idle = 0 if trial.shortfall < best.shortfall else idle + 1
            best = min(trial, best, key=lambda trial: trial.shortfall)
    return best
