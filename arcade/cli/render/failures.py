"""How each variant of a sweep fails, for a person to read."""

from collections.abc import Iterator

from arcade.cli.render.console import out, plain
from arcade.reviews.report import Category
from arcade.sweeps.data.failures import CategoryCount, FailureReport, KindCount, VariantFailures
from arcade.text import pluralize

TITLES: dict[Category, str] = {
    "unsolved": "Unsolved",
    "fatal_move": "Fatal moves",
    "false_claim": "False claims",
    "ignored_report": "Good reports ignored",
    "loop": "Loops",
    "cut_off": "Cut-offs",
}
WIDTH = 34
"""Of the names before the counts."""


def print_failures(report: FailureReport, address: str) -> None:
    """`address` is where the web app is served."""
    for variant in report.variants:
        _print(variant.label, "bold underline")
        _print(" ".join(_scope(variant)), "dim")
        for category in variant.categories if variant.reviewed else ():
            _print_category(category, variant.reviewed, address)
        out.print()
    categories = [category for variant in report.variants for category in variant.categories]
    kinds = [kind for category in categories for kind in category.kinds]
    if kinds:
        _print("The links open while `arcade serve` runs. To see a run's moves here: arcade review RUN", "dim")
    if any(kind.count > len(kind.moments) for kind in kinds):
        _print("--all lists every moment.", "dim")
    if any(category.undecided for category in categories):
        _print("A longer search, with --seconds, may tell more.", "dim")


def _scope(variant: VariantFailures) -> Iterator[str]:
    yield f"{pluralize(variant.reviewed, 'finished run')} reviewed."
    left_out = {
        "unfinished, or failed through no fault of the agent": variant.unfinished,
        "withheld until the runs that share their secret seed are finished or abandoned": variant.withheld,
        "that cannot be replayed here": variant.unreviewed,
    }
    if any(left_out.values()):
        yield f"Not counted: {'; '.join(f'{count:,} {why}' for why, count in left_out.items() if count)}."


def _print_category(category: CategoryCount, reviewed: int, address: str) -> None:
    unknown = f"; the solver could not tell in {pluralize(category.undecided, 'run')}" if category.undecided else ""
    _print(_counted(f"  {TITLES[category.category]}", category, reviewed) + unknown, "bold" if category.count else "")
    for kind in category.kinds:
        _print(_counted(f"    {kind.kind}", kind, reviewed))
        for moment in kind.moments:
            _print(f"      {moment.level}, {moment.branch}: {moment.text}")
            _print(f"        {address}/runs/{moment.run}#e{moment.seq}", "dim")
        if more := kind.count - len(kind.moments):
            _print(f"      and {more:,} more", "dim")


def _counted(name: str, counted: CategoryCount | KindCount, reviewed: int) -> str:
    runs = f" in {counted.runs:,} of {pluralize(reviewed, 'run')}" if counted.count else ""
    return f"{name:{WIDTH}} {counted.count:>6,}{runs}"


def _print(text: str, style: str = "") -> None:
    out.print(plain(text, style), soft_wrap=True)
