"""`arcade levels`."""

from collections.abc import Sequence
from typing import Annotated

import typer

from arcade.cli.level_argument import FamilyOption, ReferenceOption, SizeOption, level_source
from arcade.cli.render.console import AsJson, out, plain, print_json, warn
from arcade.cli.render.table import print_table
from arcade.errors import BadInput
from arcade.live.family import LiveFamily, live_family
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

    Web tasks are listed only by `arcade levels web`.

    With --json: id, family, title, blurb and par.
    """
    if where in FAMILIES and family not in (None, where):
        raise BadInput(f"Ask for {where} or for {family}, not both.")
    families = [one for one in FAMILIES.values() if (where or family) in (None, one.name)]
    live = live_family(where or family or "")
    found = [level for one in families if one is live or not one.live for level in one.levels()]
    if not (found or live):
        found = level_source(where or family or "", family, size, reference).all()
    if live and (problem := _problem(live)):
        warn(problem)
    if as_json:
        for level in found:
            print_json({name: getattr(level, name) for name in ("id", "family", "title", "blurb", "par")})
        return
    if live:
        _print_live(live, found)
        return
    print_table(["Level", "Title", "Par", "About"], ([one.id, one.title, _par(one), one.blurb] for one in found))
    for one in (one for one in families if one.presets()):
        presets = ", ".join(preset.name for preset in one.presets())
        out.print(plain(f"Fresh levels: {one.name}/PRESET@SEED, where PRESET is one of {presets}"), soft_wrap=True)
    for one in (one for one in families if one.live and one.levels()):
        out.print(plain(f"{one.title}: `arcade levels {one.name}` lists {len(one.levels()):,} more."), soft_wrap=True)


def _problem(family: LiveFamily) -> str | None:
    from arcade.settings import Settings

    return family.problem(Settings())


def _print_live(family: LiveFamily, levels: Sequence[Level]) -> None:
    if not levels:
        out.print(plain(f"The family {family.name} lists no levels. {family.tagline}"), soft_wrap=True)
        return
    print_table(["Level", "About"], ([one.id, one.blurb] for one in levels))
    out.print(plain(f"Each run draws its own page. For a fixed one, add a seed: {levels[0].id}@7"), soft_wrap=True)


def _par(level: Level) -> str:
    otherwise = "by run" if FAMILIES[level.family].secret_layout else "unknown"
    return ", ".join(f"{metric} {length}" for metric, length in level.par.items()) or otherwise
