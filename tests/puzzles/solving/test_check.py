import pytest

from puzzles.core.solver import SearchLimits
from puzzles.core.world import BadLevel
from puzzles.registry import FAMILIES, find_level, pure_families
from puzzles.solving.check import check_moves, solve_level

BASE_FAMILIES = [family for family in pure_families().values() if not (family.base or family.secret_layout)]


@pytest.mark.parametrize(
    "level", [level for family in BASE_FAMILIES for level in family.levels()], ids=lambda one: one.id
)
def test_each_built_in_par_is_the_solvers_and_its_solution_checks(level):
    assert set(level.par) == set(FAMILIES[level.family].metrics)
    for metric, par in level.par.items():
        found = solve_level(level, metric, SearchLimits())
        assert (found.result.optimal, found.result.length) == (True, par)
        assert check_moves(level, found.text)[0].solved


@pytest.mark.parametrize(
    "family",
    [one for one in pure_families().values() if one.presets() and not one.secret_layout],
    ids=lambda one: one.name,
)
def test_fresh_levels_have_a_true_par(family):
    level_id = f"{family.name}/{family.presets()[0].name}@7"
    level = find_level(level_id)
    assert (level.id, level.family) == (level_id, family.name)
    assert level.par
    assert level.par == {metric: solve_level(level, metric, SearchLimits()).result.length for metric in level.par}


@pytest.mark.parametrize(
    ("level_id", "advice"),
    [
        ("maze/15x15", "maze/15x15@1"),
        ("escape/the-spare-key@1", "easy, medium, hard, mystery"),
        ("maze/14x14@1", "odd"),
        ("sokoban/brutal@1", "easy, medium"),
        ("maze/15x15@007", "leading zero"),
        ("maze/15x15@-1", "whole number"),
        ("maze/15x15@\u0663", "whole number"),
        (f"maze/15x15@{2**63}", "whole number"),
    ],
)
def test_a_bad_fresh_id_says_how_to_fix_it(level_id, advice):
    with pytest.raises(BadLevel, match=advice):
        find_level(level_id)
