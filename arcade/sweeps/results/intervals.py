"""95% intervals on a mean over levels. Each level gives one number, so repeats never count as more samples.

An end of the interval is Gaffke's bound: add one level as extreme as can be, weigh all levels at random (a flat
Dirichlet), and take a quantile of the weighted mean, here from the beta distribution with the same mean and variance.
For levels that are each won or lost, that is exactly Clopper and Pearson's interval. Levels that are won only at times
vary less, and narrow it. The added level keeps it open when all the numbers agree, which a t interval or a bootstrap
does not.
"""

from collections.abc import Sequence
from statistics import fmean

from arcade.sweeps.results.schema import Difference, Estimate, Verdict

TAIL = 0.025
FEW_LEVELS = 16
"""With fewer, the widest gap in cost so far says little about the next."""
DIGITS = 12
"""Beyond these, a difference is an artefact of floating point."""


def rate(shares: Sequence[float]) -> Estimate:
    """From the share of runs solved on each level."""
    return _estimate(shares, 0, 1)


def rate_difference(first: Sequence[float], second: Sequence[float]) -> Difference:
    """From two entries' shares, level by level."""
    return _with_verdict(_estimate(_differences_by_level(first, second), -1, 1))


def widened(gap: Difference, low: float, high: float) -> Difference:
    """With an interval that reaches at least so far."""
    return _with_verdict(Estimate(value=gap.value, low=min(gap.low, low), high=max(gap.high, high)))


def unbounded_difference(first: Sequence[float], second: Sequence[float]) -> Difference | None:
    """From two entries' mean costs or moves, level by level. None if all of them are zero."""
    gaps = _differences_by_level(first, second)
    # A run's cap is too loose a bound to be of use. The added level doubles the widest gap, or reverses it.
    if not (widest := max(map(abs, gaps)) or max(first)):
        return None
    widening = max(1, FEW_LEVELS / len(gaps))
    return _with_verdict(_estimate(gaps, widening * min(-widest, 2 * min(gaps)), widening * max(widest, 2 * max(gaps))))


def _differences_by_level(first: Sequence[float], second: Sequence[float]) -> list[float]:
    return [round(one - other, DIGITS) for one, other in zip(first, second, strict=True)]


def _with_verdict(found: Estimate) -> Difference:
    verdict: Verdict = "higher" if found.low > 0 else "lower" if found.high < 0 else "not_distinguishable"
    return Difference(**dict(found), verdict=verdict)


def _estimate(values: Sequence[float], least: float, most: float) -> Estimate:
    # Imported here so that a service or command that shows no interval never loads numpy.
    from arcade.sweeps.results.gaffke import bounds

    low, high = bounds(values, least, most, TAIL)
    # Adding zero turns -0.0 into 0.0.
    return Estimate(value=round(fmean(values), DIGITS) + 0.0, low=round(low, DIGITS), high=round(high, DIGITS))
