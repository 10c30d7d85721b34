"""Sums up one entry's trials."""

from collections import Counter
from collections.abc import Iterable
from math import fsum
from statistics import fmean, median

from arcade.sweeps.evidence import Trials
from arcade.sweeps.results import Economy, Failure, Figures
from arcade.sweeps.statistics import DIGITS, rate

MAX_FAILURE_MESSAGES = 10


def solved_shares(trials: Trials) -> dict[str, float]:
    """By board, for those with a finished run."""
    return {
        board: sum(wins) / len(wins)
        for board, repeats in trials.items()
        if (wins := [one.score.outcome == "solved" for one in repeats if one.score])
    }


def mean_costs(trials: Trials) -> dict[str, float]:
    """By board, for those whose finished runs all have a price. Attempts that were cut short are no agent's doing."""
    costs = {board: [one.ranked_usd for one in repeats if one.score] for board, repeats in trials.items()}
    return {board: total / len(each) for board, each in costs.items() if each and (total := _total(each)) is not None}


def figures_of(trials: Trials) -> Figures:
    played = [one for repeats in trials.values() for one in repeats]
    scores = [one.score for one in played if one.score]
    solved = [score for score in scores if score.outcome == "solved"]
    shares = list(solved_shares(trials).values())
    over_par = [score.moves / score.par for score in solved if score.par]
    fatal = [score.fatal for score in scores if score.fatal is not None]
    claims, true_claims = sum(score.claims for score in scores), sum(score.true_claims for score in scores)
    spent = _total(one.spent_usd for one in played)
    return Figures(
        levels=len(trials),
        levels_done=len(shares),
        partial=len(shares) < len(trials),
        runs=len(played),
        done=len(scores),
        solved=len(solved),
        endings=dict(Counter(score.outcome for score in scores).most_common()),
        failed=sum(one.state == "failed" for one in played),
        solve_rate=rate(shares) if shares else None,
        moves_over_par=fmean(over_par) if over_par else None,
        par_runs=len(over_par),
        spent_usd=spent,
        lost_usd=None if spent is None else _total(one.lost_usd for one in played),
        cost_per_run_usd=_over(spent, len(scores)),
        cost_per_solve_usd=_over(spent, len(solved)),
        cost_at_most=any(one.cost_at_most for one in played),
        median_seconds=round(median(score.seconds for score in scores), 3) if scores else None,
        fatal_rate=_over(sum(fatal), len(fatal)),
        fatal_known=len(fatal),
        claims=claims,
        true_claims=true_claims,
        true_claim_rate=_over(true_claims, claims),
    )


def economy_of(trials: Trials) -> Economy | None:
    solved = [one.score for some in trials.values() for one in some if one.score and one.score.outcome == "solved"]
    if not solved:
        return None
    return Economy(
        actions=round(fmean(score.moves for score in solved), 3),
        wrong_attempts=round(fmean(score.refused for score in solved), 3),
        seconds=round(fmean(score.seconds for score in solved), 3),
    )


def failures_of(trials: Trials) -> list[Failure]:
    messages = Counter(one.failure or "" for repeats in trials.values() for one in repeats if one.state == "failed")
    return [Failure(message=message, runs=runs) for message, runs in messages.most_common(MAX_FAILURE_MESSAGES)]


def _total(costs: Iterable[float | None]) -> float | None:
    each = list(costs)
    return None if None in each else round(fsum(filter(None, each)), DIGITS)


def _over(amount: float | None, count: int) -> float | None:
    return round(amount / count, DIGITS) if count and amount is not None else None
