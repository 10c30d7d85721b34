"""How hard each level is, and how solve rates fall as levels get harder."""

from collections import defaultdict
from collections.abc import Mapping
from statistics import median_low

from arcade.sweeps.results.load import SuiteLevel, SweepData
from arcade.sweeps.results.metrics import solve_rate
from arcade.sweeps.results.schema import Band, Curve
from puzzles.registry import FAMILIES

MAX_BANDS = 5


def difficulty_of(board: SuiteLevel, evidence: SweepData) -> int | None:
    """One number for all entries. A level that is dealt anew for each run gets the middle of its deals."""
    scores = (one.score for trials in evidence.trials.values() for one in trials.get(board.id, ()))
    found = [score.difficulty for score in scores if score and score.difficulty is not None]
    return median_low(found) if found else board.par.get(_metric(board.family))


def curves(evidence: SweepData, difficulties: Mapping[str, int | None]) -> list[Curve]:
    families: dict[str, list[str]] = defaultdict(list)
    for board in evidence.boards:
        families[board.family].append(board.id)

    def band(boards: Mapping[str, int]) -> Band:
        played = {entry: {one: own[one] for one in boards if one in own} for entry, own in evidence.trials.items()}
        rates = {entry: rate for entry, own in played.items() if (rate := solve_rate(own))}
        return Band(least=min(boards.values()), most=max(boards.values()), levels=len(boards), solve_rates=rates)

    found = []
    for family, boards in families.items():
        known = {board: length for board in boards if (length := difficulties[board]) is not None}
        bands = [band(some) for some in _banded(known)]
        found.append(Curve(family=family, metric=_metric(family), bands=bands, unknown_levels=len(boards) - len(known)))
    return found


def _banded(lengths: Mapping[str, int]) -> list[dict[str, int]]:
    """In bands of about equal size, easiest first. Equally hard levels stay together."""
    bands: dict[int, dict[str, int]] = defaultdict(dict)
    band_of: dict[int, int] = {}
    for place, (board, length) in enumerate(sorted(lengths.items(), key=lambda pair: pair[1])):
        bands[band_of.setdefault(length, place * MAX_BANDS // len(lengths))][board] = length
    return list(bands.values())


def _metric(family: str) -> str:
    """The one that its runs are graded in."""
    return list(FAMILIES[family].metrics)[-1]
