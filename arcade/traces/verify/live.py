"""What can be verified of a run in a live world, whose program is not run again."""

from arcade.journal import events as ev
from arcade.journal.values import LEAD, Replay, has_explorers
from arcade.live.family import live_family
from arcade.live.scenes import is_scene_of, scene_hash, verdict_of
from arcade.traces.verify.errors import require
from arcade.traces.verify.events import TraceVerifier
from puzzles.core.workspace import Workspace
from puzzles.core.world import IllegalMove, Scene

ESTABLISHED = "The journal is whole and in order, each action follows from a call, and the costs add up."


def caveat_of(started: ev.RunStarted) -> str | None:
    """What a valid trace of this run leaves open. None in a pure world."""
    if not (family := live_family(started.level.family)):
        return None
    if family.checker is None:
        return f"{ESTABLISHED} The screenshots are as recorded, and nothing has checked that the goal was met."
    recorded = f"the screenshots and any verdict of {family.checker} are as recorded"
    return f"{ESTABLISHED} The world was not run again, so {recorded}."


class LiveTraceVerifier(TraceVerifier):
    def check(self, event: ev.Event) -> None:
        super().check(event)
        if isinstance(event, ev.Moved):
            require(self._world.parse(event.move) == [event.move], "it is not one action")
            self._check_scene(self._world.scene(self._workspaces[event.branch].state), event.scene_hash)

    def _check_opening(self, event: ev.RunStarted) -> None:
        assert self._replayer.recording
        can_copy = self._replayer.recording.family.has_snapshots
        require(not event.upgraded_from, "format 1 had no live worlds")
        require(can_copy or not (event.fork or has_explorers(event.mode)), "this world cannot be copied")
        require(event.fork or not verdict_of(event.scene), "it starts with a verdict")
        self._check_scene(event.scene, event.scene_hash)

    def _check_scene(self, scene: Scene, recorded_hash: str | None) -> None:
        assert self._replayer.recording
        family = self._replayer.recording.family
        require(scene_hash(scene) == recorded_hash, "its scene is not the one that was recorded")
        require(is_scene_of(family.name, scene), "its scene is not one of a live world")
        require(scene["screenshot"] in self._trace.pictures, "a picture of it is missing")
        require(family.checker or not verdict_of(scene), "nothing gives a verdict in this world")

    def _check_refusal(self, event: ev.Rejected) -> None:
        self._check_revision(event)

    def _replay_report(self, workspace: Workspace, event: ev.BranchReported) -> Replay:
        """The replay is taken as recorded, if its moves are the report's."""
        try:
            reported = self._world.parse(event.moves) if event.moves.strip() else []
        except IllegalMove as illegal:
            return Replay(moves=(), solved=False, error=str(illegal))
        recorded = event.replay
        solved = recorded.solved and bool(recorded.moves) and not recorded.error
        return recorded.model_copy(update={"moves": tuple(reported[: len(recorded.moves)]), "solved": solved})

    def _check_outcome(self, event: ev.RunFinished) -> None:
        super()._check_outcome(event)
        if self._replayer.lost(LEAD):
            require(event.outcome in ("failed", "interrupted"), f"it says {event.outcome}, and the game was lost")
