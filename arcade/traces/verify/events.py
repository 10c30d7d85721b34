"""Checks each event of a trace against those before it, and against the rules."""

from collections.abc import Callable, Hashable, Sequence
from contextlib import suppress
from typing import Any

from arcade.journal import events as ev
from arcade.journal.memory import MEMORY_KINDS
from arcade.journal.patches import merge_patch
from arcade.journal.totals import RunTotals
from arcade.journal.values import LEAD, Replay, has_explorers, has_helpers, kind_of
from arcade.traces.replay import Replayer, as_played, replay_report
from arcade.traces.trace import NAMING_PICTURES, Trace, is_hash
from arcade.traces.verify.costs import COST_EVENTS, CostCheck
from arcade.traces.verify.errors import VerificationError, require
from arcade.traces.verify.format1 import Format1CallCheck, parses_as_recorded
from arcade.traces.verify.tool_calls import ToolCallCheck
from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, IllegalMove, Move
from puzzles.registry import find_level

WRONG_BOARD = "the board that it shows is not the one that the move leads to"


class TraceVerifier:
    def __init__(self, trace: Trace, replayer: Replayer, totals: RunTotals) -> None:
        self._trace = trace
        self._started = trace.started
        self._replayer = replayer
        self._workspaces = replayer.workspaces
        self._view = replayer.view
        self._world = replayer.view.world
        self._totals = totals
        self._costs = CostCheck(trace, totals)
        self._tool_calls = (
            Format1CallCheck(trace.started, self._world)
            if trace.started.upgraded_from
            else ToolCallCheck(trace.started, replayer)
        )
        self._external = trace.started.agent_kind == "external"
        self._has_digests = not trace.started.upgraded_from
        self._digest: str | None = None
        self._solved = {LEAD: self._workspaces[LEAD].solved}
        """By branch, since asking a large board takes long."""
        self._previous: ev.Event = trace.started
        """The last event but a hint, which can come at any time."""
        self._running = {LEAD}
        self._helpers: dict[str, int] = {}
        """The helper that each branch is waiting for."""
        self._helper_numbers: set[int] = set()
        self._reports: dict[str, tuple[Move, ...]] = {}
        self._plan: Sequence[Move] = ()
        """That of the explorer whose move the lead adopted last."""
        self._adopted = 0
        """How far into that plan the lead's last move was."""
        self._partial_plans: set[str] = set()
        """The explorers whose plans are known only as far as their replays went: see `format1`."""
        self._solvers: set[str] = set()
        """The explorers whose replays solved the board."""
        self._adopting = False
        """Whether the arcade has begun to play a solution for the lead."""
        self._checks: dict[str, Callable[[Any], None]] = {
            "rewound": self._check_rewind,
            "run_started": self._check_level,
            "branch_started": self._check_snapshot,
            "rejected": self._check_refusal,
            "observed": self._check_revision,
            "branch_reported": self._check_claim,
            "helper_started": self._begin_helper,
            "helper_finished": self._end_helper,
            "hint": self._check_hint,
            "run_finished": self._check_outcome,
        }

    def check(self, event: ev.Event) -> None:
        kind, branch = event.type, event.branch
        self._check_order(event, kind, branch)
        if type(event) is ev.Moved:
            self._check_move(event, branch)
        else:
            if kind in NAMING_PICTURES:
                for name in self._trace.pictures_named_by(event):
                    require(name in self._trace.pictures, "a picture of it is missing")
            self._tool_calls.check(event)
            if check := self._checks.get(kind):
                check(event)
        if kind in COST_EVENTS:
            self._costs.check(event)
        else:
            self._totals.add(event)
        if kind != "hint":
            self._previous = event
        if self._has_digests:
            self._digest = event.digest_after(self._digest)
            if event.digest != self._digest:
                why = "its digest does not fit: it was changed or moved, or the event before it is missing"
                raise VerificationError(why)

    def _begin_helper(self, event: ev.HelperStarted) -> None:
        require(has_helpers(self._started.mode), "this mode has no helpers")
        require(event.helper not in self._helper_numbers, "its number was used before")
        self._helper_numbers.add(event.helper)
        self._helpers[event.branch] = event.helper

    def _end_helper(self, event: ev.HelperFinished) -> None:
        require(self._helpers.pop(event.branch, None) == event.helper, "that helper was not running")

    def _check_hint(self, event: ev.Hint) -> None:
        require(self._started.agent_kind == "model" and event.branch == LEAD, "only a model's lead gets hints")

    def _check_order(self, event: ev.Event, kind: str, branch: str) -> None:
        if kind == "run_finished":
            require(event.seq == len(self._trace.events) and branch == LEAD, "it must be the lead's, and last")
            return
        if self._solved[LEAD]:
            require(kind in ("run_started", "notice") or _may_end_branch(event), "the board was already solved")
        if self._adopting:
            self._check_after_adoption(event)
        elif type(event) is ev.Notice and event.kind == "adoption":
            self._begin_adoption(event)
        if kind == "branch_started":
            return
        if branch not in self._running:
            raise VerificationError(f"{branch} has not started, or has already reported")
        if not self._helpers and (branch != LEAD or len(self._running) == 1):
            return  # It waits for nothing.
        if _may_end_branch(event):
            self._helpers.pop(branch, None)
        elif not self._external and kind not in ("notice", "resumed", "hint"):
            require(branch != LEAD or len(self._running) == 1, "the lead went on before its explorers reported")
            waiting = branch in self._helpers and kind not in ("helper_finished", "branch_reported")
            require(not waiting, "the branch went on before its helper finished")

    def _begin_adoption(self, event: ev.Notice) -> None:
        require(event.branch == LEAD, "the arcade adopts only for a lead")
        require(self._solvers, "no explorer's replay has solved the board")
        self._helpers.pop(LEAD, None)
        self._adopting = True

    def _check_after_adoption(self, event: ev.Event) -> None:
        if isinstance(event, ev.Notice):
            return
        previous = self._previous
        solvers = {previous.adopted} if isinstance(previous, ev.Moved) else self._solvers
        require(
            isinstance(event, ev.Moved) and event.adopted in solvers,
            "only the moves of one verified solution can follow an adoption",
        )

    def _check_level(self, event: ev.RunStarted) -> None:
        # These are stored beside the journal, and PostgreSQL has no text with a NUL.
        stored = f"{event.level.id}{event.level.title}{event.base_url}{self._trace.seed}"
        require("\0" not in stored, "its level's name, its address or its seed holds a NUL")
        newer = event.digest or event.version or event.prompts_hash
        require(not (event.upgraded_from and newer), "it says that it is from format 1, and has what that lacked")
        require(event.agent_kind == kind_of(event.agent), "its agent is of another kind")
        require(
            bool(event.plugin) == (event.agent_kind == "plugin"), "only a plug-in agent has a package, and each does"
        )
        require(self._external or not event.agent_name, "only an external agent names itself")
        require(not event.keeps_memory or event.agent_kind in MEMORY_KINDS, "this kind of agent keeps no memory")
        require(not event.memory or event.keeps_memory or event.fork, "only a fork inherits a memory")
        self._check_opening(event)
        with suppress(BadLevel):  # A file's level, or one that a later release added, is known only from the trace.
            known = find_level(event.level.id)
            same = known.family == event.level.family and event.level.description in (known.description, *known.earlier)
            require(same, f"its level is not the {known.id} that this release knows")
            require(event.level.par.items() <= known.par.items(), "its par is not that level's")

    def _check_opening(self, event: ev.RunStarted) -> None:
        scene = self._world.scene(self._workspaces[LEAD].state)
        require(_without_pictures(scene) == _without_pictures(event.scene), "its scene is not its level's")
        require(not event.scene_hash, "only a live world's scene has a hash")

    def _check_snapshot(self, event: ev.BranchStarted) -> None:
        require(has_explorers(self._started.mode), "this mode has no explorers")
        require(event.parent == LEAD, "only the lead can send explorers")
        require(event.branch == f"explorer-{len(self._workspaces)}", "explorers are numbered in order")
        require(event.parent_revision == self._workspaces[LEAD].revision, "its snapshot is not the lead's board")
        self._replayer.take(event)
        self._running.add(event.branch)
        self._solved[event.branch] = self._solved[LEAD]

    def _check_revision(self, event: ev.Moved | ev.Rewound | ev.Rejected | ev.Observed) -> None:
        if event.revision != (actual := self._workspaces[event.branch].revision):
            raise VerificationError(f"it names revision {event.revision}, and the board is at {actual}")

    def _check_refusal(self, event: ev.Rejected) -> None:
        self._check_revision(event)
        if event.drag or parses_as_recorded(self._started, self._world, event.move):
            tried = self._workspaces[event.branch].fork().play(event.move)
            require(tried.refusal and not tried.moves, "the rules allow that move")
            require(event.drag == self._replayer.view.drag(event.move), "its drag is not the one that was refused")

    def _check_move(self, event: ev.Moved, branch: str) -> None:
        """Most events are moves, and a call to `require` would take as long as its test."""
        move, view, workspace = as_played(event), self._view, self._workspaces[branch]
        self._tool_calls.check_move(event, move)
        before = workspace.history.latest
        self._replayer.play(event, move)
        after = workspace.history.latest
        self._check_revision(event)
        if self._solved[branch]:
            raise VerificationError("the board was already solved")
        if event.move != view.ordinary_move(before, move):
            raise VerificationError("its drag makes another move")
        self._solved[branch] = solved = self._world.solved(after)
        if event.solved != solved:
            raise VerificationError("it is wrong about whether the board is solved")
        if not self._external and event.by != "agent":
            raise VerificationError("no person played in this run")
        if event.adopted is not None:
            self._check_adoption(event)
        if event.patch != (view.move_patch(before, after) or self._patch(before, after)):
            raise VerificationError(WRONG_BOARD)

    def _check_rewind(self, event: ev.Rewound) -> None:
        workspace = self._workspaces[event.branch]
        before = workspace.state
        resets = event.branch != LEAD and event.to == 0
        require(resets or self._external, "only an external player can rewind")
        require(0 <= event.to <= workspace.revision, "there is no such revision")
        self._replayer.take(event)
        self._check_revision(event)
        self._solved[event.branch] = workspace.solved
        require(event.patch == self._patch(before, workspace.state), WRONG_BOARD)

    def _patch(self, before: Hashable, after: Hashable) -> dict[str, Any]:
        return merge_patch(self._world.scene(before), self._world.scene(after))

    def _check_adoption(self, event: ev.Moved) -> None:
        explorer, previous = event.adopted or "", self._previous
        require(event.branch == LEAD and explorer in self._workspaces, "there is no such explorer to adopt")
        continues = isinstance(previous, ev.Moved) and previous.adopted == explorer
        if not continues or explorer == LEAD:  # Between two of its moves in a row, an explorer's plan cannot change.
            self._plan = self._reports[explorer] if explorer in self._reports else self._workspaces[explorer].moves
        plan = self._plan
        self._adopted = self._adopted + 1 if continues else 0
        expected = plan[self._adopted] if self._adopted < len(plan) else None
        if as_played(event) != expected and (expected or event.adopted not in self._partial_plans):
            # In one turn, a plan can be adopted twice.
            require(plan and as_played(event) == plan[0], f"{event.adopted} did not report that move")
            self._adopted = 0

    def _check_claim(self, event: ev.BranchReported) -> None:
        require(event.cause or self._started.upgraded_from, "it has no cause")
        require(event.branch != LEAD, "the lead makes no report")
        workspace, recorded = self._workspaces[event.branch], event.replay
        require(
            (event.status == "reported") == (event.solves is not None), "only a report makes a claim, and each does"
        )
        plan = recorded.moves
        if event.solves is None:
            actual = self._replay_without_claim(workspace, recorded)
            require(event.moves == self._world.format_moves(actual.moves), "its moves are not those that it played")
        elif parses_as_recorded(self._started, self._world, event.moves):
            actual = self._replay_report(workspace, event)
            with suppress(IllegalMove):
                plan = tuple(self._world.parse(event.moves))
        else:
            snapshot = workspace.fork(0)
            for move in recorded.moves:
                require(not snapshot.solved, "its replay goes on after the board is solved")
                snapshot.step(move)
            actual = recorded.model_copy(update={"solved": snapshot.solved})
            self._partial_plans.add(event.branch)
        # The wording of a refusal may differ between releases.
        same_refusal = (recorded.error is None) == (actual.error is None)
        same = same_refusal and (recorded.moves, recorded.solved) == (actual.moves, actual.solved)
        require(same, "its replay is not what its moves really do")
        self._running.remove(event.branch)
        self._reports[event.branch] = plan
        if recorded.solved:
            self._solvers.add(event.branch)

    def _replay_report(self, workspace: Workspace, event: ev.BranchReported) -> Replay:
        return replay_report(workspace.fork(0), event.moves)

    def _replay_without_claim(self, workspace: Workspace, recorded: Replay) -> Replay:
        """The moves on an explorer's board, or an earlier sequence that solved it."""
        if not workspace.solved and list(recorded.moves) in workspace.solutions:
            return Replay(moves=recorded.moves, solved=True, error=None)
        return Replay(moves=tuple(workspace.moves), solved=workspace.solved, error=None)

    def _check_kept(self, event: ev.RunFinished) -> None:
        """The wording of its note may differ between releases."""
        learning, kept = self._totals.learning, event.kept or ()
        require(learning or not kept, "this run has no memory to add to")
        lessons = [entry for entry in kept if entry.kind == "lesson"]
        require(lessons == (learning.lessons if learning else []), "it keeps other lessons than the lead wrote")

    def _check_outcome(self, event: ev.RunFinished) -> None:
        require(event.cause or self._started.upgraded_from, "it has no cause")
        self._check_kept(event)
        # A long adoption can be stopped, and a process can die during one.
        cut_short = event.outcome in ("stopped", "interrupted")
        may_fail = cut_short or self._replayer.recording  # A live world can differ from its copies.
        require(event.outcome == "solved" or may_fail or not self._adopting, "an adoption must solve the board")
        if event.outcome == "failed" and event.tool_call:
            require(self._replayer.lost(LEAD), "it says that a move lost the game, and none did")
        if event.outcome == "solved":
            require(event.cause in (None, "agent"), "a solve is the agent's")
            require(self._workspaces[LEAD].solved, "it says solved, and the board is not")
        elif event.outcome != "interrupted":  # A process can die between the last move and this event.
            require(not self._workspaces[LEAD].solved, f"it says {event.outcome}, and the board is solved")


def _may_end_branch(event: ev.Event) -> bool:
    """Whether it can come as a branch ends: the result of the call in progress, or a call that is not run."""
    return isinstance(event, ev.ToolCalled) or (
        isinstance(event, ev.ToolReturned) and event.status in ("final", "unfinished", "not_run")
    )


def _without_pictures(scene: dict[str, Any]) -> dict[str, Any]:
    """Pictures are drawn again on each machine, and need not come out the same."""
    return {key: None if is_hash(value) else value for key, value in scene.items()}
