"""Chance that is the same on every machine and Python version, which `random` does not promise."""

import hashlib
import json
from collections.abc import Sequence
from typing import TypeVar

Item = TypeVar("Item")


def shuffled(items: Sequence[Item], seed: str, purpose: str) -> list[Item]:
    """The items in an order that the seed decides. Orders for different purposes say nothing about each other."""

    def lot(index: int) -> bytes:
        return hashlib.sha256(json.dumps([seed, purpose, index]).encode()).digest()

    return [items[index] for index in sorted(range(len(items)), key=lot)]
