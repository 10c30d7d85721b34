"""The one loop, for the lead and for explorers, for models and for the planner."""

from dataclasses import replace
from typing import NoReturn

from arcade.agents.branch import Branch
from arcade.agents.calls import tool_name, written_call
from arcade.agents.endings import Ending, OutOfTurns
from arcade.agents.stage import Decision, Player
from arcade.agents.toolbox import Toolbox
from arcade.agents.tools import BadCall, Drag, ToolResult
from arcade.journal.events import Notice, ToolCall
from arcade.providers.contract import Message
from arcade.providers.faults import TOOL_PARSER_ADVICE
from puzzles.search import WATCHABLE
from puzzles.views import View

MAX_MISSES = 4
"""Turns in a row without one usable call."""
MAX_CALLS = 40
"""Calls in one turn: enough to place the tiles of the largest jigsaw one at a time."""
MAX_CURSOR_CALLS = MAX_CALLS + WATCHABLE
"""A drag is one move, so a turn has room for a whole plan of them, as one `act` has."""

NO_CALL = "Your reply held no tool call, so nothing happened. Only a tool call changes the board: call one now."
DRAG_NOT_RUN = "This drag was not run, because an earlier drag of this reply was refused."
CALL_IN_TEXT = "A tool call came as message text, and such a call is not run. Send it through the tool interface."
MALFORMED = "Your tool call was not valid JSON for its tool's schema, so nothing was run. Make the call again."


def most_calls(view: View) -> int:
    """A reply with more is turned down whole."""
    return MAX_CURSOR_CALLS if view.by_cursor else MAX_CALLS


def is_drag(call: ToolCall, view: View) -> bool:
    """The drags of one reply are a batch: once one is refused or cannot be read, the rest are not run."""
    return view.by_cursor and tool_name(call.name, [Drag]) == Drag.name


async def play(branch: Branch, player: Player, toolbox: Toolbox, max_turns: int) -> NoReturn:
    """Take turns until a tool, the player or a limit raises the branch's end."""
    answers: list[Message] = []
    misses, in_text = 0, False
    for turn in range(1, max_turns + 1):
        decision = await player.decide(turn, answers)
        if decision.stop == "cut_off":
            branch.journal.add(Notice(branch=branch.name, kind="cut_off", text=decision.text))
            answers = _not_run(decision, decision.text)
            continue
        if not decision.calls and written_call(decision.text, toolbox.offered):
            # The server may have failed to parse a sound call, so this is not counted as the model's bad call.
            branch.journal.add(Notice(branch=branch.name, kind="info", text=CALL_IN_TEXT))
            answers, usable, in_text = [Message(CALL_IN_TEXT)], False, True
        else:
            answers, usable = await _carry_out(decision, branch, toolbox)
        misses, in_text = (0, False) if usable else (misses + 1, in_text)
        if misses == MAX_MISSES:
            raise _no_usable_call(branch, in_text=in_text)
    raise OutOfTurns(max_turns)


def _no_usable_call(branch: Branch, *, in_text: bool) -> Ending:
    if not in_text:
        advice = "Choose a model that is better at calling tools."
        return Ending("failed", f"The model made no usable tool call in {MAX_MISSES} turns in a row. {advice}")
    reason = f"The server sent tool calls as message text, so none could be run. {TOOL_PARSER_ADVICE}"
    branch.journal.add(Notice(branch=branch.name, kind="error", text=reason))
    return Ending("failed", reason, "no_tool_parser")


def _not_run(decision: Decision, why: str) -> list[Message]:
    return [Message(why, answers=call.id, is_error=True) for call in decision.calls] or [Message(why)]


async def _carry_out(decision: Decision, branch: Branch, toolbox: Toolbox) -> tuple[list[Message], bool]:
    """Answer every call, and say whether any could be run."""

    def correct(text: str) -> str:
        branch.journal.add(Notice(branch=branch.name, kind="correction", text=text))
        return text

    fault = MALFORMED if decision.stop == "malformed" else None
    most = most_calls(branch.view)
    if len(decision.calls) > most:
        fault = f"Your reply held more than {most} tool calls, so none of it was run. Make fewer."
    if fault or not decision.calls:
        return _not_run(decision, correct(fault or NO_CALL)), False

    answers: list[Message] = []
    usable, owed, drag_refused = False, None, False
    for call in decision.calls:
        drags = is_drag(call, branch.view)
        if drags and drag_refused:
            answers.append(Message(DRAG_NOT_RUN, answers=call.id, is_error=True))
            continue
        try:
            result = await toolbox(call)
            usable = True
        except BadCall as bad:
            result = ToolResult(correct(str(bad)), ok=False)
        drag_refused |= drags and not result.ok
        if result.owes_board:
            owed = len(answers)
        answers.append(Message(result.text, answers=call.id, is_error=not result.ok))
    if owed is not None:
        # Pictures are dear, and only the turn's last board is still true when the player reads it.
        seen = await branch.observe()
        answers[owed] = replace(answers[owed], text=f"{answers[owed].text}\n\n{seen.text}", pictures=seen.pictures)
    return answers, usable
