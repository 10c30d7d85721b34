"""`arcade levels`."""

from typing import Annotated

import typer

from arcade.cli.terminal import AsJson, print_json, print_table
from arcade.errors import BadInput


def levels(
    family: Annotated[str | None, typer.Argument(help="Only this family's levels.")] = None, as_json: AsJson = False
) -> None:
    """List the built-in levels, easiest first within a family."""
    from puzzles.registry import FAMILIES

    if family is not None and family not in FAMILIES:
        raise BadInput(f"There is no family named {family!r}. The families are {', '.join(FAMILIES)}.")
    found = [level for name, one in FAMILIES.items() if family in (None, name) for level in one.levels()]
    if as_json:
        for level in found:
            print_json({"id": level.id, "family": level.family, "title": level.title, "blurb": level.blurb})
    else:
        print_table(["Level", "Title", "About"], ([level.id, level.title, level.blurb] for level in found))
