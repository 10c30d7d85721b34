"""Wraps an installed family, so that an error in its code names it and harms nothing else."""

import json
import logging
import re
from collections.abc import Callable, Hashable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from traceback import walk_tb
from typing import Any, TypeVar

from puzzles.core.blobs import Picture
from puzzles.core.family import Family
from puzzles.core.plugins import InvalidPlugin
from puzzles.core.world import BadLevel, FamilyError, HelperInput, IllegalMove, Level, Move, Observation, Scene, World

T = TypeVar("T")

LEVEL_NAME = r"[a-z0-9]+(-[a-z0-9]+)*"
REFUSALS: dict[str, tuple[type[Exception]]] = {
    **dict.fromkeys(("parse", "apply"), (IllegalMove,)),
    **dict.fromkeys(("build", "preset", "preset_named", "file format", "renderer"), (BadLevel,)),
}
"""What each part of a family may raise to refuse its input. Raised anywhere else, it is a bug."""

log = logging.getLogger(__name__)


def isolate(family: Family, version: str) -> Family:
    """The family as the arcade uses it. Whatever a list of families shows is evaluated now, and raises now."""
    name = family.name
    levels, presets = tuple(map(partial(_checked_level, name), family.levels())), tuple(family.presets())
    _check_declaration(family, levels)
    if not all(isinstance(one.blurb, str) and re.fullmatch(LEVEL_NAME, one.name) for one in presets):
        raise InvalidPlugin("a preset needs a blurb, and a name of lower-case letters, digits and hyphens")
    presets = tuple(replace(one, make=partial(guarded, name, "preset", one.make)) for one in presets)

    def for_world(part: str) -> Callable[..., Any]:
        make = getattr(family, part)
        return lambda world, *more: _Guarded(name, guarded(name, part, make, world.inner, *more))

    return replace(
        family,
        version=version,
        levels=lambda: levels,
        presets=lambda: presets,
        preset_named=partial(guarded, name, "preset_named", family.preset_named),
        build=lambda level, seed: IsolatedWorld(family, level, seed),
        solver=for_world("solver"),
        grading=for_world("grading"),
        guide=family.guide and for_world("guide"),
        strategies=partial(guarded, name, "strategies", family.strategies),
        renderer=family.renderer and partial(_guarded_renderer, name, family.renderer),
        file_format=family.file_format
        and family.file_format._replace(read=partial(guarded, name, "file format", _listed(family.file_format.read))),
        # These would take part in what all families share: guessing a file's family, the routes, the teaching screen.
        text_format=None,
        photo_format=None,
        json_schemas={},
        demo=None,
    )


def guarded(family: str, part: str, function: Callable[..., T], *arguments: Any) -> T:
    """Call a family's code. An error's own text may hold a path or an answer, so only the log gets it."""
    try:
        return function(*arguments)
    except (Exception, SystemExit) as error:
        if isinstance(error, (FamilyError, *REFUSALS.get(part, ()))):
            raise
        part = _failed_function(error) or part
        message = f"The family {family} has a bug: its {part} raised {type(error).__name__}."
        log.exception(message)
        raise FamilyError(f"{message} The log has the details.") from error


def _failed_function(error: BaseException) -> str | None:
    """The innermost function that the family's author wrote."""
    frames = (frame for frame, _ in walk_tb(error.__traceback__))
    calls = [(one.f_globals.get("__name__", "").partition(".")[0], one.f_code.co_name) for one in frames]
    own = next((package for package, _ in calls if package != "puzzles"), None)
    return next((name for package, name in reversed(calls) if package == own and name.isidentifier()), None)


class _Guarded:
    """Stands for a family's object, and guards each of its methods."""

    def __init__(self, family: str, inner: Any) -> None:
        self._family = family
        self.inner = inner

    def __getattr__(self, name: str) -> Any:
        value = guarded(self._family, name, getattr, self.inner, name)
        return partial(guarded, self._family, name, value) if callable(value) else value


