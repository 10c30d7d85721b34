"""Results for a person to read, in 80 columns."""

from collections.abc import Iterator, Mapping, Sequence

from rich.padding import Padding

from arcade.cli.render.console import out, plain
from arcade.cli.render.cost_plot import cost_plot, letters
from arcade.cli.render.learning_plot import learning_plot
from arcade.cli.render.table import print_table
from arcade.journal.values import RunLimits, has_helpers
from arcade.money import dollars
from arcade.sweeps.results.schema import EntryResult, Figures, Group, Results
from arcade.sweeps.suite.traits import MODEL_LIMITS, OFFICIAL
from arcade.text import pluralize

HEADER = ("", "Solved", "Rate (95%)", "Par", "$/solve", "Time", "Fatal", "Claims")
MAX_SENTENCES = 15
MAX_MESSAGES = 3
NONE = "-"
ENDINGS = {
    "gave_up": "gave up",
    "out_of_budget": "hit a limit",
    "failed": "refused, crashed or made no valid call",
    "wrong_answer": "gave a wrong answer",
}
KEY = (
    "Rate weighs each level the same. Par is moves over the fewest possible, Time is the median, Fatal is the share "
    "of runs that lost the board or answered wrongly, and Claims is the share of explorers' claims that were true. "
    "Cut-offs are replies that reached their limit, and faults are provider calls that failed."
)


def print_leaderboard(results: Results) -> None:
    suite, entries = results.suite, {entry.id: entry for entry in results.entries}
    offset = f", seed offset {suite.seed_offset}" if suite.seed_offset else ""
    _print_line(f"{suite.name}, version {suite.version}{offset}: {pluralize(suite.levels, 'level')}", "bold")
    _print_line(
        f"{f'Sweep {results.sweep.id}' if results.sweep else pluralize(suite.sweeps, 'sweep')} of suite {suite.id}",
        "dim",
    )
    rows = [HEADER, *(row for entry in results.entries for row in _rows(entry))]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    for group in results.groups:
        _print_group(group, entries, widths)
    out.print()
    _print_line(KEY, "dim")
    if len(results.entries) > 1 and any(entry.variant for entry in results.entries):
        _print_side_by_side(results.entries)
    for curve in results.learning:
        out.print()
        _print_line(f"Does it learn? {entries[curve.entry].label}", "bold underline")
        if not results.sweep:
            _print_line(f"Sweep {curve.sweep}", "dim")
        for line in learning_plot(curve):
            out.print(plain(line), soft_wrap=True)
        _print_line(curve.sentence)
    if results.comparisons:
        out.print()
        _print_line("Compared on the levels that both finished", "bold")
    for comparison in results.comparisons[:MAX_SENTENCES]:
        out.print()
        _print_line(comparison.sentence)
    if len(results.comparisons) > MAX_SENTENCES:
        out.print()
        _print_line(f"--json gives {pluralize(len(results.comparisons) - MAX_SENTENCES, 'more comparison')}.", "dim")
    if results.pairs_left_out:
        _print_line(f"Not compared: {pluralize(results.pairs_left_out, 'further pair')}.", "dim")


def _print_group(group: Group, entries: Mapping[str, EntryResult], widths: Sequence[int]) -> None:
    def print_row(row: Sequence[str], style: str = "") -> None:
        cells = [row[0].ljust(widths[0]), *map(str.rjust, row[1:], widths[1:])]
        out.print(plain("  " + "  ".join(cells), style), soft_wrap=True)

    out.print()
    _print_line(", ".join(_settings(group)), "bold underline")
    print_row(HEADER, "bold")
    for entry in (entries[name] for name in (*group.entries, group.baseline) if name):
        place = "Baseline, no model:" if entry.baseline else f"{entry.rank}." if entry.rank else "Unranked:"
        _print_line(f"{place} {entry.label}", "bold")
        if entry.variant:
            _print_line(entry.description, indent=2)
        for row in _rows(entry):
            print_row(row)
        for note in _notes(entry):
            _print_line(note, "dim", indent=2)


def _print_side_by_side(entries: Sequence[EntryResult]) -> None:
    """Variants often rank in different groups, and are still meant to be read together."""
    lettered = dict(zip(letters(), entries, strict=False))
    out.print()
    _print_line("Side by side", "bold underline")
    rows = [
        [f"{letter} {entry.label}", _rate(entry.overall), _cost_of_a_run(entry), *_moves(entry.overall)]
        for letter, entry in lettered.items()
    ]
    print_table(["Variant", "Rate (95%)", "$/run", "Real moves", "All moves"], rows)
    _print_line("Moves are means over solved runs. All moves counts every branch.", "dim")
    if lines := cost_plot({letter: entry.overall for letter, entry in lettered.items()}):
        out.print()
        _print_line("Solve rate against cost", "bold")
        for line in lines:
            out.print(plain(line), soft_wrap=True)


def _cost_of_a_run(entry: EntryResult) -> str:
    if entry.free or entry.baseline:
        return "free"
    each = entry.overall.cost_per_run_usd
    return NONE if each is None else _dollars(each, entry.overall)


def _moves(figures: Figures) -> list[str]:
    return [NONE if mean is None else f"{mean:,.1f}" for mean in (figures.mean_moves, figures.mean_all_moves)]


def _settings(group: Group) -> Iterator[str]:
    yield f"Mode {group.mode}"
    if group.remember:
        yield "in order with memory"
    if group.observation:
        yield f"observation {group.observation}"
    limits = ((name, value) for name, value in group.limits if group.entries or name not in MODEL_LIMITS)
    yield from (f"{name} {value:.12g}" for name, value in limits if value != getattr(RunLimits(), name))
    if has_helpers(group.mode):
        yield f"sandbox {group.sandbox or 'unknown'}"
    yield f"arcade version {group.arcade_version or 'unknown'}"
    if group.endpoint:
        yield "at the providers' own addresses" if group.endpoint == OFFICIAL else f"at {group.endpoint}"
    if address := group.explorer_endpoint:
        yield "explorers at their provider's own address" if address == OFFICIAL else f"explorers at {address}"


