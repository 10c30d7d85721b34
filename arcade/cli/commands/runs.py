"""`arcade runs`, `arcade stop` and `arcade delete`."""

from collections.abc import Awaitable, Callable, Sequence
from typing import TYPE_CHECKING, Annotated

import typer

from arcade.cli.render.console import (
    AsCsv,
    AsJson,
    FormatOption,
    agent_label,
    out,
    outcome_label,
    print_records,
    run_cost,
)
from arcade.cli.render.table import print_table
from arcade.cli.stored import with_store
from arcade.errors import NotFound
from arcade.journal.values import Mode, Outcome

if TYPE_CHECKING:
    from arcade.storage.runs import RunSummary
    from arcade.storage.store import Store
    from arcade.sweeps.data.attempts import AttemptSummary


def runs(
    level: Annotated[str | None, typer.Option(help="Only this level's.")] = None,
    family: Annotated[str | None, typer.Option(help="Only this family's.")] = None,
    agent: Annotated[str | None, typer.Option(help="Only this agent's, such as planner.")] = None,
    mode: Annotated[Mode | None, typer.Option(help="Only runs in this mode.")] = None,
    outcome: Annotated[Outcome | None, typer.Option(help="Only runs that ended this way.")] = None,
    parent: Annotated[str | None, typer.Option(metavar="RUN", help="Only the forks of this run.")] = None,
    sweep: Annotated[str | None, typer.Option(help="Only the attempts of this sweep, or of a suite's sweeps.")] = None,
    limit: Annotated[int | None, typer.Option(min=1, max=10**9, help="Only the newest.")] = None,
    form: FormatOption = "table",
    as_json: AsJson = False,
    as_csv: AsCsv = False,
) -> None:
    """List the stored runs, newest first."""
    from arcade.storage.listing import RunFilter, list_runs
    from arcade.storage.runs import RunSummary

    only = RunFilter(level=level, family=family, agent=agent, mode=mode, outcome=outcome, parent=parent)
    model, headers = RunSummary, ["Run", "Level", "Agent", "Mode", "Outcome", "Moves", "Cost", ""]
    found: Sequence[RunSummary]
    if sweep is None:
        found = with_store(lambda store: list_runs(store, only, limit))
        rows = map(_row, found)
    else:
        from arcade.sweeps.data.attempts import AttemptSummary, list_attempts

        found = attempts = with_store(lambda store: list_attempts(store, sweep, only, limit))
        model, rows = AttemptSummary, map(_attempt_row, attempts)
        headers[1:1] = "Variant", "Repeat", "Attempt"
    if (form := "json" if as_json else "csv" if as_csv else form) != "table":
        print_records(model, found, form)
    elif found:
        print_table(headers, rows)
    else:
        is_filtered = sweep or only != RunFilter()
        out.print("No run matches." if is_filtered else "No runs yet. Start one with: arcade run LEVEL")


def stop(
    name: Annotated[str, typer.Argument(metavar="ID", help="Of a run or a sweep.")],
    abandon_failed: Annotated[
        bool,
        typer.Option(
            "--abandon-failed",
            help="Give up a sweep's failed runs that hold back secret seeds, or later runs with memory, for good.",
        ),
    ] = False,
) -> None:
    """Stop a run or a sweep, whoever owns it and whichever process drives it."""
    from arcade.storage.sweeps import lifecycle

    async def whichever(store: "Store") -> None:
        try:
            await lifecycle.stop(store, (await lifecycle.summary(store, name)).id, "The operator stopped it.")
        except NotFound:
            if abandon_failed:
                raise
            await store.request_stop((await store.summary(name)).id)
        if abandon_failed:
            await lifecycle.abandon_failed(store, name)

    _with_id(whichever, "sweep" if abandon_failed else "run or sweep")
    out.print(f"Stopped {name}{', and abandoned any failed runs that held others back' if abandon_failed else ''}")


def _with_id(act: Callable[["Store"], Awaitable[None]], kinds: str) -> None:
    try:
        with_store(act)
    except NotFound:
        raise NotFound(f"There is no {kinds} with that id.") from None


def delete(name: Annotated[str, typer.Argument(metavar="ID", help="Of a run, a sweep or an upload.")]) -> None:
    """Delete a run or a sweep that has ended, or an upload, whoever owns it."""
    from arcade.storage.retention import delete_run, delete_sweep, delete_upload

    async def whichever(store: "Store") -> None:
        if not (name.isprintable() and (await delete_upload(store, name) or await delete_sweep(store, name))):
            await delete_run(store, name)

    _with_id(whichever, "run, sweep or upload")
    out.print(f"Deleted {name}")


def _attempt_row(run: "AttemptSummary") -> list[str]:
    name, *rest = _row(run)
    return [name, *(str(cell or "") for cell in (run.variant, run.repeat, run.attempt)), *rest]


def _row(run: "RunSummary") -> list[str]:
    called = bool(run.tokens or run.estimated_tokens)
    cost = run_cost(run.cost_usd, run.estimated_usd, at_most=run.cost_at_most, called=called)
    facts = {"fork": run.parent, "memory": run.memory, "imported": run.imported, "published": run.published}
    marks = ", ".join(mark for mark, holds in facts.items() if holds)
    agent = agent_label(run.agent, run.agent_kind, run.agent_name, run.played_by)
    mode, cost = ("", "none") if run.played_by == "person" else (run.mode, cost)
    outcome = outcome_label(run.outcome) if run.outcome else "in play"
    outcome += f" ({run.cause})" if run.cause in ("provider", "service") else ""
    return [run.id, run.level, agent, mode, outcome, str(run.moves), cost, marks]
