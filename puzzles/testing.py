"""The conformance suite: what must hold for every family, as a pytest test.

    from puzzles.testing import conformance_test

    test_conformance = conformance_test("hanoi")

Each rule is checked on every level: along a solution, and along seeded random games.
"""

import io
import json
from collections.abc import Callable, Hashable, Iterator, Sequence
from contextlib import contextmanager, redirect_stdout, suppress
from copy import deepcopy
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from PIL import Image

from puzzles.core.blobs import Picture
from puzzles.core.family import Family
from puzzles.core.isolation import IsolatedWorld, isolate
from puzzles.core.solver import SearchLimits
from puzzles.core.workspace import Workspace
from puzzles.core.world import FamilyError, IllegalMove, Level, Move, World
from puzzles.cursor.world import base_world
from puzzles.generation import SeededRandom
from puzzles.registry import family_named
from puzzles.simple.world import SimpleWorld
from puzzles.views import view_of

__all__ = ["conformance_test"]

SEED = "secret"
LIMITS = SearchLimits(seconds=30)
GAMES, TRIES = 2, 20
"""The random games on each level, and the moves that are tried in each."""
MAX_PICTURE_SIDE = 1_000
JUNK = (
    "",
    " ",
    "?",
    "0",
    "-1",
    "9" * 30,
    "((",
    ":",
    "\0",
    "\x1b[2J",
    "é",
    "\u202e",
    "a\nb",
    "None",
    '{"',
    "# x",
    "' ,",
)


class RuleBroken(AssertionError):
    """The message has the rule, the level and the moves."""


@dataclass(frozen=True)
class Game:
    """Legal moves on a level, from its start."""

    level: Level
    world: World[Any]
    moves: list[Move]


class Suite:
    """Plays a family's levels for the rules below, and remembers where it is for their messages."""

    def __init__(
        self,
        family: Family | str,
        limits: SearchLimits,
        solution: Callable[[Level], Sequence[Move]] | None,
        seeds: Sequence[int],
    ) -> None:
        self._given = family
        self._solution = solution
        self._solutions: dict[str, list[Move]] = {}
        self.limits, self.seeds = limits, seeds
        self._where = ""

    @cached_property
    def family(self) -> Family:
        return family_named(self._given) if isinstance(self._given, str) else isolate(self._given, "under test")

    @cached_property
    def levels(self) -> list[Level]:
        fresh = (preset.make(seed) for seed in self.seeds for preset in self.family.presets())
        return [*self.family.levels(), *fresh]

    def check(self, rule: "Rule") -> None:
        self._where = ""
        try:
            rule(self)
        except Exception as error:
            cause = error.__cause__ if isinstance(error, FamilyError) and error.__cause__ else error
            problem = str(cause) if isinstance(cause, AssertionError) else f"{type(cause).__name__}: {cause}"
            raise RuleBroken(f"Broken rule: {rule.__doc__}\n{self._where}{problem}") from cause

    def at(self, level: Level, moves: Sequence[Move] = ()) -> None:
        self._where = f"On {level.id}, {'after the moves ' + '; '.join(moves) if moves else 'at the start'}:\n"

    def worlds(self, count: int | None = None) -> Iterator[tuple[Level, World[Any]]]:
        for level in self.levels[:count]:
            self.at(level)
            yield level, self.family.build(level, SEED)

    def solution(self, level: Level, world: World[Any]) -> list[Move]:
        if level.id not in self._solutions:
            if self._solution:
                moves = self._solution(level)
            else:
                result = self.family.open_solver(world, "moves").solve(world.start, self.limits)
                require(result.status != "unsolvable", "the solver proved that there is no solution")
                require(result.status == "solved", "the solver reached its limits: pass larger `limits`, or `solution`")
                moves = result.moves
            self._solutions[level.id] = list(moves)
        return self._solutions[level.id]

    def games(self) -> Iterator[Game]:
        """They need no search of a simple world, so that rules whose breach would mislead one are checked without."""
        for level, world in self.worlds():
            simple, rng = simple_world(world), SeededRandom(level.id)
            known = [] if simple else self.solution(level, world)
            for _ in range(GAMES):
                moves = known[: rng.below(len(known) + 1)]
                state = play(world, moves)
                for _ in range(TRIES):
                    self.at(level, moves)
                    options = [move for move, _ in simple.successors(deepcopy(state))] if simple else known
                    if world.solved(state) or not options:
                        break
                    with suppress(IllegalMove):
                        state = world.apply(deepcopy(state), move := rng.pick(options))
                        moves.append(move)
                self.at(level, moves)
                yield Game(level, world, moves)


