"""`arcade runs` and `arcade export`: the stored runs."""

import sys
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from arcade.cli.stored import ask_store
from arcade.cli.terminal import AsJson, agent_label, dollars, out, print_json, print_table
from arcade.errors import BadInput

if TYPE_CHECKING:
    from arcade.journal.store import Store


def runs(as_json: AsJson = False) -> None:
    """List the stored runs, newest first."""
    found = ask_store(lambda store: store.recent())
    if as_json:
        for run in found:
            print_json(run.model_dump(mode="json"))
    elif found:
        print_table(
            ["Run", "Level", "Agent", "Mode", "Outcome", "Moves", "Cost"],
            (
                [
                    run.id,
                    run.level,
                    agent_label(run.agent),
                    run.mode,
                    run.outcome or "in play",
                    str(run.moves),
                    dollars(run.cost_usd) + (f" + {dollars(run.estimated_usd)} estimated" if run.estimated_usd else ""),
                ]
                for run in found
            ),
        )
    else:
        out.print("No runs yet. Start one with: arcade run LEVEL")


def export(
    run: Annotated[str, typer.Argument(help="A run's id, from `arcade runs`.")],
    _format: Annotated[Literal["jsonl"], typer.Option("--format")] = "jsonl",
    output: Annotated[Path | None, typer.Option("--output", "-o", help="A file, in place of standard output.")] = None,
) -> None:
    """Print a run's journal as JSON Lines, an event a line."""

    async def journal(store: "Store") -> list[str]:
        return await store.lines((await store.summary(run)).id)

    text = "".join(f"{line}\n" for line in ask_store(journal))
    if output is None:
        sys.stdout.write(text)
        return
    try:
        output.write_text(text, encoding="utf-8")
    except OSError as error:
        raise BadInput(f"Cannot write {output}: {error.strerror}.") from None
