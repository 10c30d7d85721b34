"""The family of MiniWoB++ tasks."""

from collections.abc import Sequence
from functools import partial

from arcade.live.family import LiveFamily
from puzzles.core.family import Preset, lazily
from puzzles.core.world import Level

TASKS = {"click-button": "Click the button that is named."}


def _level(task: str, seed: int | None = None) -> Level:
    """Without a seed, each run's secret seed decides the page."""
    fixed = {} if seed is None else {"seed": str(seed)}
    name = "@".join([task, *fixed.values()])
    return Level(f"web/{name}", "web", task.replace("-", " ").capitalize(), TASKS[task], {"task": task, **fixed})


def _levels() -> Sequence[Level]:
    return [_level(task) for task in TASKS]


def _preset(task: str) -> Preset | None:
    return Preset(task, TASKS[task], partial(_level, task)) if task in TASKS else None


WEB = LiveFamily(
    name="web",
    title="Web tasks",
    tagline="Click, type and drag through small web pages.",
    rules="",
    order=100,
    levels=_levels,
    preset_named=_preset,
    observations=("text", "picture", "both"),
    board_guide="",
    strategies=lazily("arcade.live.browser.tasks.baseline:strategies"),
    world=lazily("arcade.live.browser.tasks.world:TaskWorld"),
    parse=lazily("arcade.live.browser.actions:parse_page_actions"),
    checker="the task's own checker",
)
