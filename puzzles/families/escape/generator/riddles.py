"""A code or one answer of a theory, with the clues that give it, before they have been put anywhere."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from itertools import combinations, permutations
from typing import NamedTuple

from puzzles.families.escape.generator.logic import ORDER_TESTS, Statement
from puzzles.families.escape.generator.texts import Finding
from puzzles.families.escape.generator.writer import DoesNotFit, Writer


class Suggestion(NamedTuple):
    """An answer that a red herring points at, and the sentence that rules it out."""

    answer: str
    dismissal: str


@dataclass(eq=False)
class Clue:
    text: str
    topic: str
    """What to ask a character about."""
    statements: Sequence[Statement] = ()
    """What the text says, for the proof that the room is fair."""
    suggestion: Suggestion | None = None
    red_herring: bool = False
    names_people: bool = False
    """Then a character reads it out, and does not speak of itself by name."""
    finding: Finding | None = None
    """The object at the scene of a mystery that shows it."""
    after: "Clue | str | None" = None
    """The clue or room that gives the player a reason to ask."""
    id: str = ""
    """Set once it has a place."""


@dataclass
class Riddle:
    answer: str
    clues: list[Clue]
    """The red herrings too."""
    given: Sequence[Statement] = ()
    """What the player knows with no clue: the shape of a lock, the options, or an earlier answer."""
    hint: str = ""
    """Of a lock."""
    decoy: str = ""
    """A wrong code that looks like the right one."""
    computed: Sequence[str] = ()
    """The shuffles whose entries are calculated with, and not only compared."""
    options: dict[str, str] = field(default_factory=dict)
    """Of a question: each option's id, by what the clues call it."""

    @property
    def needed(self) -> list[str]:
        return [clue.id for clue in self.clues if not clue.red_herring]


def fewest(
    writer: Writer, truths: Sequence[Statement], settle: Callable[[Sequence[Statement]], bool], counts: range
) -> list[Statement]:
    """Some of the truths that settle a question, none of which can be left out."""
    for _ in range(20):
        chosen: list[Statement] = []
        for truth in writer.rng.sample(truths, 2 * counts.stop):
            if settle(chosen := [*chosen, truth]):
                for one in chosen:
                    if settle(rest := [other for other in chosen if other != one]):
                        chosen = rest
                if len(chosen) in counts:
                    return chosen
                break
    raise DoesNotFit


def order_truths(order: Sequence[str]) -> list[Statement]:
    """All that can be said of names in this order."""
    claims: list[Statement] = [(kind, *pair) for kind in ("before", "next") for pair in permutations(order, 2)]
    claims += [(kind, name) for kind in ("end", "inside") for name in order]
    claims += [("apart", *pair) for pair in combinations(order, 2)]
    return [(kind, *terms) for kind, *terms in claims if ORDER_TESTS[kind](order, *terms)]


def order_text(writer: Writer, table: str, statement: Statement, **slots: str) -> str:
    kind, *names = statement
    if kind == "apart":
        names = writer.secret("pair", shuffle=names).first(2)
    return writer.say(f"{table}.{kind}", **dict(zip("ab", names, strict=False)), **slots)
