"""The family of MiniWoB++ tasks."""

from collections.abc import Sequence
from functools import partial

from arcade.live.browser.rules import PAGE_RULES, TREE_GUIDE
from arcade.live.browser.tasks.catalog import Task, tasks
from arcade.live.family import LiveFamily
from puzzles.core.family import Preset, lazily
from puzzles.core.world import Level

RULES = f"""\
Do what the goal says, on a small web page whose screenshot is 480 by 630 pixels. The page's own checker judges you \
once, usually when you submit or click an answer. A wrong answer is final.
Time on the page passes only during your actions and waits, so thinking costs none.
References are numbered as things first appear, so they depend on the moves before them. To shorten a plan on a copy, \
go back to its start and play the shorter one.

{PAGE_RULES}"""


def _blurb(task: Task) -> str:
    return task.note if task.is_timed else f"{task.blurb} {task.note}".strip()


def _level(task: Task, seed: int | None = None) -> Level:
    """Without a seed, each run's secret seed decides the page."""
    fixed = {} if seed is None else {"seed": str(seed)}
    name = "@".join([task.name, *fixed.values()])
    return Level(f"web/{name}", "web", task.title, _blurb(task), {"task": task.name, **fixed})


def _levels() -> Sequence[Level]:
    return [_level(task) for task in tasks().values()]


def _preset(name: str) -> Preset | None:
    task = tasks().get(name)
    return Preset(name, _blurb(task), partial(_level, task)) if task else None


WEB = LiveFamily(
    name="web",
    title="Web tasks",
    tagline="Click, type and drag through small web pages.",
    rules=RULES,
    order=100,
    hides_answer=True,  # A try on a copy learns the checker's verdict.
    levels=_levels,
    preset_named=_preset,
    observations=("both", "text", "picture"),
    board_guide=f'- "goal": str\n{TREE_GUIDE}',
    strategies=lazily("arcade.live.browser.tasks.baseline:strategies"),
    program="MiniWoB++ 1.1",
    world=lazily("arcade.live.browser.tasks.world:TaskWorld"),
    parse=lazily("arcade.live.browser.actions:parse_page_actions"),
    text_name="tree",
    checker="the task's own checker",
    problem=lazily("arcade.live.browser.installation:chromium_problem"),
)
