"""The conformance suite passes the example, and catches each kind of broken family."""

import runpy
from dataclasses import replace
from itertools import count

import pytest

from puzzles import testing
from puzzles.plugin import IllegalMove, LevelSpec, SimpleWorld, Strategy, simple_family
from puzzles.testing import RuleBroken, conformance_test
from tests.support.families import EXAMPLE

HANOI = runpy.run_path(str(EXAMPLE))["HANOI"]
test_the_example_conforms = conformance_test(HANOI)
calls = count()


class Walk(SimpleWorld):
    moves, start = ("up", "down"), (0,)

    def __init__(self, goal):
        self.goal = goal

    def next_state(self, state, move):
        if not 0 <= (place := state[0] + (1 if move == "up" else -1)) <= 5:
            raise IllegalMove("there is a wall")
        return (place,)

    def solved(self, state):
        return state[0] == self.goal

    def text(self, state):
        return str(state[0])


class Mutable(list):
    def __hash__(self):
        return 0


def in_place(_world, state, _move):
    state[0] += 1
    return state


def walk(level=None, parts=(), **methods):
    world = type("Broken", (Walk,), methods)
    return simple_family(name="walk", rules="Walk.", world=world, levels={"one": level or {"goal": 3}}, **dict(parts))


def refuse_in_two_lines(*_):
    raise IllegalMove("two\nlines")


@pytest.mark.parametrize(
    ("family", "rule", "problem"),
    [
        (walk(start=[0]), "states_are_values", "at the start:\nTypeError: .*unhashable type"),
        (walk(start=Mutable([0]), next_state=in_place), "states_are_values", "moves \\w+:\nthe last move changed"),
        (walk(next_state=lambda *_: (0, next(calls))), "worlds_are_deterministic", "different states"),
        (walk(text=lambda *_: str(next(calls))), "worlds_are_deterministic", "moves up.*\nscene differs"),
        (walk(format_moves=lambda _, moves: " ".join(moves[1:])), "moves_round_trip", "is read as other moves"),
        (walk(next_state=refuse_in_two_lines, solved=lambda *_: False), "junk_is_refused", "is refused with 'two"),
        (walk(candidate_moves=lambda *_: ["up"]), "candidates_are_complete", "down is legal"),
        (walk(scene=lambda *_: {"seen": {1}}), "scenes_are_json", "set is not JSON serializable"),
        (walk(scene=lambda *_: {"held": None}), "scenes_are_json", "it holds None"),
        (walk(helper_input=lambda *_: {"place": 0}), "helper_input_is_described", 'lacks "place"'),
        (walk({"goal": 9}), "levels_are_solvable", "proved that there is no solution"),
        (walk({"goal": 0}), "levels_are_solvable", "it starts solved"),
        (walk(LevelSpec({"goal": 3}, par=2)), "pars_are_shortest", "par is 2 moves, and the shortest solution has 3"),
        (walk(LevelSpec({"goal": 3}, par=4)), "pars_are_shortest", "par is 4 moves"),
        (
            walk(parts={"strategies": [Strategy("Down", "Down?", "print('moves: down')")]}),
            "strategies_play_legal_moves",
            "there is a wall",
        ),
    ],
)
def test_a_broken_family_is_told_the_rule_the_level_and_the_moves(family, rule, problem):
    rule = getattr(testing, rule)
    conformance_test(walk())(rule)
    with pytest.raises(RuleBroken, match=problem) as broken:
        conformance_test(family)(rule)
    assert str(broken.value).startswith(f"Broken rule: {rule.__doc__}\nOn walk/one, ")


def test_a_preset_with_randomness_of_its_own_is_caught():
    family = walk(parts={"presets": {"any": lambda _rng: {"goal": next(calls) % 5 + 1}}})
    with pytest.raises(RuleBroken, match="On walk/any@0, at the start:\nthe descriptions differ"):
        conformance_test(family)(testing.presets_are_deterministic)


@pytest.mark.parametrize(
    ("family", "problem"),
    [("absent", "no family named 'absent'"), (replace(walk(), levels=tuple), "at least one level")],
)
def test_a_family_that_cannot_be_loaded_fails(family, problem):
    with pytest.raises(RuleBroken, match=problem):
        conformance_test(family)(testing.states_are_values)