def _rows(entry: EntryResult) -> list[Sequence[str]]:
    parts = {"all": entry.overall, **entry.families} if len(entry.families) > 1 else entry.families
    return [(name, *_cells(figures, free=entry.free)) for name, figures in parts.items()]


def _cells(figures: Figures, *, free: bool) -> Sequence[str]:
    seconds = figures.median_seconds
    return (
        f"{figures.solved}/{figures.done}",
        _rate(figures),
        NONE if figures.moves_over_par is None else f"{figures.moves_over_par:.2f}x",
        "free" if free else _cost_of_a_solve(figures),
        NONE if seconds is None else _time(seconds),
        _percent(figures.fatal_rate),
        _percent(figures.true_claim_rate),
    )


def _rate(figures: Figures) -> str:
    if rate := figures.solve_rate:
        return f"{_percent(rate.value)} {f'({_whole(rate.low)}-{_whole(rate.high)})':>8}"
    return _bounds(figures) if figures.done else NONE


def _whole(share: float) -> int:
    """As a percentage. A half rounds up, as it does in the page."""
    return int(share * 100 + 0.5)


def _bounds(figures: Figures) -> str:
    return f"{_percent(figures.solve_rate_least)} to {_percent(figures.solve_rate_most)}"


def _time(seconds: float) -> str:
    return f"{seconds:.{int(seconds < 100)}f}s"


def _cost_of_a_solve(figures: Figures) -> str:
    if (each := figures.cost_per_solve_usd) is None:
        return "unknown" if not figures.stopped and (figures.solved or figures.spent_usd is None) else NONE
    return _dollars(each, figures)


def _dollars(each: float, figures: Figures) -> str:
    return "<0.0001" if 0 < each < 0.0001 else f"{'<=' if figures.cost_at_most else ''}{each:.4f}"


def _percent(share: float | None) -> str:
    """Rounding never makes it all or none."""
    if share is None:
        return NONE
    return "<1%" if 0 < share < 0.01 else ">99%" if 0.99 < share < 1 else f"{_whole(share)}%"


def _notes(entry: EntryResult) -> Iterator[str]:
    figures = entry.overall
    if figures.levels_done < figures.levels:
        yield f"Partial: it finished {figures.levels_done:,} of {pluralize(figures.levels, 'level')}."
    if unplayed := figures.runs - figures.done - figures.failed:
        yield f"Not finished yet: {unplayed:,} of {pluralize(figures.runs, 'run')}."
    if figures.stopped:
        yield f"Stopped midway: {pluralize(figures.stopped, 'run')}. So it has no rate or cost of a solve yet."
    if figures.partial and figures.done:
        yield f"With every run finished, its rate will be from {_bounds(figures)}."
    if lost := [f"{runs:,} {ENDINGS.get(end, end)}" for end, runs in figures.endings.items() if end != "solved"]:
        yield f"Not solved: {', '.join(lost)}."
    if entry.caveat:
        yield entry.caveat
    if mean := entry.economy:
        took = f"{mean.actions:.1f} actions, {mean.wrong_attempts:.1f} wrong attempts and {_time(mean.seconds)}"
        yield f"On average a solve took {took}."
    yield f"Attempts {figures.attempts:,}, cut-offs {_number(figures.cut_offs)}, faults {_number(figures.faults)}."
    if figures.done:
        helped = "unknown" if figures.helper_move_share is None else _percent(figures.helper_move_share)
        sent, adopted = _number(figures.explorers_sent), _number(figures.explorers_adopted)
        yield f"Explorers sent {sent}, adopted {adopted}. Moves from helpers {helped}."
    if figures.mean_moves is not None:
        real, every = _moves(figures)
        branches = f", and {every} on all branches" if every not in (real, NONE) else ""
        yield f"A solve took {real} real moves{branches}."
    if not entry.baseline:
        yield _spending(entry)
    if figures.failed:
        yield f"The service failed {pluralize(figures.failed, 'run')}, left out above:"
        for failure in entry.failures[:MAX_MESSAGES]:
            yield f"{failure.runs:,} x {failure.message[:300]}"
        if others := figures.failed - sum(failure.runs for failure in entry.failures[:MAX_MESSAGES]):
            yield f"{others:,} with other messages"


def _number(value: int | None) -> str:
    return "unknown" if value is None else f"{value:,}"


def _spending(entry: EntryResult) -> str:
    figures = entry.overall
    if entry.free:
        return "It is free: a local server with no key." if entry.endpoint else "It calls no model, so it is free."
    if figures.spent_usd is None:
        return "Its price is unknown."
    bound = "at most " if figures.cost_at_most else ""
    wasted = f", {bound}{dollars(figures.lost_usd)} of it outside its finished runs" if figures.lost_usd else ""
    source = " Its price is assumed." if bound else " A user supplied its price." if entry.user_price else ""
    reserved = f" Held in reserve: {dollars(figures.reserved_usd)}." if figures.reserved_usd else ""
    return f"Spent {bound}{dollars(figures.spent_usd)}{wasted}.{reserved}{source}"


def _print_line(text: str, style: str = "", indent: int = 0) -> None:
    """In a pipe a line stays whole, for grep."""
    if out.is_terminal:
        out.print(Padding(plain(text, style), (0, 0, 0, indent), expand=False), width=min(out.width, 100))
    else:
        out.print(plain(" " * indent + text), soft_wrap=True)
