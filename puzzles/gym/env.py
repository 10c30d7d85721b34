"""The environment: it plays text on a workspace, and turns the result into a reward."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any, Literal, get_args

import gymnasium
from gymnasium.error import ResetNeeded

from puzzles.core.notation import CHARACTERS_PER_MOVE, MAX_MOVES
from puzzles.core.solver import Metric, SearchLimits
from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, IllegalMove, Level, ObservationKind, World
from puzzles.grid.cells import STEPS
from puzzles.gym.board import Board
from puzzles.gym.distances import Evaluator, UnknownDistance
from puzzles.gym.levels import LevelName, open_levels
from puzzles.gym.observations import Observer, as_frame, frame_size, text_and_picture
from puzzles.gym.spaces import UnicodeText
from puzzles.registry import family_of, featured_level_id
from puzzles.solving.check import PUBLIC_SEED
from puzzles.views import view_of

Reward = Literal["sparse", "distance"]
Info = dict[str, Any]

SEARCH_NODES = 1_000_000
SECRET_BYTES = 16
MAX_NARRATED = 20
"""Of a step's moves, the latest."""


class PuzzleEnv(gymnasium.Env[Any, str]):
    """One board an episode. An action is one or more moves as text. docs/frameworks.md describes the options."""

    metadata = {"render_modes": ["ansi", "rgb_array"], "render_fps": 4}  # noqa: RUF012 Gymnasium declares it so.

    def __init__(
        self,
        level: LevelName | Sequence[LevelName] | None = None,
        *,
        reward: Reward = "sparse",
        observation: ObservationKind | None = None,
        seeds: Sequence[int] | None = None,
        metric: Metric | None = None,
        end_when_lost: bool = False,
        search_nodes: int = SEARCH_NODES,
        render_mode: str | None = None,
    ) -> None:
        if reward not in get_args(Reward):
            raise ValueError(f"There is no reward {reward!r}. Use {' or '.join(get_args(Reward))}.")
        if type(search_nodes) is not int or search_nodes < 1:
            raise ValueError("search_nodes must be a whole number from 1.")
        self._levels = open_levels(featured_level_id() if level is None else level, seeds)
        examples = self._levels.examples
        families = list({one.family: family_of(one) for one in examples}.values())
        if lacking := [family for family in families if metric not in (None, *family.metrics)]:
            raise BadLevel(
                f"A {lacking[0].name} level has no metric {metric!r}. Use {' or '.join(lacking[0].metrics)}."
            )
        if any(family.observations == ("text",) for family in families):
            self.metadata = self.metadata | {"render_modes": ["ansi"]}
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise ValueError(
                f"There is no render mode {render_mode!r}. Use {' or '.join(self.metadata['render_modes'])}."
            )
        self.render_mode = render_mode
        self._observer = Observer(Board(one, PUBLIC_SEED, observation) for one in examples)
        self._board = Board(examples[0], PUBLIC_SEED, observation)
        self.observation_space = self._observer.space()
        self.action_space = UnicodeText(MAX_MOVES * CHARACTERS_PER_MOVE, _steps_of(self._board.view.world))
        self._by_distance, self._metric = reward == "distance", metric
        # Limits in nodes, unlike seconds, give the same episode on every machine.
        self._limits = SearchLimits(nodes=search_nodes, any_solution=not self._by_distance)
        self._searches = self._by_distance or end_when_lost
        self._evaluate: Evaluator | None = None
        self._first_distance = self._distance = 0
        self._has_reset = self._in_play = False

    @property
    def level(self) -> Level:
        """The present episode's."""
        return self._board.level

    @property
    def rules(self) -> str:
        """The goal, the rules and the move notation, for a prompt."""
        return self._board.view.rules

    def reset(self, *, seed: int | None = None, options: dict[str, Any] | None = None) -> tuple[Any, Info]:
        if options:
            raise ValueError("reset takes no options. Give them to gymnasium.make.")
        super().reset(seed=seed)
        self._in_play = False
        level = self._levels.draw(self.np_random, seed)
        secret = self.np_random.bytes(SECRET_BYTES).hex()
        self._board = board = Board(level, secret, self._observer.kind)
        info: Info = {"rules": self.rules}
        if not board.view.family.hides_answer:
            info["level"] = level.id
        if self._searches:
            self._evaluate = Evaluator(board, self._metric or board.view.family.base_metric or "moves", self._limits)
            self._measure_start(self._evaluate, info)
        self._has_reset = self._in_play = True
        return self._observer.observe(board), info

    def step(self, action: str) -> tuple[Any, float, bool, bool, Info]:
        if not self._in_play:
            raise ResetNeeded("No episode is in play. Call reset first.")
        if not isinstance(action, str):
            raise TypeError(f"An action is one or more moves as text, and not {type(action).__name__}.")
        board = self._board
        workspace, view = board.workspace, board.view
        played, refusal, solved = 0, "", False
        narration: list[str] = []
        try:
            for move in workspace.parse(action):
                workspace.step(move)
                played += 1
                if view.family.guide and (told := view.narrate(workspace)):
                    narration = [*narration[1 - MAX_NARRATED :], told]
                if solved := workspace.solved:
                    break
        except IllegalMove as illegal:
            refusal = str(illegal)
            solved = not played and workspace.solved  # A file's board may start solved.
        info: Info = {"played": played, "refusal": refusal, "is_success": solved}
        seen = self._observer.observe(board, narration)
        if self._evaluate:
            reward, terminated, truncated = self._judge(self._evaluate, info)
            self._in_play = not (terminated or truncated)
            return seen, reward, terminated, truncated, info
        self._in_play = not solved
        return seen, 1.0 if solved else 0.0, solved, False, info

    def render(self) -> Any:
        if not self._has_reset:
            raise ResetNeeded("There is no board to render. Call reset first.")
        view, workspace = self._board.view, self._board.workspace
        if self.render_mode == "ansi":
            return "\n".join(view.world.render_text(workspace.state))
        if self.render_mode == "rgb_array":
            if not view.needs_vision:
                view = view_of(
                    view.family, view.world, next(kind for kind in view.family.observations if kind != "text")
                )
            # Every frame of an episode has the size of its first, as a video needs.
            size = frame_size(view, [text_and_picture(view, Workspace(view.world, view.world.start))[1].size])
            return as_frame(text_and_picture(view, workspace)[1], size)
        return None

    def _measure_start(self, evaluate: Evaluator, info: Info) -> None:
        found, name = evaluate(self._board.workspace.state), self.level.id
        if found.solvable is False:
            raise BadLevel(f"{name} cannot be solved.")
        if self._by_distance:
            if found.distance is None:
                raise UnknownDistance(
                    f"No shortest solution of {name} was proved in {self._limits.nodes:,} positions. "
                    "Raise search_nodes, or use the sparse reward."
                )
            self._first_distance = found.distance
            self._record(found.distance, info)

    def _judge(self, evaluate: Evaluator, info: Info) -> tuple[float, bool, bool]:
        """The reward, and whether the episode is terminated and truncated."""
        found, solved = evaluate(self._board.workspace.state), info["is_success"]
        info["lost"] = lost = found.solvable is False
        if not self._by_distance:
            return float(solved), solved or lost, False
        if lost:
            # The steps before gained less than this together, so a lost episode's return is negative.
            return -float(self._first_distance), True, False
        if found.distance is None:
            info["unknown_distance"] = True
            gymnasium.logger.warn("An episode was truncated, since a distance was not proved. Raise search_nodes.")
            return 0.0, False, True
        gain = self._distance - found.distance
        self._record(found.distance, info)
        return float(gain), solved, False

    def _record(self, distance: int, info: Info) -> None:
        self._distance = distance
        if not self._board.view.family.hides_answer:
            info["distance"] = distance


def _steps_of(world: World[Any]) -> list[str]:
    """The four steps, in a world whose moves they are. No other notation has a list to draw random moves from."""
    with suppress(IllegalMove):
        if all(world.parse(step) == [step] for step in STEPS):
            return list(STEPS)
    return []
