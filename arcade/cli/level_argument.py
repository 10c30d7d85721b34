"""The options that name a level: an id, a file, or one level of a file."""

from functools import partial
from typing import Annotated

import typer

from arcade.cli.render.console import warn
from arcade.levels.sources import LevelSource

LevelArgument = Annotated[
    str, typer.Argument(help="family/NAME, family/PRESET@SEED, FILE or FILE#N. See `arcade levels`.")
]
_PANEL = "Files"
FamilyOption = Annotated[str | None, typer.Option(help="For a file that does not show it.", rich_help_panel=_PANEL)]
SizeOption = Annotated[
    int | None, typer.Option(min=2, max=6, help="Tiles along a photo's side. 3 by default.", rich_help_panel=_PANEL)
]
ReferenceOption = Annotated[bool, typer.Option(help="Show players the finished photo.", rich_help_panel=_PANEL)]


level_source = partial(LevelSource, on_warning=warn)
