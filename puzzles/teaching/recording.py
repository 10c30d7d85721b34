"""Runs a family's searches on one level and records every step, for a page that knows no rules to play back."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice
from typing import Any, Literal

from puzzles.core.solver import Metric
from puzzles.core.world import BadLevel, Level, Move, Scene, World
from puzzles.planner.search import Link, Space, actions_to, visit
from puzzles.registry import FAMILIES
from puzzles.solving.check import PUBLIC_SEED, base_level
from puzzles.teaching.demo import BREADTH_FIRST, Algorithm, SearchDemo

BUDGET = 3_000
"""The positions that one search may find, visited or not. It bounds both the time and the answer's size."""
LONGEST_PLAYED = 2_000

Pieces = dict[str, list[int]]
"""The scene's pieces that moved, and where to."""


@dataclass(frozen=True)
class RecordedNode:
    """A position as reached by one path. It joins the frontier when its parent is visited."""

    parent: int | None
    pieces: Pieces
    estimate: int
    lost: bool
    """Whether it has a piece on a dead square."""
    replaces: int | None
    """The frontier's node for the same position, when the search came to prefer this path to it."""


@dataclass(frozen=True)
class Step:
    move: Move
    pieces: Pieces


@dataclass(frozen=True)
class Recording:
    key: str
    name: str
    idea: str
    nodes: list[RecordedNode]
    visits: list[int]
    """The nodes in the order of their visits. The last of a solved search is the goal."""
    status: Literal["solved", "unsolvable", "out_of_budget"]
    length: int | None
    plan: list[Step] | None
    """Also null when it has more moves than anyone would watch."""


@dataclass(frozen=True)
class SearchComparison:
    level: str
    title: str
    scene: Scene
    metric: Metric
    guess: str
    on_board: bool
    dead: list[list[int]] | None
    """Null for a family without dead squares."""
    budget: int
    par: int | None
    """Null unless the shortest length is proven."""
    searches: list[Recording]


def compare(level: Level, prune: bool = True) -> SearchComparison:
    level = base_level(level)
    family = FAMILIES[level.family]
    refusal = family.why_no_demo(level)
    if family.demo is None:
        *others, last = (one.title for one in FAMILIES.values() if one.demo)
        raise BadLevel(f"{refusal} Choose a {', '.join(others)} or {last} level.")
    if refusal:
        raise BadLevel(refusal)
    world = family.build(level, PUBLIC_SEED)
    demo = family.demo(world)
    if demo.pruning and not prune:
        demo = replace(demo, space=demo.pruning.without)
    searches = [_Recorder(world, demo, algorithm).run() for algorithm in demo.algorithms]
    # Only breadth-first proves a length: A* would need a guess that falls by no more than one with each action.
    proven = next((one.length for one in searches if one.key == BREADTH_FIRST.key), None)
    return SearchComparison(
        level=level.id,
        title=level.title,
        scene=world.scene(world.start),
        metric=demo.metric,
        guess=demo.guess,
        on_board=demo.on_board,
        dead=[list(cell) for cell in demo.pruning.dead] if demo.pruning else None,
        budget=BUDGET,
        par=level.par.get(demo.metric, proven),
        searches=searches,
    )


@dataclass(frozen=True)
class _Reached:
    node: int
    link: Link
    position: Any
    """The world's state, which the rules made from the parent's."""
    pieces: Pieces


class _Recorder:
    """Records one search: the states that it visits, and the successors that it generates."""

    def __init__(self, world: World[Any], demo: SearchDemo, algorithm: Algorithm) -> None:
        self._world, self._demo, self._algorithm = world, demo, algorithm
        self._space: Space = demo.space
        self._nodes: list[RecordedNode] = []
        self._reached: dict[Any, _Reached] = {}
        self._exhausted = False

    def run(self) -> Recording:
        visits: list[int] = []
        actions = None
        self._add(self._space.start, None)
        for state, came_from in visit(self._space._replace(successors=self._successors), self._algorithm.order):
            if self._exhausted:
                break
            if came_from[state] != self._reached[state].link:
                self._add(state, came_from[state])
            visits.append(self._reached[state].node)
            if self._space.is_goal(state):
                actions = actions_to(state, came_from)
                break
        key, name, idea, _ = self._algorithm
        if actions is None:
            status: Literal["unsolvable", "out_of_budget"] = "out_of_budget" if self._exhausted else "unsolvable"
            return Recording(key, name, idea, self._nodes, visits, status, None, None)
        plan = list(islice(self._steps(actions), LONGEST_PLAYED + 1))
        played = plan if len(plan) <= LONGEST_PLAYED else None
        return Recording(key, name, idea, self._nodes, visits, "solved", len(actions), played)

    def _successors(self, state: Any) -> Iterator[tuple[Any, Any]]:
        for action, child in self._space.successors(state):
            if child not in self._reached:
                if len(self._reached) == BUDGET:
                    self._exhausted = True
                    return
                self._add(child, (state, action))
            yield action, child

    def _add(self, state: Any, link: Link) -> None:
        parent, earlier = self._reached[link[0]] if link else None, self._reached.get(state)
        position = parent.position if parent else self._world.start
        for move in self._demo.moves(position, link[1]) if link else ():
            position = self._world.apply(position, move)
        pieces = self._world.scene(position)["pieces"]
        self._reached[state] = _Reached(len(self._nodes), link, position, pieces)
        self._nodes.append(
            RecordedNode(
                parent=parent.node if parent else None,
                pieces=_moved(parent.pieces if parent else pieces, pieces),
                estimate=self._space.estimate(state),
                lost=bool(self._demo.pruning and self._demo.pruning.is_lost(state)),
                replaces=earlier.node if earlier else None,
            )
        )

    def _steps(self, actions: list[Any]) -> Iterator[Step]:
        position = self._world.start
        pieces = self._world.scene(position)["pieces"]
        for action in actions:
            for move in self._demo.moves(position, action):
                position = self._world.apply(position, move)
                before, pieces = pieces, self._world.scene(position)["pieces"]
                yield Step(move, _moved(before, pieces))


def _moved(before: Pieces, after: Pieces) -> Pieces:
    return {piece: cell for piece, cell in after.items() if cell != before[piece]}
