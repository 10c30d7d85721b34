"""From a level's id to the level."""

from difflib import get_close_matches

from puzzles.family import Family
from puzzles.notation import quoted
from puzzles.registry import FAMILIES
from puzzles.world import BadLevel, Level


def find_level(level_id: str) -> Level:
    """The built-in level `family/NAME`. The id is only ever compared, never opened as a path."""
    family = FAMILIES.get(level_id.partition("/")[0])
    for level in family.levels() if family else ():
        if level.id == level_id:
            return level
    raise BadLevel(f"There is no level {quoted(level_id, 60)}. {_suggestion(level_id[:60].lower(), family)}")


def _suggestion(wanted: str, family: Family | None) -> str:
    ids = [level.id for each in FAMILIES.values() for level in each.levels()]
    # Names are compared without the family, which would make all of a family's ids look close.
    names = {level_id.partition("/")[2]: level_id for level_id in ids}
    if close := get_close_matches(wanted.rpartition("/")[2], names, n=1):
        return f"Did you mean {names[close[0]]}?"
    if family:
        return f"The {family.name} levels are {', '.join(level.id for level in family.levels())}."
    return f"A level is FAMILY/NAME, such as {ids[0]}. The families are {', '.join(FAMILIES)}."
