"""Every family as a Gymnasium environment: `gymnasium.make("puzzles.gym:Puzzle-v0", level="sokoban/easy")`."""

from importlib.util import find_spec

if find_spec("gymnasium") is None:
    raise ImportError("puzzles.gym needs Gymnasium, so install the arcade with its extra: pip install -e '.[gym]'")

import gymnasium

from puzzles.gym.distances import UnknownDistance
from puzzles.gym.env import PuzzleEnv

MAX_EPISODE_STEPS = 1_000

# The environment checks the order of calls itself, and each wrapper that is left out would slow every step.
gymnasium.register(
    "Puzzle-v0",
    "puzzles.gym:PuzzleEnv",
    max_episode_steps=MAX_EPISODE_STEPS,
    order_enforce=False,
    disable_env_checker=True,
)

__all__ = ["PuzzleEnv", "UnknownDistance"]
