"""How an entry with memory did, run by run. Its runs depend on each other, so nothing here has an interval."""

from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
from statistics import fmean

from arcade.storage.sweeps.results import SweepData, TrialResult
from arcade.storage.sweeps.schema import Score
from arcade.sweeps.results.schema import LearningCurve, LearningStep
from arcade.sweeps.suite.plan import Entry
from arcade.text import pluralize

MAX_CURVES = 24
MIN_FOR_HALVES = 4
"""Finished runs."""
ONE_SEQUENCE = (
    "These runs share a memory, so they are one sequence and not independent samples. Another order, or the same "
    "order again, may go differently."
)
NO_CONTROL = (
    "Levels differ in difficulty, so a change may be due to them. To tell, play the same levels without memory too."
)


def learning_curves(entries: Mapping[str, Entry], data: SweepData) -> list[LearningCurve]:
    """Each sweep began with an empty memory, so the sweeps of a leaderboard are not joined."""
    levels, found = {board.id: board.level for board in data.boards}, []
    for name, entry in entries.items():
        if not entry.config.remember:
            continue
        plain = next((other for other, one in entries.items() if _differs_only_in_memory(entry, one)), None)
        controls = data.trials[plain] if plain else {}
        sweeps: dict[str, list[tuple[TrialResult, str]]] = defaultdict(list)
        for board, trials in data.trials[name].items():
            for trial in trials:
                sweeps[trial.sweep].append((trial, board))
        for age, (sweep, played) in enumerate(reversed(sweeps.items())):
            ordered = enumerate(sorted(played, key=lambda pair: pair[0].number), 1)
            steps = [_step(at, levels[board], trial, controls.get(board, ())) for at, (trial, board) in ordered]
            curve = LearningCurve(entry=name, sweep=sweep, plain_entry=plain, steps=steps, sentence=_describe(steps))
            found.append((age, curve))
    return [curve for _, curve in sorted(found, key=lambda pair: pair[0])[:MAX_CURVES]]


def _differs_only_in_memory(entry: Entry, other: Entry) -> bool:
    return entry.differences(other) == ["memory"]


def _step(position: int, level: str, trial: TrialResult, controls: Sequence[TrialResult]) -> LearningStep:
    score, plain = trial.score, [one.score for one in controls if one.score]
    efficiencies = _efficiencies([*plain, score] if score else plain)
    return LearningStep(
        position=position,
        level=level,
        run=trial.run,
        solved=score.outcome == "solved" if score else None,
        moves=score.moves if score and score.outcome == "solved" else None,
        efficiency=efficiencies[-1] if score else None,
        plain_solved=_mean(one.outcome == "solved" for one in plain),
        plain_moves=_mean(one.moves for one in plain if one.outcome == "solved"),
        plain_efficiency=_mean(efficiencies[: len(plain)]),
    )


def _efficiencies(scores: Sequence[Score]) -> Sequence[float | None]:
    """Of one level's runs, all in one metric. With no par a loss has none either, or only losses would be shown."""
    for counts in ([(one.par, one.moves) for one in scores], [(one.difficulty, one.length) for one in scores]):
        known = [(par, length) for par, length in counts if par is not None and length is not None]
        if len(known) == len(scores):
            ratios = (round(par / length, 4) if length else 1 for par, length in known)
            return [ratio if one.outcome == "solved" else 0 for one, ratio in zip(scores, ratios, strict=True)]
    return [None] * len(scores)


def _mean(values: Iterable[float | None]) -> float | None:
    """Of those that are known."""
    known = [one for one in values if one is not None]
    return round(fmean(known), 4) if known else None


def _describe(steps: Sequence[LearningStep]) -> str:
    done = [step for step in steps if step.solved is not None]
    if not done:
        return "No run has finished yet."
    half = len(done) // 2
    parts = [("its", done)] if len(done) < MIN_FOR_HALVES else [("its first", done[:half]), ("its last", done[half:])]
    has_control = all(step.plain_solved is not None for step in done)
    sentences = []
    for name, some in parts:
        own = _result([bool(step.solved) for step in some], [step.efficiency for step in some])
        plain = _result([step.plain_solved for step in some], [step.plain_efficiency for step in some])
        beside = f", against {plain} on the same levels without memory" if has_control else ""
        sentences.append(f"In {name} {pluralize(len(some), 'run')} it solved {own}{beside}.")
    return " ".join([*sentences, *([] if has_control else [NO_CONTROL]), ONE_SEQUENCE])


def _result(solved: Sequence[float | None], efficiencies: Sequence[float | None]) -> str:
    efficiency, known = _mean(efficiencies), sum(one is not None for one in efficiencies)
    among = f" in the {known:,} with a par" if known < len(efficiencies) else ""
    return f"{_mean(solved) or 0:.0%}" + ("" if efficiency is None else f" (efficiency {efficiency:.0%}{among})")
