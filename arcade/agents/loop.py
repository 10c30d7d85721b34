"""The one loop, for the lead and for explorers, for models and for the planner."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NoReturn

from arcade.agents.branch import Branch
from arcade.agents.endings import BranchEnded, OutOfTurns
from arcade.agents.protocol import Decision, Player
from arcade.agents.resume import BranchProgress
from arcade.agents.tools.executor import Toolbox
from arcade.agents.tools.parsing import read_call, tool_name, written_call
from arcade.agents.tools.schemas import Drag, ToolResult
from arcade.journal.events import Notice
from arcade.journal.values import ToolCall
from arcade.providers.errors import TOOL_PARSER_ADVICE
from arcade.providers.protocol import Message
from puzzles.planner.search import MAX_PLAN_MOVES

MAX_MISSES = 4
"""Turns in a row without one usable call."""
MAX_CALLS = 40
"""Calls in one turn: enough to place the largest jigsaw's tiles one at a time. A reply with more is not run."""
MAX_CURSOR_CALLS = MAX_CALLS + MAX_PLAN_MOVES
"""A drag is one move, so a turn has room for a whole plan of them, as one `act` has."""

NO_CALL = "Your reply held no tool call, so nothing happened. Only a tool call changes the board: call one now."
DRAG_NOT_RUN = "This drag was not run, because an earlier drag of this reply was refused."
ENDED = "This call was not run, because the branch had ended."
CALL_IN_TEXT = "A tool call came as message text, and such a call is not run. Send it through the tool interface."
MALFORMED = "Your tool call was not valid JSON for its tool's schema, so nothing was run. Make the call again."


async def play(branch: Branch, player: Player, toolbox: Toolbox, max_turns: int) -> NoReturn:
    """Take turns until a tool, the player or a limit raises the branch's end."""
    past = toolbox.context.past.get(branch.name)
    answers: list[Message] = []
    first, misses, in_text = (past.turn, past.misses, False) if past else (1, 0, False)
    for turn in range(first, max_turns + 1):
        decision = await player.decide(turn, answers)
        if decision.stop == "cut_off":
            branch.journal.add(Notice(branch=branch.name, kind="cut_off", text=decision.text))
            answers = _not_run(decision, toolbox, decision.text)
            continue
        if not decision.calls and written_call(decision.text, toolbox.offered):
            # A server that has found no call so far may have missed a sound one, which is not the model's bad call.
            in_text = not decision.parser_is_sound
            branch.journal.add(Notice(branch=branch.name, kind="info" if in_text else "correction", text=CALL_IN_TEXT))
            answers, usable = [Message(CALL_IN_TEXT)], False
        else:
            answers, usable = await _answer(decision, toolbox, past if turn == first else None)
        misses, in_text = (0, False) if usable else (misses + 1, in_text)
        if misses >= MAX_MISSES:
            raise _no_usable_call(branch, in_text=in_text)
    raise OutOfTurns(max_turns)


def _no_usable_call(branch: Branch, *, in_text: bool) -> BranchEnded:
    if not in_text:
        advice = "Choose a model that is better at calling tools."
        return BranchEnded(
            "failed", "agent", f"The model made no usable tool call in {MAX_MISSES} turns in a row. {advice}"
        )
    reason = f"The server sent tool calls as message text, so none could be run. {TOOL_PARSER_ADVICE}"
    branch.journal.add(Notice(branch=branch.name, kind="error", text=reason))
    return BranchEnded("failed", "provider", reason, "no_tool_parser")


def _not_run(decision: Decision, toolbox: Toolbox, why: str) -> list[Message]:
    for call in decision.calls:
        toolbox.decline(call, "not_run", why)
    return [Message(why, answers=call.id, is_error=True) for call in decision.calls] or [Message(why)]


def _correct(branch: Branch, text: str) -> str:
    branch.journal.add(Notice(branch=branch.name, kind="correction", text=text))
    return text


async def _answer(decision: Decision, toolbox: Toolbox, past: BranchProgress | None) -> tuple[list[Message], bool]:
    """Answer every call, and say whether any could be run."""
    branch = toolbox.branch
    fault = MALFORMED if decision.stop == "malformed" else None
    most = MAX_CURSOR_CALLS if branch.view.by_cursor else MAX_CALLS
    if len(decision.calls) > most:
        fault = f"Your reply held more than {most} tool calls, so none of it was run. Make fewer."
    if fault or not decision.calls:
        return _not_run(decision, toolbox, _correct(branch, fault or NO_CALL)), False

    results = await _carry_out(decision.calls, toolbox, past)
    answers = [
        Message(result.whole, answers=call.id, is_error=not result.ok)
        for call, result in zip(decision.calls, results, strict=True)
    ]
    if owing := [place for place, result in enumerate(results) if result.needs_observation]:
        # Pictures are dear, and only the turn's last board is still true when the player reads it.
        last = results[owing[-1]]
        seen = await branch.observe(tool_call=last.tool_call)
        answers[owing[-1]] = replace(answers[owing[-1]], text=f"{last.text}\n\n{seen.text}", pictures=seen.pictures)
    return answers, any(result.ran for result in results)


async def _carry_out(calls: Sequence[ToolCall], toolbox: Toolbox, past: BranchProgress | None) -> list[ToolResult]:
    """The drags of one reply are a batch: once one is refused or cannot be read, the rest are not run."""
    results, drag_refused = [*past.results] if past else [], False
    for place, call in enumerate(calls):
        drags = toolbox.branch.view.by_cursor and tool_name(call.name, [Drag]) == Drag.name
        if place < len(results):
            pass
        elif drags and drag_refused:
            results.append(toolbox.decline(call, "not_run", DRAG_NOT_RUN))
        else:
            try:
                if past and past.exploring and place == len(past.results):
                    results.append(await toolbox.carry_out(past.exploring, read_call(call, toolbox.offered)))
                else:
                    results.append(await toolbox(call))
            except BaseException:
                for later in calls[place + 1 :]:
                    toolbox.decline(later, "not_run", ENDED)
                raise
            if results[-1].status == "invalid":
                _correct(toolbox.branch, results[-1].text)
        drag_refused |= drags and not results[place].ok
    return results
