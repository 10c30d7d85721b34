"""`arcade serve` and `arcade mcp`."""

import asyncio
import signal
from contextlib import suppress
from functools import partial
from typing import Annotated

import typer

from arcade.cli.render.console import print_status

SERVE_PORT = 8420
WATCH_PORT = 8421
"""The same each time where it can be, so that a link outlasts a restart."""


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = SERVE_PORT,
    public: Annotated[
        bool, typer.Option("--public", help="Serve strangers: allow any address, and turn on limits and unlisted runs.")
    ] = False,
) -> None:
    """Serve the page and the HTTP API."""
    from arcade.http import server
    from arcade.settings import Settings

    def announce(address: str) -> None:
        print(f"Agent Arcade is at {address}", flush=True)

    with suppress(KeyboardInterrupt):
        asyncio.run(server.serve(Settings(), host, port, public=public, announce=announce))


def mcp(
    port: Annotated[
        int | None,
        typer.Option(min=0, max=65535, help=f"Of the page that shows its runs: {WATCH_PORT}, or any if that is taken."),
    ] = None,
) -> None:
    """Let an agent of your own play, over MCP on standard input and output. Its client starts this command."""
    from arcade.external.mcp_server import serve_stdio
    from arcade.http import server
    from arcade.settings import Settings

    def announce(address: str) -> None:
        print_status(f"Speaking MCP on standard input and output. Watch at {address}")

    def serve_at(number: int) -> None:
        settings = Settings()
        beside = partial(serve_stdio, settings.data)
        asyncio.run(server.serve(settings, "127.0.0.1", number, public=False, announce=announce, beside=beside))

    # The service shuts down and raises the signal again. As KeyboardInterrupt, that would wait for a line of input.
    signal.signal(signal.SIGINT, signal.SIG_DFL)
    try:
        serve_at(WATCH_PORT if port is None else port)
    except server.CannotListen:
        if port is not None:
            raise
        serve_at(0)
