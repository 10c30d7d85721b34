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
from puzzles.generation import SeededRandom, seeded_preset

MAX_POSITIONS = 5_000
STARTS_MEASURED = 24
"""Of a room's positions, so many with the most turns are measured against the pushes of lone crates."""
FIRST_ROOMS = 6
MAX_IDLE_CHANGES = 20
"""Alterations that bring no gain, before a room is given up."""
MAX_MOVES = 220
TRIES = 20


@dataclass(frozen=True)
class Difficulty:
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


DIFFICULTIES = (
    Difficulty("easy", "Two crates, and one is in the way: 6 to 12 pushes.", 2, 6, range(16, 25), range(6, 13), 2, 3),
    Difficulty("medium", "Three crates that take turns: 13 to 22 pushes.", 3, 6, range(20, 29), range(13, 23), 4, 6),
    Difficulty("hard", "Four crates in a tangle: 23 to 45 pushes.", 4, 7, range(23, 32), range(23, 46), 8, 10),
)


def presets() -> Sequence[Preset]:
    return [seeded_preset("sokoban", one.name, one.blurb, TRIES, partial(_attempt, one)) for one in DIFFICULTIES]


class Candidate:
    """A room's best start, and how far that falls short of the difficulty."""

    def __init__(self, room: Room, difficulty: Difficulty) -> None:
        self.room, self._difficulty = room, difficulty
        self.starts = solvable_starts(room, MAX_POSITIONS)
        self.best: Start | None = None
        self.shortfall = difficulty.pushes.start + difficulty.detour + 2 * difficulty.turns
        # A level looks half done if more than a quarter of its crates begin on goals.
        fresh = [
            start
            for start in self.starts
            if start.pushes < difficulty.pushes.stop
            and 4 * (start.crates & room.goals).bit_count() <= difficulty.crates
        ]
        if fresh:
            self._lone_pushes = LonePushes(room)
            fresh.sort(key=lambda start: -2 * start.turns - start.pushes)
            self.best = min(fresh[:STARTS_MEASURED], key=self._shortfall_of)
            self.shortfall = self._shortfall_of(self.best)

    def _shortfall_of(self, start: Start) -> int:
        difficulty, detour = self._difficulty, start.pushes - self._lone_pushes(start)
        gaps = (
            difficulty.pushes.start - start.pushes,
            difficulty.detour - detour,
            2 * (difficulty.turns - start.turns),
        )
        return sum(max(gap, 0) for gap in gaps)


def _attempt(difficulty: Difficulty, seed: int, level_id: str, rng: SeededRandom) -> Level | None:
    candidate = _hill_climb(difficulty, rng)
    if candidate.shortfall or (start := candidate.best) is None:
        return None
    player = rng.pick(list(each(start.area)))
    moves = fewest_moves(candidate.room, start.crates, player, {other.crates for other in candidate.starts})
    if moves > MAX_MOVES:
        return None
    title = f"{difficulty.name.title()} Sokoban #{seed}"
    blurb = f"{difficulty.crates} crates that get in each other's way. It can be done in {start.pushes} pushes."
    rows = draw(candidate.room, start.crates, player)
    return Level(level_id, "sokoban", title, blurb, {"rows": rows}, par={"pushes": start.pushes, "moves": moves})


def _hill_climb(difficulty: Difficulty, rng: SeededRandom) -> Candidate:
    """Take the best of a few rooms, and keep each alteration that does no harm."""
    rooms = [build_room(rng, difficulty.side, difficulty.area, difficulty.crates) for _ in range(FIRST_ROOMS)]
    best = min((Candidate(room, difficulty) for room in rooms), key=lambda candidate: candidate.shortfall)
    idle = 0
    while best.shortfall and idle < MAX_IDLE_CHANGES:
        if (room := altered(best.room, rng, difficulty.side, difficulty.area)) != best.room:
            candidate = Candidate(room, difficulty)
            idle = 0 if candidate.shortfall < best.shortfall else idle + 1
            best = min(candidate, best, key=lambda candidate: candidate.shortfall)
    return best
