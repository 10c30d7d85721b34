"""The metrics of one entry's trials, and solve rates by difficulty."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from math import fsum
from statistics import fmean, median, median_low
from typing import Literal

from arcade.storage.sweeps.results import SuiteLevel, SweepData, TrialResult, Trials
from arcade.storage.sweeps.schema import Assistance
from arcade.sweeps.results.intervals import DIGITS, rate
from arcade.sweeps.results.schema import Band, Curve, Economy, Estimate, Failure, Figures
from puzzles.registry import FAMILIES

MAX_FAILURE_MESSAGES = 10
MAX_BANDS = 5


def solved_shares(trials: Trials) -> dict[str, float]:
    """By board, for those with a finished run."""
    return {
        board: sum(wins) / len(wins)
        for board, repeats in trials.items()
        if (wins := [one.score.outcome == "solved" for one in repeats if one.score])
    }


def share_bounds(runs: Sequence[TrialResult]) -> tuple[float, float]:
    """The share of these that is solved if all the unfinished ones are lost, and if none is."""
    solved = sum(one.score.outcome == "solved" for one in runs if one.score)
    return solved / len(runs), (solved + sum(not one.score for one in runs)) / len(runs)


def solve_rate(trials: Trials) -> Estimate | None:
    """None while a run is stopped: without it, the rate would be of the runs that somebody let finish."""
    shares = list(solved_shares(trials).values())
    return rate(shares) if shares and not any(one.stopped for runs in trials.values() for one in runs) else None


def mean_costs(trials: Trials) -> dict[str, float]:
    """By board, for those whose finished runs all have a measured cost."""
    costs = {board: [one.play_usd for one in repeats if one.score] for board, repeats in trials.items()}
    return {board: total / len(each) for board, each in costs.items() if each and (total := _total(each)) is not None}


def mean_moves(trials: Trials, field: Literal["moves", "all_moves"]) -> dict[str, float]:
    """By board, over its solved runs."""
    moves = {
        board: [getattr(one.score, field) for one in repeats if one.score and one.score.outcome == "solved"]
        for board, repeats in trials.items()
    }
    return {board: fmean(each) for board, each in moves.items() if each and None not in each}


def assistance_of(runs: Iterable[TrialResult]) -> Assistance | None:
    """Over the finished runs. None if it was not recorded for one of them."""
    each = [one.score.assistance for one in runs if one.score]
    if None in each:
        return None
    return Assistance(**{name: sum(getattr(one, name) for one in each) for name in Assistance.model_fields})


def figures_of(trials: Trials) -> Figures:
    played = [one for repeats in trials.values() for one in repeats]
    scores = [one.score for one in played if one.score]
    solved = [score for score in scores if score.outcome == "solved"]
    least, most = zip(*map(share_bounds, trials.values()), strict=True)
    over_par = [score.moves / score.par for score in solved if score.par]
    fatal = [score.fatal for score in scores if score.fatal is not None]
    claims, true_claims = sum(score.claims for score in scores), sum(score.true_claims for score in scores)
    spent = _total(one.spent_usd for one in played)
    stopped = sum(one.stopped for one in played)
    cost = None if stopped else _total(one.play_usd for one in played if one.score)
    assistance = assistance_of(played)
    return Figures(
        levels=len(trials),
        levels_done=len(solved_shares(trials)),
        partial=len(scores) < len(played),
        runs=len(played),
        done=len(scores),
        solved=len(solved),
        endings=dict(Counter(score.ending for score in scores).most_common()),
        failed=sum(one.state == "failed" for one in played),
        stopped=stopped,
        attempts=sum(one.attempts for one in played),
        cut_offs=_count(one.cut_offs for one in played),
        faults=_count(one.faults for one in played),
        solve_rate=solve_rate(trials),
        solve_rate_least=round(fmean(least), DIGITS),
        solve_rate_most=round(fmean(most), DIGITS),
        moves_over_par=fmean(over_par) if over_par else None,
        par_runs=len(over_par),
        mean_moves=_ratio(sum(score.moves for score in solved), len(solved)),
        mean_all_moves=_ratio(_count(score.all_moves for score in solved), len(solved)),
        spent_usd=spent,
        reserved_usd=None if spent is None else _total(one.reserved_usd for one in played),
        lost_usd=None if spent is None else _total(one.lost_usd for one in played),
        cost_per_run_usd=_ratio(cost, len(scores)),
        cost_per_solve_usd=_ratio(cost, len(solved)),
        cost_at_most=any(one.cost_at_most for one in played),
        median_seconds=round(median(score.seconds for score in scores), 3) if scores else None,
        fatal_rate=_ratio(sum(fatal), len(fatal)),
        fatal_known=len(fatal),
        claims=claims,
        true_claims=true_claims,
        true_claim_rate=_ratio(true_claims, claims),
        explorers_sent=assistance and assistance.explorers_sent,
        explorers_adopted=assistance and assistance.explorers_adopted,
        helpers_run=assistance and assistance.helpers_run,
        helper_move_share=assistance and (_ratio(assistance.helper_moves, assistance.moves) or 0),
    )


def economy_of(trials: Trials) -> Economy | None:
    solved = [one.score for some in trials.values() for one in some if one.score and one.score.outcome == "solved"]
    if not solved:
        return None
    return Economy(
        actions=round(fmean(score.moves if score.length is None else score.length for score in solved), 3),
        wrong_attempts=round(fmean(score.refused for score in solved), 3),
        seconds=round(fmean(score.seconds for score in solved), 3),
    )


def failures_of(trials: Trials) -> list[Failure]:
    messages = Counter(one.failure or "" for repeats in trials.values() for one in repeats if one.state == "failed")
    return [Failure(message=message, runs=runs) for message, runs in messages.most_common(MAX_FAILURE_MESSAGES)]


def difficulty_of(board: SuiteLevel, data: SweepData) -> int | None:
    """One number for all entries. A level that each secret seed changes gets the median of its runs."""
    scores = (one.score for trials in data.trials.values() for one in trials.get(board.id, ()))
    found = [score.difficulty for score in scores if score and score.difficulty is not None]
    return median_low(found) if found else board.par.get(_graded_metric(board.family))


def curves(data: SweepData, difficulties: Mapping[str, int | None]) -> list[Curve]:
    families: dict[str, list[str]] = defaultdict(list)
    for board in data.boards:
        families[board.family].append(board.id)

    def band(boards: Mapping[str, int]) -> Band:
        played = {entry: {one: own[one] for one in boards if one in own} for entry, own in data.trials.items()}
        rates = {entry: rate for entry, own in played.items() if (rate := solve_rate(own))}
        return Band(least=min(boards.values()), most=max(boards.values()), levels=len(boards), solve_rates=rates)

    found = []
    for family, boards in families.items():
        known = {board: length for board in boards if (length := difficulties[board]) is not None}
        bands = [band(some) for some in _banded(known)]
        found.append(
            Curve(family=family, metric=_graded_metric(family), bands=bands, unknown_levels=len(boards) - len(known))
        )
    return found


def _banded(lengths: Mapping[str, int]) -> list[dict[str, int]]:
    """In bands of about equal size, easiest first. Equally hard levels stay together."""
    bands: dict[int, dict[str, int]] = defaultdict(dict)
    band_of: dict[int, int] = {}
    for place, (board, length) in enumerate(sorted(lengths.items(), key=lambda pair: pair[1])):
        bands[band_of.setdefault(length, place * MAX_BANDS // len(lengths))][board] = length
    return list(bands.values())


def _graded_metric(family: str) -> str:
    return list(FAMILIES[family].metrics)[-1] if family in FAMILIES else "moves"


def _total(costs: Iterable[float | None]) -> float | None:
    each = list(costs)
    return None if None in each else round(fsum(filter(None, each)), DIGITS)


def _count(counts: Iterable[int | None]) -> int | None:
    each = list(counts)
    return None if None in each else sum(filter(None, each))


def _ratio(amount: float | None, count: int) -> float | None:
    return round(amount / count, DIGITS) if count and amount is not None else None
