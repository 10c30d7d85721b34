"""The `arcade` command. Each command imports what it needs when it runs, so that the quick ones stay quick."""

import atexit
import gc
import logging
import sys
from io import TextIOWrapper
from typing import Annotated

import typer
from pydantic import ValidationError

from arcade.cli.commands import (
    bench,
    doctor,
    extension,
    levels,
    memory,
    results,
    review,
    run,
    runs,
    serve,
    solve,
    traces,
)
from arcade.cli.host_keys import host_keys
from arcade.cli.render.console import print_error
from arcade.cli.validation import Commands, explain_options
from arcade.errors import BadInput, BadTrace, SessionFailed, StorageError
from arcade.providers.credentials import InvalidCredentials
from puzzles.core.world import BadLevel

GC_THRESHOLD = 50_000
"""New objects between collections. The default of 700 slows imports and long reviews."""
# Typer's own tracebacks can show local variables, and a key may be one.
app = typer.Typer(cls=Commands, no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
for command in (
    serve.serve,
    serve.mcp,
    extension.extension,
    run.run,
    levels.levels,
    solve.check,
    solve.solve,
    runs.runs,
    runs.stop,
    runs.delete,
    memory.memory,
    review.review,
    traces.verify,
    run.fork,
    traces.export,
    traces.import_,
    bench.bench,
    bench.worker,
    results.results,
    doctor.doctor,
):
    app.command(command.__name__.rstrip("_"))(command)


def _show_version(asked: bool) -> None:
    if asked:
        from arcade.version import VERSION

        print(VERSION)
        raise typer.Exit


@app.callback()
def arcade(
    _version: Annotated[
        bool, typer.Option("--version", callback=_show_version, is_eager=True, help="Print the version.")
    ] = False,
) -> None:
    """Watch an AI agent solve puzzles."""


def main() -> None:
    logging.basicConfig(level=logging.WARNING, format="%(levelname)s %(name)s: %(message)s")
    gc.set_threshold(GC_THRESHOLD)
    atexit.register(gc.freeze)  # The last collection would walk every loaded module.
    if isinstance(sys.stdout, TextIOWrapper):
        # On Windows a pipe or file has a legacy code page, which lacks most characters.
        sys.stdout.reconfigure(errors="backslashreplace")
    host_keys()
    try:
        app()
    except (BadTrace, SessionFailed, StorageError) as error:
        print_error(str(error))
        sys.exit(1)
    except (BadInput, BadLevel, InvalidCredentials) as error:
        print_error(str(error))
        sys.exit(2)
    except ValidationError as error:
        print_error(explain_options(error))
        sys.exit(2)
