"""`arcade serve`."""

import asyncio
from contextlib import suppress
from typing import Annotated

import typer


def serve(
    host: Annotated[str, typer.Option(help="The address to listen on.")] = "127.0.0.1",
    port: Annotated[int, typer.Option(min=0, max=65535, help="0 takes any free port.")] = 8420,
    public: Annotated[
        bool, typer.Option("--public", help="Serve strangers: allow any address, and turn on limits and unlisted runs.")
    ] = False,
) -> None:
    """Serve the page and the HTTP API."""
    from arcade.http import server
    from arcade.providers.access import take_host_keys
    from arcade.settings import Settings

    def announce(address: str) -> None:
        print(f"Agent Arcade is at {address}", flush=True)

    take_host_keys()  # And drop them: the service never spends its host's keys.
    with suppress(KeyboardInterrupt):
        asyncio.run(server.serve(Settings(), host, port, public=public, announce=announce))
