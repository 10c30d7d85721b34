"""`arcade extension`."""

from typing import Annotated

import typer

from arcade.cli.commands.serve import SERVE_PORT


def extension(
    port: Annotated[int, typer.Option(min=1, max=65535, help="The one that `arcade serve` listens on.")] = SERVE_PORT,
    reset: Annotated[bool, typer.Option("--reset", help="Make a new token, which unpairs every browser.")] = False,
) -> None:
    """Print what the browser extension needs: its folder, and the address and token to pair it with."""
    from arcade.live.browser.tab.pairing import pairing_token
    from arcade.settings import Settings
    from arcade.web_assets import EXTENSION

    token = pairing_token(Settings().data, reset=reset)
    print(
        "1. Open chrome://extensions, turn on Developer mode, press Load unpacked, and choose this folder.\n"
        f"   Folder:  {EXTENSION}\n"
        "2. With `arcade serve` running, press the extension's button, and pair it.\n"
        f"   Address: http://127.0.0.1:{port} (or the one that `arcade serve` printed)\n"
        f"   Token:   {token}"
    )
