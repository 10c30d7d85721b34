"""Chooses a room's words without repeating itself, and declares the secrets that they show."""

import re
from collections.abc import Sequence
from string import Template
from typing import Any, TypeVar

from puzzles.families.escape.generator.texts import Setting, phrases
from puzzles.generation import SeededRandom

Item = TypeVar("Item")


class DoesNotFit(Exception):
    """This attempt has run out of texts or of space. The next makes other choices."""


def fill(template: str, **slots: str) -> str:
    """`$name` is a slot, and `$Name` the same with a capital. Braces are left for the secrets."""
    return Template(template).substitute(slots | {capital(key): capital(text) for key, text in slots.items()})


def capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def small(name: str) -> str:
    """A thing's or room's name within a sentence, with no article."""
    name = name.removeprefix("The ")
    return name[:1].lower() + name[1:]


def the(name: str) -> str:
    return f"the {small(name)}"


def indefinite(name: str) -> str:
    vowel_sound = re.match("[aeio]|un", small(name))
    return f"{'an' if vowel_sound else 'a'} {small(name)}"


def id_of(name: str) -> str:
    return "-".join(re.findall("[a-z0-9]+", re.sub("^the |'", "", name.lower())))


def joined(entries: Sequence[str], separator: str = ", ") -> str:
    last = " and " if separator == ", " else f"{separator}and "
    return f"{separator.join(entries[:-1])}{last}{entries[-1]}"


class Secret(str):
    """A secret's name, or the path to a part of one."""

    def part(self, step: int | str) -> "Secret":
        return Secret(f"{self}.{step}")

    def shown(self, *steps: int | str) -> str:
        """The placeholder."""
        return f"{{{'.'.join([self, *map(str, steps)])}}}"

    def first(self, count: int, *field: str) -> list[str]:
        """The placeholders of a shuffle's first entries, or of the first digits."""
        return [self.shown(place, *field) for place in range(1, count + 1)]


class Writer:
    def __init__(self, rng: SeededRandom, setting: Setting) -> None:
        self.rng = rng
        self.setting = setting
        self.secrets: dict[str, dict[str, Any]] = {}
        self._drawn: list[object] = []
        self._unsaid: dict[str, list[str]] = {}

    def shuffled(self, items: Sequence[Item]) -> list[Item]:
        return self.rng.sample(items, len(items))

    def draw(self, pool: Sequence[Item]) -> Item:
        """One that this room does not have yet."""
        left = [one for one in pool if one not in self._drawn]
        if not left:
            raise DoesNotFit
        self._drawn.append(one := self.rng.pick(left))
        return one

    def say(self, phrase: str, /, **slots: str) -> str:
        if not self._unsaid.get(phrase):
            self._unsaid[phrase] = self.shuffled(phrases()[phrase])
        return fill(self._unsaid[phrase].pop(), **slots)

    def secret(self, name: str, **kind: Any) -> Secret:
        numbered = (name, *(f"{name}_{number}" for number in range(2, len(self.secrets) + 2)))
        free = next(one for one in numbered if one not in self.secrets)
        self.secrets[free] = kind
        return Secret(free)

    def listing(self, entries: Sequence[str], separator: str = ", ") -> str:
        """The entries in a secret order, so that the one that matters has no fixed place."""
        return joined(self.secret("listing", shuffle=list(entries)).first(len(entries)), separator)
