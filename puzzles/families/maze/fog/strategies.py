"""The planner's way through fog: head for the most promising opening, or send explorers to see where each leads."""

from collections.abc import Callable, Iterator, Sequence
from itertools import takewhile
from re import findall
from typing import Any

from puzzles.families.maze.fog.notes import with_notes, write_map
from puzzles.grid.cells import STEPS, Cell, name
from puzzles.planner.plan import LOOK_AGAIN, Plan
from puzzles.planner.scouting import ASK, FOUND, MAX_TEXT, ROUTE
from puzzles.planner.search import actions_to, best_first

WINDING = 2
"""A step in the fog counts as this many, since the way there will not be straight."""
PARTY = 3
"""Explorers that are sent together. Later ones then know what these found."""


class Flood:
    """The shortest routes from one cell, over the cells that `is_open` allows."""

    def __init__(self, start: Cell, is_open: Callable[[Cell], bool]) -> None:
        def steps(cell: Cell) -> Iterator[tuple[str, Cell]]:
            return ((step, near) for step, near in beside(cell) if is_open(near))

        self.distances: dict[Cell, int] = {}
        for cell, links in best_first(start, steps, lambda depth, cell: depth):
            link = links[cell]
            self.distances[cell] = self.distances[link[0]] + 1 if link else 0
        self._links = links

    def route(self, cell: Cell) -> list[str]:
        return actions_to(cell, self._links)


def beside(cell: Cell) -> list[tuple[str, Cell]]:
    return [(step, (cell[0] + dr, cell[1] + dc)) for step, (dr, dc) in STEPS.items()]


def known_routes(grid: Sequence[str], start: Cell) -> Flood:
    return Flood(start, lambda cell: grid[cell[0]][cell[1]] in " E")


def openings(grid: Sequence[str], routes: Flood, way_out: Cell) -> list[Cell]:
    """The known cells from which a way through the fog could lead to the exit, the most promising first."""

    def may_be_open(cell: Cell) -> bool:
        r, c = cell
        inside = 0 < r < len(grid) - 1 and 0 < c < len(grid[0]) - 1
        return inside and r % 2 + c % 2 > 0 and grid[r][c] != "#" and cell not in routes.distances

    ahead = Flood(way_out, may_be_open).distances
    guesses = {
        cell: steps + WINDING * min(left)
        for cell, steps in routes.distances.items()
        if (left := [ahead[near] for _, near in beside(cell) if near in ahead])
    }
    return sorted(guesses, key=lambda cell: guesses[cell])


def lead(board: dict[str, Any], reports: Sequence[str], explorers: int) -> Plan:
    grid, player, way_out = with_notes(board["grid"], reports), tuple(board["player"]), tuple(board["exit"])
    routes = known_routes(grid, player)
    if way_out in routes.distances:
        print("The way to the exit is known.")
        return routes.route(way_out)
    choices = openings(grid, routes, way_out)
    # The cell before an opening has a view through it.
    walks = [routes.route(cell)[:-1] or routes.route(cell) for cell in choices]
    seen = write_map(grid)
    questions = [f"Where does the opening at {name(cell)} lead from {name(player)}? Map: {seen}" for cell in choices]
    if len(choices) == 1 or not explorers or len(seen) > MAX_TEXT - 100:
        print(f"The most promising opening is at {name(choices[0])}.", LOOK_AGAIN)
        return walks[0]
    if shared := list(takewhile(lambda steps: len(set(steps)) == 1, zip(*walks, strict=False))):
        print("Every way on begins with the same steps.", LOOK_AGAIN)
        return walks[0][: len(shared)]
    print(f"{len(choices)} openings could lead to the exit.", LOOK_AGAIN)
    for question in questions[: min(explorers, PARTY)]:
        print(ASK, question)
    return None


def scout(board: dict[str, Any], question: str) -> Plan:
    """Look through the opening that the question names, and then through the best of those beyond it."""
    target, origin = [(int(r), int(c)) for r, c in findall(r"(\d+),(\d+)", question)[:2]]
    grid, way_out = with_notes(board["grid"], [question]), tuple(board["exit"])
    given = with_notes(["?" * len(grid[0])] * len(grid), [question])
    routes = known_routes(grid, origin)
    if way_out in routes.distances:
        print(FOUND, f"There is a way out in {routes.distances[way_out]} moves. Map: {write_map(grid, given)}")
        print(ROUTE, "".join(routes.route(way_out)))
        return None
    choices = openings(grid, routes, way_out)
    own = [(r, c) for r, c in choices if (r, c) == target or given[r][c] == "?"]
    print(FOUND, f"{'The way goes on' if own else 'It is a dead end'}. Map: {write_map(grid, given)}")
    if not own:
        return None
    print(LOOK_AGAIN)
    # An explorer has few turns, so it takes one step into the fog, where it may see round another corner.
    walk = known_routes(grid, tuple(board["player"])).route(own[0])
    return walk + [step for step, (r, c) in beside(own[0]) if grid[r][c] == "?" and r % 2 and c % 2]


def find_the_way(board: dict[str, Any], reports: Sequence[str] = (), explorers: int = 0, question: str = "") -> Plan:
    return scout(board, question) if question else lead(board, reports, explorers)
