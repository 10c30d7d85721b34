"""Puts together what a model is told, from the texts in this folder."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from string import Template

from arcade.agents.branch import Branch
from arcade.agents.protocol import RunContext
from arcade.agents.tools.board import Act, Drag
from arcade.journal.events import Prompted, Replied
from arcade.journal.values import has_explorers, has_helpers
from arcade.providers.protocol import Message

RECAP_CHARACTERS = 4_000
"""How much of the moves, the notes and the last results a new conversation starts with. The newest are kept."""
SANDBOX_WAIT_SECONDS = 15
"""An external agent's client may give up on a call after 30."""


@cache
def template(name: str) -> Template:
    return Template((files(__package__) / f"{name}.md").read_text(encoding="utf-8").strip())


def system_prompt(context: RunContext, branch: Branch) -> str:
    """The same for every explorer of a run, so that they share a cached prefix."""
    limits, batch = context.limits, "batch of `drag` calls" if context.spec.by_cursor else "`act`"
    role = template("lead" if branch.is_lead else "explorer")
    parts = [role.substitute(act=_move_tool(context), batch=batch, turns=limits.max_explorer_turns), _rules(context)]
    if branch.is_lead and has_explorers(context.mode):
        caps = {"total": limits.max_explorers, "parallel": limits.max_parallel, "turns": limits.max_explorer_turns}
        parts.append(template("explorers").substitute(caps))
    if has_helpers(context.mode):
        parts.append(_helper_guide(context))
    return "\n\n".join(parts)


async def external_prompt(context: RunContext) -> str:
    parts = [template("external").substitute(act=_move_tool(context)), _rules(context)]
    if has_explorers(context.mode):
        parts.append(template("snapshots").substitute(total=context.limits.max_explorers))
    if has_helpers(context.mode):
        with suppress(TimeoutError):
            await asyncio.wait_for(context.sandbox.ready(), SANDBOX_WAIT_SECONDS)
        parts.append(_helper_guide(context))
    return "\n\n".join(parts)


def _move_tool(context: RunContext) -> str:
    return Drag.name if context.spec.by_cursor else Act.name


def _rules(context: RunContext) -> str:
    return f"# {context.spec.title}\n{context.spec.rules.strip()}"


def _helper_guide(context: RunContext) -> str:
    status, limits = context.sandbox.status(), context.sandbox.limits
    if status.state == "unavailable":
        return template("no_sandbox").substitute()
    return template("helpers").substitute(
        seconds=f"{limits.seconds:g}",
        memory=limits.memory_mb,
        output=f"{limits.output_bytes:,}",
        modules=", ".join(status.modules) or "most of the standard library",
        board=context.spec.helper_guide.strip(),
        act=_move_tool(context),
    )


async def first_message(branch: Branch, turn: int, answers: Sequence[Message]) -> Message:
    """The task, the public notes if this is not the branch's first conversation, and the board."""
    parts = ["Solve this puzzle." if branch.is_lead else f"You are {branch.name}. The lead asks: {branch.question}"]
    if turn > 1:
        parts.append(
            template("recap").substitute(
                turn=turn,
                moves=_tail(branch.session.format_moves(branch.session.moves)),
                results=_tail("\n\n".join(message.text for message in answers)),
                notes=_tail("\n\n".join(branch.notes)),
            )
        )
    elif branch.notes:
        parts.append(template("fork").substitute(notes=_tail("\n\n".join(branch.notes))))
    seen = await branch.observe()
    return Message("\n\n".join([*parts, seen.text]), seen.pictures)


async def transcript_message(
    branch: Branch, calls: Sequence[Prompted | Replied], answers: Sequence[Message]
) -> Message:
    """The first message of a conversation that replaces an earlier attempt's last one, which it quotes."""
    parts: list[str] = []
    for call in calls:
        if isinstance(call, Replied):
            lines = [call.text, *(f"Call: {one.name} {one.arguments}" for one in call.tool_calls)]
            parts.append("\n".join(["You replied:", *filter(None, lines)]))
        else:
            parts = [*(parts if call.system is None else ()), *(message.text for message in call.messages)]
    first, *rest = [*parts, *(message.text for message in answers)]
    seen = await branch.observe()
    return Message(
        "\n\n".join([first, template("resumed").substitute(transcript="\n\n".join(rest)), seen.text]), seen.pictures
    )


def _tail(text: str) -> str:
    return f"...{text[-RECAP_CHARACTERS:]}" if len(text) > RECAP_CHARACTERS else text or "none"
