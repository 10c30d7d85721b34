"""The levels that an environment draws its episodes from."""

import os
import re
import warnings
from collections.abc import Sequence
from functools import lru_cache
from pathlib import Path
from typing import Protocol

from numpy import ndarray
from numpy.random import Generator

from puzzles.core.world import BadLevel, Level
from puzzles.files import MAX_FILE_BYTES, read_collection
from puzzles.generation import MAX_SEED
from puzzles.registry import FAMILIES, find_level

LevelName = str | os.PathLike[str] | Level
CACHED_LEVELS = 20_000
"""For all the environments of a process. A generated level takes about 2 KB."""
RECENT_LEVELS = 64
"""Of those that `reset` was given a seed for. A group of rollouts often plays one seed several times."""

_cached_level, _recent_level = lru_cache(CACHED_LEVELS)(find_level), lru_cache(RECENT_LEVELS)(find_level)


class Levels(Protocol):
    @property
    def examples(self) -> Sequence[Level]:
        """Those that the spaces are sized by."""

    def draw(self, rng: Generator, seed: int | None) -> Level:
        """The next episode's level. `seed` is the one that `reset` was given."""


class ListedLevels:
    def __init__(self, levels: Sequence[Level]) -> None:
        self.examples = levels

    def draw(self, rng: Generator, seed: int | None) -> Level:
        return self.examples[int(rng.integers(len(self.examples)))]


class FreshLevels:
    def __init__(self, preset: str) -> None:
        self._preset = preset
        self.examples = [_cached_level(f"{preset}@0")]

    def draw(self, rng: Generator, seed: int | None) -> Level:
        if seed is None:  # It will not come again, so it is not cached.
            return find_level(f"{self._preset}@{rng.integers(MAX_SEED, endpoint=True)}")
        return _recent_level(f"{self._preset}@{seed % (MAX_SEED + 1)}")


class PooledLevels:
    """A preset's levels for some seeds. Each is generated when it is first drawn."""

    def __init__(self, preset: str, seeds: Sequence[int]) -> None:
        self._preset, self._seeds = preset, seeds
        self.examples = [_cached_level(f"{preset}@0")]

    def draw(self, rng: Generator, seed: int | None) -> Level:
        return _cached_level(f"{self._preset}@{self._seeds[int(rng.integers(len(self._seeds)))]}")


class MixedLevels:
    def __init__(self, parts: Sequence[Levels]) -> None:
        self._parts = parts
        self.examples = [level for part in parts for level in part.examples]

    def draw(self, rng: Generator, seed: int | None) -> Level:
        return self._parts[int(rng.integers(len(self._parts)))].draw(rng, seed)


def open_levels(level: LevelName | Sequence[LevelName], seeds: Sequence[int] | None) -> Levels:
    if isinstance(level, str) and _is_preset(level):
        return FreshLevels(level) if seeds is None else PooledLevels(level, _checked(seeds))
    names = level if isinstance(level, Sequence) and not isinstance(level, str) else [level]
    if any(isinstance(name, str) and _is_preset(name) for name in names):
        return MixedLevels([open_levels(name, seeds) for name in names])
    if seeds is not None:
        raise BadLevel("seeds is for a preset with no seed of its own, such as sokoban/easy.")
    if not names:
        raise BadLevel("The list of levels is empty.")
    return ListedLevels([found for name in names for found in _find(name)])


def _is_preset(name: str) -> bool:
    family_name, _, preset = name.partition("/")
    family = FAMILIES.get(family_name)
    if family is None or "@" in preset or any(level.id == name for level in family.levels()):
        return False
    return any(one.name == preset for one in family.presets()) or family.preset_named(preset) is not None


def _checked(seeds: Sequence[int]) -> Sequence[int]:
    seeds = seeds.tolist() if isinstance(seeds, ndarray) else seeds
    if isinstance(seeds, Sequence) and seeds:
        ends = (seeds[0], seeds[-1]) if isinstance(seeds, range) else seeds
        if all(type(seed) is int and 0 <= seed <= MAX_SEED for seed in ends):
            return seeds
    raise BadLevel(f"seeds must be a range or a list of whole numbers from 0 to {MAX_SEED}, such as range(1000).")


def _find(name: LevelName) -> Sequence[Level]:
    if isinstance(name, Level):
        return [name]
    if not isinstance(name, str | os.PathLike):
        raise BadLevel(f"A level is an id, a file's path or a Level, and not {type(name).__name__}.")
    if isinstance(name, str) and not os.path.isfile(name):  # noqa: PTH113 Path's own raises for a long name.
        if span := re.fullmatch(r"(.+)@(\d{1,20})\.\.(\d{1,20})", name):
            raise BadLevel(f'Write level="{span[1]}", seeds=range({span[2]}, {int(span[3]) + 1}).')
        if name in FAMILIES and not FAMILIES[name].levels():
            raise BadLevel(f"The {name} family lists no levels.")
        return FAMILIES[name].levels() if name in FAMILIES else [_cached_level(name)]
    return _read(Path(name))


def _read(path: Path) -> Sequence[Level]:
    with path.open("rb") as file:
        collection = read_collection(file.read(MAX_FILE_BYTES + 1), path.name)
    problems = [entry.error_message for entry in collection.entries if entry.problem]
    if not collection.levels:
        raise BadLevel(f"{path.name}: {problems[0]}")
    for problem in problems:
        warnings.warn(f"{path.name}: {problem}", stacklevel=2)
    return collection.levels
