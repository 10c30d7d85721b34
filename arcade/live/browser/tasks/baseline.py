"""How the planner plays web tasks."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache

from arcade.live.browser.tasks.baseline_script import match_goal
from puzzles.core.family import Strategy
from puzzles.planner.bundle import bundle

MAX_LOOKS = 10
"""One for each tab or section that it may have to open."""


@cache
def strategies() -> Sequence[Strategy]:
    matching = bundle("word matching", "Which elements of the page does the goal name?", match_goal)
    return (replace(matching, max_looks=MAX_LOOKS, matches=True),)
