import ast
import sys

import pytest

from puzzles.families.klotski.notation import describe
from puzzles.planner.plan import print_plan
from puzzles.planner.search import best_first, first_plan
from puzzles.registry import FAMILIES
from tests.puzzles.playing import FULLY_VISIBLE, build_world, custom, output, plan, play, solution

every_family = pytest.mark.parametrize("family", FULLY_VISIBLE.values(), ids=FULLY_VISIBLE)
STRATEGIES = [pytest.param(f, s, id=f"{f.name}-{s.name}") for f in FULLY_VISIBLE.values() for s in f.strategies()]
every_strategy = pytest.mark.parametrize(("family", "strategy"), STRATEGIES)


@every_strategy
def test_a_script_needs_only_the_standard_library(family, strategy):
    imports = {node.module for node in ast.walk(ast.parse(strategy.script)) if isinstance(node, ast.ImportFrom)}
    assert {module.partition(".")[0] for module in imports} <= sys.stdlib_module_names


@every_strategy
def test_every_strategy_solves_the_gentlest_levels(family, strategy):
    for level in family.levels()[:2]:
        world = build_world(level.id)
        assert world.solved(play(world, world.format_moves(plan(strategy, world))))


@pytest.mark.parametrize(("family", "strategy"), [one for one in STRATEGIES if not one.values[0].base])
def test_on_the_hardest_level_a_script_ends_briefly_with_legal_moves_or_no_plan(family, strategy):
    world = build_world(family.levels()[-1].id)
    printed = output(strategy, world.helper_input(world.start))
    *notes, last = printed.splitlines()
    assert len(notes) <= 2
    assert len(printed) < 4000
    assert last.startswith("No plan") or play(world, last.removeprefix("moves:")) != world.start


@every_family
def test_the_first_strategy_finishes_a_game_that_is_under_way(family):
    for level in family.levels()[::2]:
        world, known = build_world(level.id), solution(level.id)
        state = play(world, world.format_moves(known[: len(known) * 2 // 3]))
        assert world.solved(play(world, world.format_moves(plan(family.strategies()[0], world, state)), state))


@pytest.mark.parametrize("level_id", ["sokoban/loading-dock", "maze/two-plazas", "klotski/the-vault"])
def test_strategies_really_differ(level_id):
    strategies = FAMILIES[level_id.partition("/")[0]].strategies()
    assert len({len(plan(strategy, build_world(level_id))) for strategy in strategies}) >= 3


@pytest.mark.parametrize(
    ("family", "description"),
    [
        ("sokoban", {"rows": ["#####", "#$@.#", "#####"]}),
        ("maze", {"rows": ["S #E"]}),
        ("klotski", describe("AB.\ngoal: A 0 2")),
    ],
)
def test_on_a_lost_board_every_strategy_says_so(family, description):
    world = custom(family, **description)
    for strategy in FAMILIES[family].strategies():
        assert output(strategy, world.helper_input(world.start)) == "No plan: no position within reach solves it.\n"


@pytest.mark.parametrize("level", FAMILIES["jigsaw"].levels(), ids=lambda level: level.id)
def test_a_jigsaw_is_solved_under_another_seed_from_a_board_full_of_mistakes(level):
    world = build_world(level.id, "another secret")
    state = play(world, " ".join(f"{tile}:{r},{c}" for tile, (r, c) in zip(world.tiles, world.cells, strict=True)))
    assert world.solved(play(world, world.format_moves(plan(FAMILIES["jigsaw"].strategies()[0], world, state)), state))


def test_a_search_stops_at_its_budget(capsys):
    endless = best_first(0, lambda number: [("+1", number + 1)], lambda depth, number: depth)
    assert first_plan(endless, lambda number: number < 0, budget=1000) is None
    assert capsys.readouterr().out == "No plan: stopped at the budget of 1,000 positions.\n"


def test_a_plan_too_long_to_watch_is_not_offered(capsys):
    print_plan(["A:r"] * 301)
    assert capsys.readouterr().out == "No plan worth playing: the one found takes 301 moves.\n"


def test_a_long_walk_is_offered(capsys):
    print_plan(["r"] * 2_000)
    assert capsys.readouterr().out.endswith(f"moves: {'r' * 2_000}\n")


def test_a_sokoban_script_gives_up_at_once_where_its_tables_would_be_too_large():
    rows = ["@", "", " $" * 50, "", " ." * 50, *[""] * 113]
    world = custom("sokoban", rows=["#" * 120, *(f"#{row:118}#" for row in rows), "#" * 120])
    for strategy in FAMILIES["sokoban"].strategies():
        assert output(strategy, world.helper_input(world.start)).startswith("No plan: the board has too much floor")
