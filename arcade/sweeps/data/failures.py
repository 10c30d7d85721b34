"""How each variant fails: the endings and mistakes in its finished runs' reviews, counted by kind."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from contextlib import aclosing
from functools import partial
from typing import Any, NamedTuple, get_args

from arcade.journal.values import Record
from arcade.quotas import Visitor
from arcade.reviews.jobs import any_stored_review
from arcade.reviews.report import Category, Mistake
from arcade.storage.store import Store
from arcade.sweeps.data.batches import Batch, read_batches
from arcade.sweeps.data.selection import SelectedRun, Selection

CATEGORIES: tuple[Category, ...] = get_args(Category)


class Moment(Record):
    """One mistake. The run's page opens there at `/runs/RUN#eSEQ`."""

    run: str
    level: str
    branch: str
    seq: int
    text: str


class KindCount(Record):
    kind: str
    """Such as `crate in a corner`."""
    count: int
    runs: int
    """That have at least one."""
    moments: list[Moment]
    """Level by level. Fewer than `count` only if a limit was asked for."""


class CategoryCount(Record):
    category: Category
    count: int
    runs: int
    """That have at least one."""
    undecided: int
    """Runs in which the searches could not tell whether there was one, or one more."""
    kinds: list[KindCount]
    """The commonest first."""


class VariantFailures(Record):
    id: str
    """Of its entry in the results."""
    label: str
    reviewed: int
    """The finished runs that are counted."""
    unfinished: int
    """Not counted: waiting, in play, stopped, or failed through no fault of the agent."""
    withheld: int
    """Not counted yet, because they share a secret seed with a run that has not ended."""
    unreviewed: int
    """Not counted, because they have no review."""
    categories: list[CategoryCount]
    """Every category, in the same order for each variant."""


class FailureReport(Record):
    """How each variant of a sweep fails."""

    id: str
    """Of the sweep or the suite."""
    variants: list[VariantFailures]
    """Each has a count for each category, which has one for each kind, which has its moments."""

    @property
    def counts(self) -> list[dict[str, Any]]:
        """A row for each variant and category, with its `count`, `runs`, `undecided` and `reviewed`."""
        return [
            {"variant": variant.label, **one.model_dump(exclude={"kinds"}), "reviewed": variant.reviewed}
            for variant in self.variants
            for one in variant.categories
        ]

    @property
    def moments(self) -> list[dict[str, Any]]:
        """A row for each mistake: its `variant`, `category`, `kind`, `run`, `level`, `branch`, `seq` and `text`."""
        return [
            {"variant": variant.label, "category": one.category, "kind": kind.kind, **dict(moment)}
            for variant in self.variants
            for one in variant.categories
            for kind in one.kinds
            for moment in kind.moments
        ]


class _Findings(NamedTuple):
    """Of one run."""

    counts: Counter[tuple[Category, str]]
    mistakes: Sequence[Mistake]
    """Up to the limit, for each kind."""
    undecided: Sequence[Category]


class _Tally:
    """Of one variant. A count's key is a category, or a category and a kind."""

    def __init__(self, limit: int | None) -> None:
        self._limit = limit
        self.states = Counter[str]()
        self._counts = Counter[tuple[Category, str]]()
        self._runs = Counter[object]()
        self._undecided = Counter[Category]()
        self._moments: dict[tuple[Category, str], list[Moment]] = defaultdict(list)

    def add(self, run: SelectedRun, found: _Findings) -> None:
        self._counts += found.counts
        self._runs.update([*found.counts, *{category for category, _ in found.counts}])
        self._undecided.update(found.undecided)
        for one in found.mistakes:
            if len(moments := self._moments[one.category, one.kind]) != self._limit:
                place = {"run": run.id, "level": run.level, "branch": one.branch, "seq": one.seq}
                moments.append(Moment.model_validate(place | {"text": one.text}))

    def category(self, category: Category) -> CategoryCount:
        kinds = [
            KindCount(kind=key[1], count=count, runs=self._runs[key], moments=self._moments[key])
            for key, count in self._counts.most_common()
            if key[0] == category
        ]
        count, runs, undecided = sum(one.count for one in kinds), self._runs[category], self._undecided[category]
        return CategoryCount(category=category, count=count, runs=runs, undecided=undecided, kinds=kinds)


def counted_runs(selection: Selection) -> list[SelectedRun]:
    """A run that a stop or a fault cut short is no agent's loss."""
    return [run for run in selection.runs if run.solved is not None and run.is_open]


async def count_failures(store: Store, visitor: Visitor, selection: Selection, limit: int | None) -> FailureReport:
    """From the reviews that are stored. `limit` bounds the moments of each variant and kind."""
    tallies = {name: _Tally(limit) for name in selection.variants}
    for run in selection.runs:
        if run.solved is None or not run.is_open:
            tallies[run.variant_id or ""].states["unfinished" if run.solved is None else "withheld"] += 1
    runs = iter(counted := counted_runs(selection))
    async with aclosing(read_batches(store, visitor, counted, partial(_findings, limit=limit))) as batches:
        async for batch in batches:
            for found, run in zip(batch, runs, strict=False):
                tally = tallies[run.variant_id or ""]
                tally.states["reviewed" if found else "unreviewed"] += 1
                if found:
                    tally.add(run, found)
    variants = [
        VariantFailures(
            id=name,
            label=selection.variants[name],
            **{state: tally.states[state] for state in ("reviewed", "unfinished", "withheld", "unreviewed")},
            categories=list(map(tally.category, CATEGORIES)),
        )
        for name, tally in tallies.items()
    ]
    return FailureReport(id=selection.id, variants=variants)


def _findings(store: Store, runs: Batch, limit: int | None) -> list[_Findings | None]:
    packed = (any_stored_review(store, run.attempts[-1].id) for run in runs)
    reviews = (one.without_moves() if one else None for one in packed)
    return [_summed_up(one.mistakes, one.undecided, limit) if one else None for one in reviews]


def _summed_up(mistakes: Iterable[Mistake], undecided: Sequence[Category], limit: int | None) -> _Findings:
    counts, kept = Counter[tuple[Category, str]](), list[Mistake]()
    for one in mistakes:
        counts[one.category, one.kind] += 1
        if limit is None or counts[one.category, one.kind] <= limit:
            kept.append(one)
    return _Findings(counts, kept, undecided)
