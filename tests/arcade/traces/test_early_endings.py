"""Explorers that the arcade ends, and solutions that it adopts for a lead, made by editing a real run's events."""

import asyncio
from dataclasses import replace

import pytest

from arcade.journal import events as ev
from arcade.journal.totals import RunTotals
from arcade.journal.values import Replay
from arcade.traces.replay import Replayer
from arcade.traces.verify import check_trace
from puzzles.registry import FAMILIES, find_level
from tests.support.games import CORRIDOR, cast, play, renumbered
from tests.support.scripts import act, report, turn

ADOPTION = ev.Notice(kind="adoption", text="The arcade plays the solution.")
HELPER = ("run_helper", {"code": "pass"})


@pytest.fixture(scope="module")
def trace(tmp_path_factory):
    script = cast(
        lead=[turn(("explore", {"questions": ["Right?"]})), turn(HELPER, ("adopt", {"branch": "explorer-1"}))],
        explorers=[turn(HELPER, act("rr"), ("reset", {})), turn(act("r"), report("rr", True))],
    )
    return asyncio.run(play(tmp_path_factory.mktemp("data"), CORRIDOR, script)).trace


def judge(trace, events, outcome):
    end = RunTotals(events).finish(outcome, "agent" if outcome == "solved" else "limit", "Over.", trace.seed)
    return check_trace(replace(trace, events=renumbered([*events, end])))


def until(trace, kind, branch):
    """The events before the first of this kind."""
    return trace.events[: next(at for at, one in enumerate(trace.events) if (one.type, one.branch) == (kind, branch))]


def ended(moves, solved, status="called_off", spelled=None):
    text = FAMILIES["maze"].build(find_level(CORRIDOR), "").format_moves(moves) if spelled is None else spelled
    replay = Replay(moves=tuple(moves), solved=solved, error=None)
    return ev.BranchReported(
        branch="explorer-1", status=status, cause="limit", summary="", moves=text, solves=None, replay=replay
    )


def adopted(trace):
    """As the arcade would play them."""
    return [one.model_copy(update={"tool_call": None}) for one in trace.events if one.type == "moved" and one.adopted]


@pytest.mark.parametrize("status", ["called_off", "out_of_budget", "out_of_turns", "failed"])
def test_an_explorer_can_be_ended_at_any_point(trace, status):
    first, last = len(until(trace, "branch_started", "explorer-1")), len(until(trace, "branch_reported", "explorer-1"))
    for size in range(first + 1, last + 1):
        board = Replayer(trace).follow(trace.events[:size]).workspaces["explorer-1"]
        assert judge(trace, [*trace.events[:size], ended(board.moves, board.solved, status)], "stopped").error is None


def test_it_reports_its_board_or_an_earlier_solution_and_nothing_else(trace):
    late, early = until(trace, "branch_reported", "explorer-1"), until(trace, "moved", "explorer-1")
    assert judge(trace, [*late, ended("rr", True)], "stopped").valid
    for events, false in [
        (early, ended("rr", True)),
        (late, ended("", False)),
        (late, ended("r", True)),
        (late, ended("rr", True, spelled="l")),
        (late, ended("r", False, "reported")),
    ]:
        assert judge(trace, [*events, false], "stopped").seq == len(events) + 1


@pytest.mark.parametrize("before", ["prompted", "replied", "helper_started", "helper_finished"])
def test_the_arcade_can_adopt_a_verified_solution_whatever_the_lead_was_doing(trace, before):
    size = max(at for at, event in enumerate(trace.events) if (event.type, event.branch) == (before, "lead"))
    assert judge(trace, [*trace.events[:size], ADOPTION, *adopted(trace)], "solved").error is None
    assert not judge(trace, [*trace.events[:size], *adopted(trace)], "solved").valid


def test_an_adoption_needs_a_verified_solution_and_must_play_all_of_it(trace):
    late = until(trace, "branch_reported", "explorer-1")
    reported, (first, second) = trace.events[: len(late) + 1], adopted(trace)
    own = second.model_copy(update={"adopted": None})
    assert judge(trace, [*late, ended("rr", True), ADOPTION, first, second], "solved").valid
    assert "no explorer's replay" in judge(trace, [*late, ended("r", False), ADOPTION, first], "stopped").error
    assert "must solve" in judge(trace, [*reported, ADOPTION, first], "out_of_budget").error
    assert "only the moves" in judge(trace, [*reported, ADOPTION, first, own], "solved").error
    assert "no explorer's replay" in judge(trace, [*late, ADOPTION], "stopped").error