Rule = Callable[[Suite], None]
RULES: list[Rule] = []


def rule(function: Rule) -> Rule:
    RULES.append(function)
    return function


def conformance_test(
    family: Family | str,
    *,
    limits: SearchLimits = LIMITS,
    solution: Callable[[Level], Sequence[Move]] | None = None,
    seeds: Sequence[int] = (0, 1, 2),
) -> Callable[[Rule], None]:
    """A pytest test with a case for each rule. Assign it to a name that starts with `test_`.

    - `family`: the name of an installed family, which checks its entry point too, or the family itself.
    - `limits`: for each search. By default, 30 seconds.
    - `solution`: gives the moves that solve a level (see `level.id`), where the solver cannot.
    - `seeds`: the fresh levels of each preset to check.
    """
    import pytest

    suite = Suite(family, limits, solution, seeds)

    def test(rule: Rule) -> None:
        suite.check(rule)

    return pytest.mark.parametrize("rule", RULES, ids=[one.__name__ for one in RULES])(test)


def require(holds: object, problem: str) -> None:
    if not holds:
        raise AssertionError(problem)


def require_equal(first: object, second: object, what: str) -> None:
    if first != second:
        raise AssertionError(f"{what}: {first!r:.300} and {second!r:.300}")


def simple_world(world: World[Any]) -> SimpleWorld[Any] | None:
    return world.inner if isinstance(world, IsolatedWorld) and isinstance(world.inner, SimpleWorld) else None


def play(world: World[Any], moves: Sequence[Move]) -> Hashable:
    state: Hashable = deepcopy(world.start)
    for move in moves:
        state = world.apply(state, move)
    return state


def leaves(value: object) -> Iterator[object]:
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


@rule
def states_are_values(suite: Suite) -> None:
    """A state is hashable and equal to its copy, and a move leaves the state before it unchanged."""
    for game in suite.games():
        state = deepcopy(game.world.start)
        for count, move in enumerate(game.moves):
            suite.at(game.level, game.moves[:count])
            require(len({state, before := deepcopy(state)}) == 1, "a copy of the state is not equal to it")
            suite.at(game.level, game.moves[: count + 1])
            after = game.world.apply(state, move)
            require_equal(before, state, "the last move changed the state that it was given")
            state = after


@rule
def worlds_are_deterministic(suite: Suite) -> None:
    """The same description, seed and moves always give the same state, scene, observation and helper input."""
    for game in suite.games():
        level, world = game.level, game.world
        stored = replace(level, id="", title="", blurb="", description=json.loads(json.dumps(level.description)))
        twin, state = suite.family.build(stored, SEED), play(world, game.moves)
        require_equal(state, play(twin, game.moves), "two worlds reached different states")
        for view in ("scene", "observe", "helper_input"):
            require_equal(getattr(world, view)(state), getattr(twin, view)(state), f"{view} differs")


@rule
def moves_round_trip(suite: Suite) -> None:
    """`parse` reads back what `format_moves` writes, and moves that are listed as the page and models list them."""
    for game in suite.games():
        world, moves = game.world, game.moves
        separator = "; " if any(" " in move for move in moves) else " "
        as_json = json.dumps(moves, ensure_ascii=False)
        for text in (world.format_moves(moves), separator.join(moves), ",\n".join(moves), as_json):
            require_equal(moves, world.parse(text), f"{text!r:.200} is read as other moves")


@rule
def junk_is_refused(suite: Suite) -> None:
    """Any text is played, or refused with `IllegalMove` and a reason of one printable line."""
    for game in suite.games():
        world, state = game.world, play(game.world, game.moves)
        for text in (*JUNK, *(world.format_moves(game.moves[:1]) + junk for junk in JUNK), *_some_moves(game)):
            with _refusing(text):
                world.apply(state, text)
            with _refusing(text):
                for move in world.parse(text):
                    world.apply(state, move)


def _some_moves(game: Game) -> list[Move]:
    """Well-formed moves, which may be illegal on the last board."""
    simple = simple_world(game.world)
    return (sorted(simple.moves) if simple else game.moves)[:TRIES]


@contextmanager
def _refusing(text: str) -> Iterator[None]:
    try:
        yield
    except IllegalMove as refusal:
        reason = str(refusal)
        require(reason.isprintable() and 0 < len(reason) < 400, f"{text!r} is refused with {reason!r:.500}")


