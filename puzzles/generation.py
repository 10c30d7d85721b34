"""What level generators share: randomness that, unlike `random`, is the same in every Python, and bounded retries."""

import hashlib
import json
from collections.abc import Callable, Sequence
from functools import partial
from typing import TypeVar

from puzzles.core.family import Preset
from puzzles.core.world import Level

MAX_SEED = 2**63 - 1


Item = TypeVar("Item")

_WORD = 2**64 - 1


def shuffled(items: Sequence[Item], seed: str, purpose: str) -> list[Item]:
    """The items in an order that the seed decides. Orders for different purposes say nothing about each other."""

    def sort_key(index: int) -> bytes:
        return hashlib.sha256(json.dumps([seed, purpose, index]).encode()).digest()

    return [items[index] for index in sorted(range(len(items)), key=sort_key)]


class SeededRandom:
    """A stream of choices, by SplitMix64. Level ids depend on every detail of it, so it must never change."""

    def __init__(self, seed: str) -> None:
        self._state = int.from_bytes(hashlib.sha256(seed.encode()).digest()[:8], "big")

    def below(self, bound: int) -> int:
        """A whole number from 0 to `bound - 1`."""
        self._state = mixed = (self._state + 0x9E3779B97F4A7C15) & _WORD
        mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9 & _WORD
        mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB & _WORD
        return (mixed ^ mixed >> 31) * bound >> 64

    def pick(self, items: Sequence[Item]) -> Item:
        """One of the items."""
        return items[self.below(len(items))]

    def sample(self, items: Sequence[Item], count: int) -> list[Item]:
        """That many different items, or all of them if there are fewer."""
        left = list(items)
        for index in range(min(count, len(left))):
            other = index + self.below(len(left) - index)
            left[index], left[other] = left[other], left[index]
        return left[:count]


def first_success(level_id: str, tries: int, attempt: Callable[[str, SeededRandom], Level | None]) -> Level:
    """The first level that an attempt makes for an id.

    A seed that fails `tries` times in a row gets the puzzle of seed 0, which is known to work, so the search is
    bounded. Choose `tries` to make that rarer than one seed in a million.
    """
    for stream in (level_id, f"{level_id.partition('@')[0]}@0"):
        rng = SeededRandom(stream)
        for _ in range(tries):
            if level := attempt(level_id, rng):
                return level
    raise AssertionError(f"Seed 0 no longer gives a level for {level_id}.")


def seeded_preset(
    family: str, name: str, blurb: str, tries: int, attempt: Callable[[int, str, SeededRandom], Level | None]
) -> Preset:
    """A preset whose level is the first success of `attempt(seed, level_id, rng)`."""
    return Preset(name, blurb, lambda seed: first_success(f"{family}/{name}@{seed}", tries, partial(attempt, seed)))
