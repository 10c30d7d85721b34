"""Which fields of a scenario hold ids, and of what. The checks and the builder's lists both come from this table."""

from typing import NamedTuple

from puzzles.families.escape import scenario as parts

THINGS = ("exits", "objects", "containers", "characters", "documents", "items")


class Reference(NamedTuple):
    what: str
    tables: tuple[str, ...]
    if_hidden: tuple[str, ...] = ()
    """Further tables, of which only the hidden things count."""

    def ids(self, scenario: parts.Scenario) -> list[str]:
        hidden = (name for table in self.if_hidden for name, one in getattr(scenario, table).items() if one.hidden)
        return [*(name for table in self.tables for name in getattr(scenario, table)), *hidden]


_ROOM, _ITEM, _CLUE = (Reference(what, (f"{what}s",)) for what in ("room", "item", "clue"))
_REFERENCES: list[tuple[type | tuple[type, ...], str, Reference]] = [
    (parts.Scenario, "start", _ROOM),
    (parts.Thing, "place", Reference("room or container", ("rooms", "containers"))),
    ((parts.Exit, parts.Character), "place", _ROOM),
    (parts.Exit, "to", _ROOM),
    (parts.Finding, "reveals", Reference("clue or hidden thing", ("clues",), THINGS)),
    (parts.Finding, "gives", _ITEM),
    (
        (parts.Line, parts.Objective),
        "needs",
        Reference("clue, item, room or lock", ("clues", "items", "rooms", "locks")),
    ),
    (parts.Change, "needs", Reference("clue, thing, room or lock", ("clues", *THINGS, "rooms", "locks"))),
    (parts.Lock, "on", Reference("exit or container", ("exits", "containers"))),
    (parts.Lock, "key", _ITEM),
    (parts.Lock, "clues", _CLUE),
    (parts.Use, "item", _ITEM),
    (parts.Use, "on", Reference("thing", THINGS)),
    (parts.Combination, "items", _ITEM),
    (parts.Question, "evidence", _CLUE),
]
"""Of two rules for one field, the later is the narrower."""


def references_of(part: type) -> dict[str, Reference]:
    """By the name of the field."""
    return {field: reference for kind, field, reference in _REFERENCES if issubclass(part, kind)}
