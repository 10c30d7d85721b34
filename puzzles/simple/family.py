"""Makes a `Family` of a name, rules, levels and a `SimpleWorld`."""

import inspect
import json
from collections.abc import Callable, Mapping, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from puzzles.core.family import Family, FileFormat, Preset, Renderer, Strategy
from puzzles.core.solver import SearchLimits, Solver
from puzzles.core.world import BadLevel, Level
from puzzles.generation import SeededRandom, seeded_preset
from puzzles.simple.solver import BreadthFirstSolver
from puzzles.simple.strategies import STRATEGIES
from puzzles.simple.world import BOARD_GUIDE, SimpleWorld

Description = Mapping[str, Any]

PRESET_TRIES = 100
PRESET_LIMITS = SearchLimits(nodes=200_000, memory_mb=500)
"""No time limit, so that a seed gives the same level on every machine."""


@dataclass(frozen=True)
class LevelSpec:
    """A level with more to say than its description."""

    description: Description
    """The keyword arguments of the world, as JSON values. Players can see it."""
    title: str = ""
    """By default, it is made from the level's name."""
    blurb: str = ""
    """One line about it."""
    par: int | None = None
    """The moves of a shortest solution. Without it, the solver finds out when asked."""


def simple_family(
    *,
    name: str,
    rules: str,
    world: Callable[..., SimpleWorld[Any]],
    levels: Mapping[str, Description | LevelSpec],
    title: str = "",
    tagline: str = "",
    presets: Mapping[str, Callable[[SeededRandom], Description]] | None = None,
    solver: Callable[[Any], Solver] | None = None,
    strategies: Sequence[Strategy] = (),
    board_guide: str = BOARD_GUIDE,
    renderer: Renderer | None = None,
    file_format: FileFormat | None = None,
    web: Path | None = None,
) -> Family:
    """The object to register under the entry point `agent_arcade.families`. Only the first four are needed.

    - `name`: the entry point's name.
    - `rules`: the goal, the rules and how to write moves, for a player.
    - `world`: a subclass of `SimpleWorld`.
    - `levels`: by name, easiest first. Each is the world's keyword arguments, or a `LevelSpec`.
    - `title`, `tagline`: for lists of families. By default, the name and the first sentence of the rules.
    - `presets`: generators of the fresh levels `NAME/PRESET@SEED`. Each makes a description with no other randomness
      than the `SeededRandom` that it gets, and its docstring is its blurb. It is called again until the solver solves
      the level within 200,000 positions.
    - `solver`: makes a `Solver` for a world, in place of breadth-first search.
    - `strategies`: the planner tries them before its breadth-first and depth-first searches.
    - `board_guide`: tells models the keys of `helper_input`.
    - `renderer`: offers the observations `picture` and `both`.
    - `file_format`: reads level files and uploads.
    - `web`: a folder of page code, served at `/static/boards/NAME/` and included in HTML exports. Its `renderer.js`
      exports `drawScene(scene)`, which returns an `<svg>` element with a `viewBox`. It may import files beside it by
      relative path, and a module's style sheet is the `.css` file of the same name. List the folder as package
      data. Without it, if it fails, or once the package is uninstalled, the page draws the world's `text`.
    """
    rules = inspect.cleandoc(rules)
    specs = {key: one if isinstance(one, LevelSpec) else LevelSpec(one) for key, one in levels.items()}
    family: Family = Family(
        name=name,
        title=title or _title(name),
        tagline=tagline or " ".join(rules.split()).partition(". ")[0].removesuffix(".") + ".",
        rules=rules,
        build=lambda level, _seed: _build(world, level),
        levels=lambda: [_level(name, f"{name}/{key}", _title(key), spec) for key, spec in specs.items()],
        presets=lambda: [_preset(family, *named) for named in (presets or {}).items()],
        observations=("text", "picture", "both") if renderer else ("text",),
        board_guide=board_guide,
        renderer=(lambda: renderer) if renderer else None,
        solver=(lambda world, _metric: solver(world)) if solver else BreadthFirstSolver,
        strategies=lambda: (*strategies, *STRATEGIES),
        file_format=file_format,
        web=web,
    )
    return family


def _build(world: Callable[..., SimpleWorld[Any]], level: Level) -> SimpleWorld[Any]:
    try:
        inspect.signature(world).bind(**level.description)
    except TypeError as error:
        raise BadLevel(f"The level's description does not fit the world of {level.family}: {error}.") from None
    return world(**deepcopy(level.description))


def _title(name: str) -> str:
    return name.replace("-", " ").capitalize()


def _level(family: str, level_id: str, title: str, spec: LevelSpec) -> Level:
    par = {} if spec.par is None else {"moves": spec.par}
    return Level(level_id, family, spec.title or title, spec.blurb, json.loads(json.dumps(spec.description)), par=par)


def _preset(family: Family, name: str, describe: Callable[[SeededRandom], Description]) -> Preset:
    blurb = (inspect.getdoc(describe) or "").partition("\n")[0] if inspect.isfunction(describe) else ""

    def attempt(seed: int, level_id: str, rng: SeededRandom) -> Level | None:
        level = _level(family.name, level_id, f"{_title(name)} {seed}", LevelSpec(describe(rng), blurb=blurb))
        world = family.build(level, "")
        result = family.solver(world, "moves").solve(world.start, PRESET_LIMITS)
        if not result.length:
            return None
        return replace(level, par={"moves": result.length}) if result.optimal else level

    return seeded_preset(family.name, name, blurb, PRESET_TRIES, attempt)
