"""The one loop, for the lead and for explorers, for models, the planner and plug-ins."""

from collections.abc import Sequence
from typing import NoReturn

from arcade.agents.branch import Branch, ResumePoint
from arcade.agents.endings import BranchEnded, OutOfTurns
from arcade.agents.protocol import Decision, Player
from arcade.agents.tools.board import Drag
from arcade.agents.tools.executor import ToolExecutor
from arcade.agents.tools.parsing import has_written_call, tool_name
from arcade.agents.tools.schema import ToolResult
from arcade.journal.values import ToolCall
from arcade.providers.errors import TOOL_PARSER_ADVICE
from arcade.providers.protocol import Message
from puzzles.planner.search import MAX_PLAN_MOVES

MAX_MISSES = 4
"""Turns in a row without one usable call."""
MAX_CALLS = 40
"""Calls in one turn: enough to place every piece of the largest board one at a time. A reply with more is not run."""
MAX_CURSOR_CALLS = MAX_CALLS + MAX_PLAN_MOVES
"""A drag is one move, so a turn has room for a whole plan of them, as one `act` has."""

NO_CALL = "Your reply held no tool call, so nothing happened. Only a tool call changes the board: call one now."
DRAG_NOT_RUN = "This drag was not run, because an earlier drag of this reply was refused."
ENDED = "This call was not run, because the branch had ended."
CALL_IN_TEXT = "A tool call came as message text, and such a call is not run. Send it through the tool interface."
MALFORMED = "Your tool call was not valid JSON for its tool's schema, so nothing was run. Make the call again."


async def play(player: Player, executor: ToolExecutor) -> NoReturn:
    """Take turns on the executor's branch until a tool, the player or a limit raises `BranchEnded`."""
    context, branch, resume_point = executor.context, executor.branch, executor.branch.resume_point
    first_turn, misses = (resume_point.turn, resume_point.misses) if resume_point else (1, 0)
    answers: list[Message] = []
    parser_suspected = False
    for turn in range(first_turn, context.max_turns(branch) + 1):
        resumed = resume_point if turn == first_turn else None
        if context.exploration and not resumed:  # A resumed turn is already paid for.
            context.exploration.raise_if_called_off()
        decision = await player.decide(turn, answers)
        if decision.stop == "cut_off":
            branch.notice(decision.text, "cut_off")
            answers = _decline_all(decision, executor, decision.text)
            continue
        if not decision.calls and has_written_call(decision.text, executor.offered):
            # A server that has found no call so far may have missed a valid one, which is not the model's mistake.
            parser_suspected = not decision.server_parses_calls
            branch.notice(CALL_IN_TEXT, "info" if parser_suspected else "correction")
            answers, usable = [Message(CALL_IN_TEXT)], False
        else:
            answers, usable = await _answer(decision, executor, resumed)
        misses, parser_suspected = (0, False) if usable else (misses + 1, parser_suspected)
        if misses >= MAX_MISSES and not decision.by_model:
            raise BranchEnded("failed", "agent", f"The agent made no usable tool call in {MAX_MISSES} turns in a row.")
        if misses >= MAX_MISSES:
            raise _no_usable_call(branch, parser_suspected=parser_suspected)
    raise OutOfTurns(context.max_turns(branch))


async def _answer(
    decision: Decision, executor: ToolExecutor, resumed: ResumePoint | None
) -> tuple[list[Message], bool]:
    """Answer every call, and say whether any could be run."""
    mistake = MALFORMED if decision.stop == "malformed" else None if decision.calls else NO_CALL
    max_calls = MAX_CURSOR_CALLS if executor.context.spec.by_cursor else MAX_CALLS
    if len(decision.calls) > max_calls:
        mistake = f"Your reply held more than {max_calls} tool calls, so none of it was run. Make fewer."
    if mistake:
        executor.branch.notice(mistake, "correction")
        return _decline_all(decision, executor, mistake), False

    results = await _execute_calls(decision.calls, executor, resumed)
    if waiting := [index for index, result in enumerate(results) if result.needs_observation]:
        # Pictures are expensive, and only the turn's last board is still true when the player reads it.
        results[waiting[-1]] = await executor.add_observation(results[waiting[-1]])
    answers = [
        Message(result.full_text, result.pictures, answers=call.id, is_error=not result.ok)
        for call, result in zip(decision.calls, results, strict=True)
    ]
    return answers, any(result.ran for result in results)


async def _execute_calls(
    calls: Sequence[ToolCall], executor: ToolExecutor, resumed: ResumePoint | None
) -> list[ToolResult]:
    """The drags of one reply are a batch: once one is refused or cannot be read, the rest are not run."""
    finished, begun = (resumed.results, resumed.explore_call) if resumed else ([], None)
    results, drag_refused = [], False
    for index, call in enumerate(calls):
        is_drag = executor.context.spec.by_cursor and tool_name(call.name, [Drag]) == Drag.name
        if index < len(finished):
            result = finished[index]
        elif is_drag and drag_refused:
            result = executor.decline(call, "not_run", DRAG_NOT_RUN)
        else:
            try:
                result = await executor.execute(call, begun if index == len(finished) else None)
            except BaseException:
                for later in calls[index + 1 :]:
                    executor.decline(later, "not_run", ENDED)
                raise
            if result.status == "invalid":
                executor.branch.notice(result.text, "correction")
        results.append(result)
        drag_refused |= is_drag and not result.ok
    return results


def _decline_all(decision: Decision, executor: ToolExecutor, reason: str) -> list[Message]:
    for call in decision.calls:
        executor.decline(call, "not_run", reason)
    return [Message(reason, answers=call.id, is_error=True) for call in decision.calls] or [Message(reason)]


def _no_usable_call(branch: Branch, *, parser_suspected: bool) -> BranchEnded:
    if parser_suspected:
        reason = f"The server sent tool calls as message text, so none could be run. {TOOL_PARSER_ADVICE}"
        branch.notice(reason, "error")
        return BranchEnded("failed", "provider", reason, "no_tool_parser")
    reason = f"The model made no usable tool call in {MAX_MISSES} turns in a row."
    return BranchEnded("failed", "agent", f"{reason} Choose a model that is better at calling tools.")
