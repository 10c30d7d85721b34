"""`arcade levels`."""

from typing import Annotated

import typer

from arcade.cli.level_argument import FamilyOption, ReferenceOption, SizeOption, level_source
from arcade.cli.render.console import AsJson, out, plain, print_json
from arcade.cli.render.table import print_table
from arcade.errors import BadInput
from puzzles.core.world import Level
from puzzles.registry import FAMILIES


def levels(
    where: Annotated[str | None, typer.Argument(metavar="[FAMILY or FILE]", help="Only these levels.")] = None,
    family: FamilyOption = None,
    size: SizeOption = None,
    reference: ReferenceOption = True,
    as_json: AsJson = False,
) -> None:
    """List the built-in levels, easiest first within a family, or the levels of a file.

    With --json: id, family, title, blurb and par.
    """
    if where in FAMILIES and family not in (None, where):
        raise BadInput(f"Ask for {where} or for {family}, not both.")
    families = [one for one in FAMILIES.values() if (where or family) in (None, one.name)]
    found = [level for one in families for level in one.levels()]
    found = found or level_source(where or family or "", family, size, reference).all()
    if as_json:
        for level in found:
            print_json({name: getattr(level, name) for name in ("id", "family", "title", "blurb", "par")})
        return
    print_table(["Level", "Title", "Par", "About"], ([one.id, one.title, _par(one), one.blurb] for one in found))
    for one in (one for one in families if one.presets()):
        presets = ", ".join(preset.name for preset in one.presets())
        out.print(plain(f"Fresh levels: {one.name}/PRESET@SEED, where PRESET is one of {presets}"), soft_wrap=True)


def _par(level: Level) -> str:
    otherwise = "by run" if FAMILIES[level.family].secret_layout else "unknown"
    return ", ".join(f"{metric} {length}" for metric, length in level.par.items()) or otherwise
