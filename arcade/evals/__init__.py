"""The suites as Inspect tasks: `inspect eval arcade/quick --model PROVIDER/MODEL`.

Inspect imports this for every evaluation, whoever wrote it, so the arcade itself is imported only when a task is made.
"""

from importlib.util import find_spec

if find_spec("inspect_ai") is None:
    raise ImportError("arcade.evals needs Inspect, so install the arcade with its extra: pip install -e '.[inspect]'")

from arcade.evals.registry import SUITES, grades, levels, player, puzzle_tools, suite

__all__ = ["SUITES", "grades", "levels", "player", "puzzle_tools", "suite"]
