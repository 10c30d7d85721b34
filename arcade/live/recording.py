"""What a live world was seen to do, in the form of a pure world. So one `Workspace` holds any run's history."""

from collections.abc import Sequence
from typing import NoReturn

from arcade.live.family import LiveFamily
from arcade.live.scenes import verdict_of
from puzzles.core.blobs import Picture
from puzzles.core.workspace import Workspace
from puzzles.core.world import IllegalMove, Move, Scene

ENDED = "the task has ended, so no move can follow"


class Recording:
    """A state is the number of a scene. It has no rules: a move leads to whichever scene was added last."""

    start = 0
    scene_pictures: tuple[Picture, ...] = ()

    def __init__(self, family: LiveFamily, opening: Scene) -> None:
        self.family = family
        self._scenes = [opening]

    def step(self, workspace: Workspace, move: Move, scene: Scene) -> None:
        """Play a move that was seen to lead to this scene."""
        self._scenes.append(scene)
        workspace.step(move)

    def parse(self, moves: str) -> list[Move]:
        return list(self.family.parse(moves))

    def format_moves(self, moves: Sequence[Move]) -> str:
        return self.family.format_moves(moves)

    def apply(self, state: int, move: Move) -> int:
        if verdict_of(self._scenes[state]):
            raise IllegalMove(ENDED)
        return len(self._scenes) - 1

    def solved(self, state: int) -> bool:
        verdict = verdict_of(self._scenes[state])
        return verdict is not None and verdict.solved

    def lost(self, state: int) -> str | None:
        """The checker's words, if it has judged against the player."""
        verdict = verdict_of(self._scenes[state])
        return verdict.text if verdict and not verdict.solved else None

    def scene(self, state: int) -> Scene:
        return self._scenes[state]

    def _needs_the_program(self, state: int) -> NoReturn:
        raise NotImplementedError("A recording has only scenes.")

    observe = helper_input = render_text = _needs_the_program
