from math import comb

import numpy as np
import pytest

from arcade.sweeps.results.gaffke import beta_quantile
from arcade.sweeps.results.intervals import rate, rate_difference, unbounded_difference

SWEEPS = 400


@pytest.mark.parametrize(
    ("solved", "levels", "low", "high"),
    [(81, 263, 0.2527, 0.3676), (15, 148, 0.0578, 0.1617), (0, 20, 0, 0.1684), (1, 29, 0.0009, 0.1776)],
)
def test_one_run_a_level_gives_the_exact_binomial_interval(solved, levels, low, high):
    """Clopper and Pearson's, on the examples of Newcombe (1998)."""
    found = rate([1] * solved + [0] * (levels - solved))
    assert (found.value, found.low, found.high) == pytest.approx((solved / levels, low, high), abs=5e-5)


@pytest.mark.parametrize("levels", [1, 2, 7, 40])
def test_each_end_leaves_a_binomial_tail_of_one_in_forty(levels):
    def chance(counts, share):
        return sum(comb(levels, count) * share**count * (1 - share) ** (levels - count) for count in counts)

    for solved in range(levels + 1):
        found = rate([1] * solved + [0] * (levels - solved))
        assert chance(range(solved, levels + 1), found.low) == pytest.approx(0.025 if solved else 1)
        assert chance(range(solved + 1), found.high) == pytest.approx(0.025 if solved < levels else 1)


@pytest.mark.parametrize(
    ("a", "b", "quantile"),
    [
        (1, 1, 0.025),
        (1, 30, 0.0008435709266304788),
        (30, 1, 0.8842966917779722),
        (1.3, 2.7, 0.023630252703588716),
        (7.5, 7.5, 0.2589269915498338),
        (81, 183, 0.25273674558527126),
        (2.25, 4000, 8.115710111831188e-05),
        (99_990, 11, 0.9998161041546233),
        (50_000, 50_000, 0.49690104685250314),
        (1, 1e12, 2.5317807984289554e-14),
    ],
)
def test_the_beta_quantile_agrees_with_scipy(a, b, quantile):
    """The quantiles are from `scipy.stats.beta.ppf(0.025, a, b)` in SciPy 1.17.1."""
    assert beta_quantile(0.025, a, b) == pytest.approx(quantile, rel=1e-10, abs=0)


def test_shares_give_the_bounds_that_random_weights_do():
    random = np.random.default_rng(1)
    shares = random.binomial(4, random.beta(2, 1, 30)) / 4
    weights = random.dirichlet(np.ones(31), 50_000)
    drawn = np.quantile(weights @ [*shares, 0], 0.025), np.quantile(weights @ [*shares, 1], 0.975)
    assert (rate(shares).low, rate(shares).high) == pytest.approx(drawn, abs=0.005)


def test_one_level_says_next_to_nothing():
    assert (rate([1]).low, rate([0]).high) == pytest.approx((0.025, 0.975))
    assert rate([0.5]).high - rate([0.5]).low > 0.9


@pytest.mark.parametrize("levels", range(1, 9))
def test_a_clean_sweep_wins_just_when_the_sign_test_says_so(levels):
    ahead, behind = [1] * levels, [0] * levels
    wins = 2 * 0.5**levels < 0.05
    assert rate_difference(ahead, behind).verdict == ("higher" if wins else "not_distinguishable")
    assert rate_difference(behind, ahead).verdict == ("lower" if wins else "not_distinguishable")


@pytest.mark.parametrize("levels", [1, 2, 5, 1_000])
@pytest.mark.parametrize(("first", "second"), [(1, 1), (0.5, 0.5), (0.75, 0.25), (0.1 + 0.2, 0.3)])
def test_equal_differences_leave_an_interval_open(levels, first, second):
    for compare in (rate_difference, unbounded_difference):
        found = compare([first] * levels, [second] * levels)
        assert found.low < found.value < found.high
        assert found.verdict == ("higher" if levels == 1_000 and first == 0.75 else "not_distinguishable")


def test_two_free_entries_have_no_difference_in_cost():
    assert unbounded_difference([0, 0], [0, 0]) is None


@pytest.mark.parametrize(("levels", "repeats", "a", "b"), [(3, 50, 0.2, 0.2), (20, 10, 0.2, 0.2), (20, 20, 1.8, 0.2)])
def test_the_rate_is_covered_when_levels_differ_greatly(levels, repeats, a, b):
    random, truth = np.random.default_rng(2), a / (a + b)
    wins = random.binomial(repeats, random.beta(a, b, (SWEEPS, levels)))

    def coverage(samples):
        return np.mean([found.low <= truth <= found.high for found in map(rate, samples)])

    assert coverage((wins / repeats).tolist()) >= 0.95
    runs_as_levels = [[1] * won + [0] * (levels * repeats - won) for won in wins.sum(axis=1)[:100]]
    assert coverage(runs_as_levels) < 0.8


@pytest.mark.parametrize(("levels", "repeats"), [(3, 50), (20, 10), (100, 2)])
def test_equals_that_are_good_at_different_levels_are_rarely_told_apart(levels, repeats):
    random = np.random.default_rng(3)
    first, second = (random.binomial(repeats, random.beta(0.2, 0.2, (2, SWEEPS, levels))) / repeats).tolist()
    assert np.mean([found.verdict != "not_distinguishable" for found in map(rate_difference, first, second)]) <= 0.05


def test_a_real_gap_is_covered_and_found():
    random = np.random.default_rng(4)
    ease = random.uniform(0, 0.7, (SWEEPS, 60))
    first, second = (random.binomial(3, [ease + 0.3, ease]) / 3).tolist()
    found = list(map(rate_difference, first, second))
    assert np.mean([one.low <= 0.3 <= one.high for one in found]) >= 0.95
    assert np.mean([one.verdict == "higher" for one in found]) >= 0.95


@pytest.mark.parametrize("levels", [2, 8, 60])
def test_a_gap_in_cost_is_covered_when_a_few_levels_cost_most(levels):
    random = np.random.default_rng(5)
    size = random.lognormal(-0.5, 1, (SWEEPS, levels))
    first, second = (random.gamma(4, [size * 0.03 / 4, size * 0.01 / 4])).tolist()
    assert np.mean([one.low <= 0.02 <= one.high for one in map(unbounded_difference, first, second)]) >= 0.93