@rule
def candidates_are_complete(suite: Suite) -> None:
    """`candidate_moves` leaves out no legal move, or the solver's proofs would be wrong."""
    for game in suite.games():
        if world := simple_world(game.world):
            state = play(world, game.moves)
            for move in set(world.moves) - set(world.candidate_moves(state)):
                with suppress(IllegalMove):
                    world.apply(state, move)
                    raise AssertionError(f"{move} is legal, and is left out")


@rule
def scenes_are_json(suite: Suite) -> None:
    """A scene is JSON without nulls, and names its family and its pictures."""
    for game in suite.games():
        scene = game.world.scene(play(game.world, game.moves))
        require_equal(scene, json.loads(json.dumps(scene)), "JSON changes it")
        require(None not in leaves(scene), "it holds None: leave the key out")
        require_equal(scene["family"], suite.family.base or suite.family.name, "it names another family")
        require({one.hash for one in game.world.scene_pictures} <= set(leaves(scene)), "a picture is not named")


@rule
def views_are_copies(suite: Suite) -> None:
    """Changing a scene or a helper's input does not change the world."""
    for _, world in suite.worlds(1):
        for view in (world.scene, world.helper_input):
            expected = deepcopy(view(world.start))
            for value in view(world.start).values():
                if isinstance(value, dict | list):
                    value.clear()
            require_equal(expected, view(world.start), "the next one differs")


@rule
def helper_input_is_described(suite: Suite) -> None:
    """A helper's input is JSON values and bytes, and `board_guide` has each of its keys in double quotes."""
    for _, world in suite.worlds(1):
        for kind in suite.family.observations:
            view = view_of(suite.family, world, kind)
            board = view.helper_input(Workspace(world, world.start))
            for leaf in leaves(board):
                require(isinstance(leaf, str | int | float | bytes | None), f"it holds a {type(leaf).__name__}")
            for key in board:
                require(f'"{key}"' in view.board_guide, f'the guide lacks "{key}"')


@rule
def pictures_are_what_they_claim(suite: Suite) -> None:
    """An observation has a picture just when its kind says so, and a picture has its stated type and size."""
    for _, world in suite.worlds(1):
        for kind in suite.family.observations:
            seen = view_of(suite.family, world, kind).observe(Workspace(world, world.start))
            require(bool(seen.pictures) == (kind != "text"), f"{kind} gives {len(seen.pictures)} pictures")
    for level, world in suite.worlds():
        shown = world.observe(world.start).pictures
        require(bool(shown) == suite.family.needs_vision, "a world shows pictures only if it has no text observation")
        require(all(max(one.width, one.height) <= MAX_PICTURE_SIDE for one in shown), "a picture is too large")
        for picture in (*shown, *world.scene_pictures, *(one for one in level.sealed if isinstance(one, Picture))):
            image = Image.open(io.BytesIO(picture.data))
            stated = picture.media_type, picture.width, picture.height
            require_equal(stated, (image.get_format_mimetype(), *image.size), "its type or size is wrong")


@rule
def levels_are_solvable(suite: Suite) -> None:
    """Every level can be solved, and does not start solved."""
    for level, world in suite.worlds():
        require(not world.solved(world.start), "it starts solved")
        moves = suite.solution(level, world)
        suite.at(level, moves)
        require(world.solved(play(world, world.parse(world.format_moves(moves)))), "the board is not solved")


@rule
def pars_are_shortest(suite: Suite) -> None:
    """A level's par is the length of its shortest solution."""
    for level, world in suite.worlds():
        for metric, par in level.par.items():
            result = suite.family.open_solver(base_world(world), metric).solve(world.start, suite.limits)
            if result.optimal:
                require(par == result.length, f"par is {par} {metric}, and the shortest solution has {result.length}")
        if "moves" in level.par:
            par, found = level.par["moves"], len(suite.solution(level, world))
            require(par <= found, f"par is {par} moves, and a solution has {found}")


@rule
def presets_are_deterministic(suite: Suite) -> None:
    """A preset gives the same level for the same seed."""
    for seed in suite.seeds:
        for preset in suite.family.presets():
            suite.at(level := preset.make(seed))
            require_equal(level.description, preset.make(seed).description, "the descriptions differ")


@rule
def strategies_play_legal_moves(suite: Suite) -> None:
    """Each strategy's script runs on the first level, and any plan that it prints is legal."""
    for _, world in suite.worlds(1):
        for strategy in (one for one in suite.family.strategies() if one.script and not one.tentative):
            with redirect_stdout(io.StringIO()) as printed:
                exec(strategy.script, {"__name__": "__main__", "board": world.helper_input(world.start)})
            play(world, world.parse(f"\n{printed.getvalue()}".partition("\nmoves:")[2]))
