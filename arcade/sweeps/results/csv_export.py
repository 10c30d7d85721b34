"""Results as CSV: a row for each entry and family, after the entry's own for all families."""

from collections.abc import Iterator

from arcade.journal.values import RunLimits
from arcade.sweeps.results.schema import Economy, EntryResult, Figures, Results
from arcade.text import csv_text

ALL = "all"
_ENTRY = (
    *("label", "agent", "mode", "observation", "lessons", "effort", "endpoint"),
    *("baseline", "user_price", "free", "group", "arcade_version", "prompts_hash", "sandbox", "plugin"),
    *("variant", "description", "temperature", "top_p"),
    *("explorer_agent", "explorer_effort", "explorer_temperature", "explorer_top_p", "explorer_endpoint"),
    "remember",
)
_ENDINGS = {
    "gave_up": "gave_up",
    "out_of_budget": "out_of_budget",
    "agent_failed": "failed",
    "wrong_answer": "wrong_answer",
}
_PLAIN = tuple(name for name in Figures.model_fields if name not in ("solve_rate", "endings"))
COLUMNS = (
    *("suite", "name", "version", "sweep", "entry", *_ENTRY, "family", "rank"),
    *("solve_rate", "solve_rate_low", "solve_rate_high", *_PLAIN, *_ENDINGS, *RunLimits.model_fields),
    *(f"escape_{name}" for name in Economy.model_fields),
)


def results_csv(results: Results) -> str:
    return csv_text(COLUMNS, result_rows(results))


def result_rows(results: Results) -> Iterator[list[object]]:
    return (row for entry in results.entries for row in _rows(results, entry))


def _rows(results: Results, entry: EntryResult) -> Iterator[list[object]]:
    suite = results.suite
    for family, figures in {ALL: entry.overall, **entry.families}.items():
        rate = figures.solve_rate
        yield [
            *(suite.id, suite.name, suite.version, results.sweep and results.sweep.id, entry.id),
            *(getattr(entry, name) for name in _ENTRY),
            *(family, entry.rank if family == ALL else None),
            *((rate.value, rate.low, rate.high) if rate else (None, None, None)),
            *(getattr(figures, name) for name in _PLAIN),
            *(figures.endings.get(outcome, 0) for outcome in _ENDINGS.values()),
            *dict(entry.limits).values(),
            *(getattr(entry.economy if family == ALL else None, name, None) for name in Economy.model_fields),
        ]
