"""The families, and finding a level by its id."""

import re
from difflib import get_close_matches

from puzzles.core.family import Family
from puzzles.core.isolation import isolate
from puzzles.core.notation import quoted
from puzzles.core.plugins import InvalidPlugin, Registry
from puzzles.core.world import BadLevel, Level, MissingFamily
from puzzles.generation import MAX_SEED


def _check(name: str, family: object) -> Family:
    if not isinstance(family, Family):
        raise InvalidPlugin("it must be a Family, as simple_family returns")
    if family.name != name:
        raise InvalidPlugin(f"the family is named {family.name!r}, and its entry point {name!r}")
    package = FAMILIES.source(name)
    if package and family.base:
        raise InvalidPlugin("only a built-in family can play another's levels")
    if package and family.live:
        raise InvalidPlugin("only a built-in family can be a running program")
    return isolate(family, FAMILIES.version(name)) if package else family


FAMILIES: Registry[Family] = Registry("agent_arcade.families", _check, lambda family: family.order)
UPLOAD_PREFIX = "own-"
MAX_SUGGESTED = 20


def find_level(level_id: str) -> Level:
    """The built-in `family/NAME`, or the fresh `family/PRESET@SEED`. The id is never opened as a path."""
    family_name, _, name = level_id.partition("/")
    family = FAMILIES.get(family_name)
    if problem := FAMILIES.problem(family_name):
        raise BadLevel(problem)
    if family and is_fresh(level_id):
        return _generate(family, *name.split("@", 1))
    for level in family.levels() if family else ():
        if level.id == level_id:
            return level
    raise _no_level(level_id, family)


def load_families() -> None:
    """Import every family now, so that no later call waits for that."""
    list(FAMILIES.values())


def pure_families() -> dict[str, Family]:
    """Those with rules that can be built and searched, by name."""
    return {name: family for name, family in FAMILIES.items() if not family.live}


def featured_level_id() -> str:
    return next(family.featured for family in FAMILIES.built_in().values() if family.featured)


def is_upload(level_id: str) -> bool:
    """Whether the level is in an installation's database, where this module cannot find it."""
    return level_id.partition("/")[2].startswith(UPLOAD_PREFIX)


def is_fresh(level_id: str) -> bool:
    """Whether finding the level takes a search."""
    return "@" in level_id


def family_named(name: str) -> Family:
    if name not in FAMILIES:
        unknown = f"There is no family named {quoted(name)}. The families are {', '.join(FAMILIES)}."
        raise BadLevel(FAMILIES.problem(name) or unknown)
    return FAMILIES[name]


def family_of(level: Level) -> Family:
    """For a level that was stored, perhaps while other packages were installed."""
    if level.family not in FAMILIES:
        missing = f"The family {quoted(level.family, 40)} is not installed here. Install the package that provides it."
        raise MissingFamily(FAMILIES.problem(level.family) or missing)
    return FAMILIES[level.family]


def family_version(name: str) -> str | None:
    """Results on an installed or live family are pooled only if this is the same. None for any other."""
    return FAMILIES[name].version if name in FAMILIES else None


def _generate(family: Family, name: str, seed: str) -> Level:
    preset = next((one for one in family.presets() if one.name == name), None) or family.preset_named(name)
    if preset is None and family.live:
        raise _no_level(f"{family.name}/{name}", family)
    if preset is None and not family.presets():
        raise BadLevel(f"The {family.name} family has no fresh levels. Leave out the @.")
    if preset is None:
        names = ", ".join(one.name for one in family.presets())
        raise BadLevel(f"The {family.name} family has no preset {quoted(name)}. Its presets are {names}.")
    # One spelling for each seed, so that two ids never name one level.
    if not re.fullmatch(r"0|[1-9][0-9]{0,18}", seed) or int(seed) > MAX_SEED:
        raise BadLevel(f"The seed {quoted(seed)} must be a whole number from 0 to {MAX_SEED}, with no leading zero.")
    return family.convert(preset.make(int(seed)))


def _no_level(level_id: str, family: Family | None) -> BadLevel:
    return BadLevel(f"There is no level {quoted(level_id, 60)}. {_suggestion(level_id[:60].lower(), family)}")


def _suggestion(wanted: str, family: Family | None) -> str:
    if family and any(wanted == f"{family.name}/{one.name}" for one in family.presets()):
        return f"A fresh level needs a seed, as in {wanted}@1."
    listed = [name for name, each in FAMILIES.items() if each.levels()]
    if "/" not in wanted and (close := get_close_matches(wanted, listed, n=1, cutoff=0.8)):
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
    if family and (own := [level.id for level in family.levels()]):
        more = f", and {len(own) - MAX_SUGGESTED} more" if len(own) > MAX_SUGGESTED else ""
        return f"The {family.name} levels are {', '.join(own[:MAX_SUGGESTED])}{more}."
    return f"A level is FAMILY/NAME, such as {ids[0]}. The families are {', '.join(listed)}."
