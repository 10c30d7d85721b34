"""What the arcade adds to each turn's messages: a person's hints, and what the model has left."""

from collections.abc import Sequence
from dataclasses import replace

from arcade.agents.branch import Branch
from arcade.agents.budget import Grant
from arcade.agents.notes import format_hint
from arcade.agents.protocol import RunContext
from arcade.providers.protocol import Message
from arcade.text import format_duration, pluralize


def with_hints(messages: Sequence[Message], hints: Sequence[str], *, generic_server: bool) -> Sequence[Message]:
    """As the user's own message, since models distrust instructions inside a tool's result.

    Some compatible servers take no such message after a tool's result, so there the hints end the last one.
    """
    if not hints:
        return messages
    text = "\n\n".join(map(format_hint, hints))
    return _append_to_last(messages, text) if generic_server and messages else [*messages, Message(text)]


def with_status(
    messages: Sequence[Message], context: RunContext, branch: Branch, turn: int, grant: Grant, *, free: bool
) -> Sequence[Message]:
    """It ends the last message, since some servers take no message of its own after a tool's result."""
    if not messages:
        return messages
    exploration, turns = context.exploration, context.max_turns(branch) - turn
    money = f"${grant.dollars_left:.{2 if grant.dollars_left >= 0.1 else 3}f}"
    if free:
        money = "no charge for calls"
    elif exploration and exploration.unfinished > 1:
        money += f" between {exploration.unfinished} explorers"
    left = f"{money}, {format_duration(context.seconds_left)}, {pluralize(turns, 'turn')} after this one"
    status = f"Left: {left}. This reply may use {grant.reservation.reply_tokens:,} tokens, thinking included."
    if not turns:
        status += " This is your last turn." if branch.is_lead else " This is your last turn. Call report now."
    return _append_to_last(messages, f"[{status}]")


def _append_to_last(messages: Sequence[Message], text: str) -> Sequence[Message]:
    *earlier, last = messages
    return [*earlier, replace(last, text=f"{last.text}\n\n{text}")]