class IsolatedWorld:
    """An installed family's world. Its scenes carry the board as text, so they can be drawn without the package."""

    def __init__(self, family: Family, level: Level, seed: str) -> None:
        self.level, self.seed = level, seed
        self._name = family.name
        self.inner: World[Any] = guarded(family.name, "build", family.build, level, seed)
        self._world: World[Any] = _Guarded(family.name, self.inner)
        self.start: Hashable = self._world.start
        self.scene_pictures: tuple[Picture, ...] = self._world.scene_pictures

    def parse(self, moves: str) -> list[Move]:
        return self._world.parse(moves)

    def format_moves(self, moves: Sequence[Move]) -> str:
        return self._world.format_moves(moves)

    def apply(self, state: Hashable, move: Move) -> Any:
        return self._world.apply(state, move)

    def solved(self, state: Hashable) -> bool:
        return bool(self._world.solved(state))

    def observe(self, state: Hashable) -> Observation:
        return self._world.observe(state)

    def helper_input(self, state: Hashable) -> HelperInput:
        return self._world.helper_input(state)

    def render_text(self, state: Hashable) -> list[str]:
        return self._world.render_text(state) or [""]

    def scene(self, state: Hashable) -> Scene:
        return guarded(self._name, "scene", self._scene, state)

    def _scene(self, state: Hashable) -> Scene:
        if "screen" in (scene := self.inner.scene(state)):
            raise ValueError('the key "screen" is reserved for cursor levels')
        return _as_stored(scene | {"family": self._name, "text_lines": self.render_text(state)})


def _as_stored(value: dict[str, Any]) -> dict[str, Any]:
    """As it comes back from a trace, where a tuple is a list."""
    stored: dict[str, Any] = json.loads(json.dumps(value, allow_nan=False))
    return stored


def _listed(read: Callable[[str], Any]) -> Callable[[str], list[dict[str, Any]]]:
    return lambda text: [_as_stored(dict(description)) for description in read(text)]


def _guarded_renderer(family: str, make: Callable[[], Any]) -> Any:
    renderer = guarded(family, "renderer", make)
    return replace(renderer, draw=partial(guarded, family, "renderer", renderer.draw))


def _checked_level(family: str, level: Level) -> Level:
    if level.family != family or not re.fullmatch(rf"{re.escape(family)}/(?!own-){LEVEL_NAME}", level.id):
        raise InvalidPlugin(f"{level.id!r} is not {family}/NAME, with lower-case letters, digits and hyphens in NAME")
    if not all(isinstance(text, str) for text in (level.title, level.blurb)):
        raise InvalidPlugin(f"the title and blurb of {level.id} must be strings")
    if not all(isinstance(metric, str) and isinstance(length, int) for metric, length in level.par.items()):
        raise InvalidPlugin(f"the par of {level.id} must be a whole number")
    return replace(level, description=_as_stored(dict(level.description)))


def _check_declaration(family: Family, levels: Sequence[Level]) -> None:
    texts = (family.title, family.tagline, family.rules, family.board_guide, *family.metrics)
    if not all(isinstance(text, str) for text in texts):
        raise InvalidPlugin("its title, tagline, rules, board guide and metrics must be strings")
    if not levels or len({level.id for level in levels}) < len(levels):
        raise InvalidPlugin("it needs at least one level, and no two with one id")
    if not family.observations or set(family.observations) - {"text", "picture", "both"}:
        raise InvalidPlugin("its observations must be among text, picture and both")
    if "moves" not in family.metrics:
        raise InvalidPlugin("its metrics must include moves")
    if family.web and not Path(family.web, "renderer.js").is_file():
        raise InvalidPlugin("its web folder has no renderer.js. Does the package list that folder as its data?")
    if family.file_format and not re.fullmatch(r"[a-z0-9]+", family.file_format.extension):
        raise InvalidPlugin("its file extension must be lower-case letters and digits, with no dot")
