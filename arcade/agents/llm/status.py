"""Tells a model, at each turn, what it has left."""

from collections.abc import Sequence
from dataclasses import replace

from arcade.agents.branch import Branch
from arcade.agents.budget import Grant
from arcade.agents.protocol import RunContext
from arcade.providers.protocol import Message
from arcade.text import format_duration, pluralize

STATUS_TOKENS = 250
"""More than the bytes of any status."""


def with_status(
    messages: Sequence[Message], context: RunContext, branch: Branch, turn: int, grant: Grant, *, free: bool
) -> Sequence[Message]:
    """It ends the last message, since some servers take no message of its own after a tool's result."""
    if not messages:
        return messages
    exploration, limits = context.exploration, context.limits
    turns = (limits.max_turns if branch.is_lead else limits.max_explorer_turns) - turn
    money = f"${grant.dollars_left:.{2 if grant.dollars_left >= 0.1 else 3}f}"
    if exploration and exploration.unfinished > 1:
        money += f" between {exploration.unfinished} explorers"
    seconds = (exploration.clock if exploration else context.clock).left
    money = "no charge for calls" if free else money
    left = f"{money}, {format_duration(seconds)}, {pluralize(turns, 'turn')} after this one"
    status = f"Left: {left}. This reply may use {grant.reservation.reply_tokens:,} tokens, thinking included."
    if not turns:
        status += " This is your last turn." if branch.is_lead else " This is your last turn. Call report now."
    return append_to_last(messages, f"[{status}]")


def append_to_last(messages: Sequence[Message], text: str) -> Sequence[Message]:
    *earlier, latest = messages
    return [*earlier, replace(latest, text=f"{latest.text}\n\n{text}")]
