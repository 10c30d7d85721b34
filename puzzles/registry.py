"""The families, and finding a level by its id."""

import re
from collections.abc import Mapping
from difflib import get_close_matches

from puzzles.core.family import Family
from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel, Level
from puzzles.families.escape.family import ESCAPE
from puzzles.families.jigsaw.family import JIGSAW, JIGSAW_CURSOR
from puzzles.families.klotski.family import KLOTSKI, KLOTSKI_CURSOR
from puzzles.families.maze.family import MAZE
from puzzles.families.sokoban.family import SOKOBAN
from puzzles.generation import MAX_SEED

FAMILIES: Mapping[str, Family] = {
    family.name: family for family in (SOKOBAN, MAZE, KLOTSKI, JIGSAW, KLOTSKI_CURSOR, JIGSAW_CURSOR, ESCAPE)
}
UPLOAD_PREFIX = "own-"


def find_level(level_id: str) -> Level:
    """The built-in `family/NAME`, or the fresh `family/PRESET@SEED`. The id is never opened as a path."""
    family_name, _, name = level_id.partition("/")
    family = FAMILIES.get(family_name)
    if family and is_fresh(level_id):
        return _generate(family, *name.split("@", 1))
    for level in family.levels() if family else ():
        if level.id == level_id:
            return level
    raise BadLevel(f"There is no level {quoted(level_id, 60)}. {_suggestion(level_id[:60].lower(), family)}")


def featured_level_id() -> str:
    return next(family.featured for family in FAMILIES.values() if family.featured)


def is_upload(level_id: str) -> bool:
    """Whether the level is in an installation's database, where this module cannot find it."""
    return level_id.partition("/")[2].startswith(UPLOAD_PREFIX)


def is_fresh(level_id: str) -> bool:
    """Whether finding the level takes a search."""
    return "@" in level_id


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        raise BadLevel(f"There is no family named {quoted(name)}. The families are {', '.join(FAMILIES)}.")
    return FAMILIES[name]


def _generate(family: Family, name: str, seed: str) -> Level:
    preset = next((one for one in family.presets() if one.name == name), None) or family.preset_named(name)
    if not family.presets():
        raise BadLevel(
            f"The {family.name} family has no fresh levels: each run has a secret seed of its own. Leave out the @."
        )
    if preset is None:
        names = ", ".join(one.name for one in family.presets())
        raise BadLevel(f"The {family.name} family has no preset {quoted(name)}. Its presets are {names}.")
    # One spelling for each seed, so that two ids never name one level.
    if not re.fullmatch(r"0|[1-9][0-9]{0,18}", seed) or int(seed) > MAX_SEED:
        raise BadLevel(f"The seed {quoted(seed)} must be a whole number from 0 to {MAX_SEED}, with no leading zero.")
    return family.convert(preset.make(int(seed)))


def _suggestion(wanted: str, family: Family | None) -> str:
    if family and any(wanted == f"{family.name}/{one.name}" for one in family.presets()):
        return f"A fresh level needs a seed, as in {wanted}@1."
    if "/" not in wanted and (close := get_close_matches(wanted, FAMILIES, n=1, cutoff=0.8)):
        return (
            f"Did you mean the family {close[0]}? A level is FAMILY/NAME, such as {FAMILIES[close[0]].levels()[0].id}."
        )
    # The asked-for family comes last, so that it wins a name that two families share.
    ids = [
        level.id
        for each in (*FAMILIES.values(), family)
        if each and (each is family or not each.base)
        for level in each.levels()
    ]
    # Names are compared without the family, which would make all of a family's ids look close.
    names = {level_id.partition("/")[2]: level_id for level_id in ids}
    if close := get_close_matches(wanted.rpartition("/")[2], names, n=1):
        return f"Did you mean {names[close[0]]}?"
    if family:
        return f"The {family.name} levels are {', '.join(level.id for level in family.levels())}."
    return f"A level is FAMILY/NAME, such as {ids[0]}. The families are {', '.join(FAMILIES)}."
