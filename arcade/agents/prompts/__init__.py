"""Puts together what a model is told, from the texts in `prompts/`."""

import asyncio
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files
from string import Template

from arcade.agents.branch import Branch
from arcade.agents.protocol import RunContext
from arcade.agents.tools.schemas import mover
from arcade.journal.events import Prompted, Replied
from arcade.journal.values import has_explorers, has_helpers
from arcade.providers.protocol import Message

RECAP_CHARACTERS = 4_000
"""How much of the moves, the notes and the last results a new conversation starts with. The newest are kept."""
SANDBOX_PATIENCE = 15
"""Seconds. An outside agent's client may give up on a call after 30."""


@cache
def template(name: str) -> Template:
    return Template((files(__package__) / f"{name}.md").read_text(encoding="utf-8").strip())


def system_prompt(context: RunContext, branch: Branch) -> str:
    """The same for every explorer of a run, so that they share a cached prefix."""
    limits, view = context.limits, context.view
    act = mover(view).name
    batch = "batch of `drag` calls" if view.by_cursor else "`act`"
    if branch.is_lead:
        parts = [template("lead").substitute(act=act, batch=batch)]
    else:
        parts = [template("explorer").substitute(turns=limits.max_explorer_turns, act=act, batch=batch)]
    parts.append(f"# {view.family.title}\n{view.rules.strip()}")
    if branch.is_lead and has_explorers(context.mode):
        caps = {"total": limits.max_explorers, "parallel": limits.max_parallel, "turns": limits.max_explorer_turns}
        parts.append(template("explorers").substitute(caps))
    if has_helpers(context.mode):
        parts.append(_helper_guide(context))
    return "\n\n".join(parts)


async def outsider_briefing(context: RunContext) -> str:
    view = context.view
    parts = [template("external").substitute(act=mover(view).name), f"# {view.family.title}\n{view.rules.strip()}"]
    if has_explorers(context.mode):
        parts.append(template("snapshots").substitute(total=context.limits.max_explorers))
    if has_helpers(context.mode):
        with suppress(TimeoutError):
            await asyncio.wait_for(context.sandbox.ready(), SANDBOX_PATIENCE)
        parts.append(_helper_guide(context))
    return "\n\n".join(parts)


def _helper_guide(context: RunContext) -> str:
    report, limits = context.sandbox.status(), context.sandbox.limits
    if report.state == "unavailable":
        return template("no_sandbox").substitute()
    return template("helpers").substitute(
        seconds=f"{limits.seconds:g}",
        memory=limits.memory_mb,
        output=f"{limits.output_bytes:,}",
        modules=", ".join(report.modules) or "most of the standard library",
        board=context.view.board_guide.strip(),
        act=mover(context.view).name,
    )


async def opening(branch: Branch, question: str | None, turn: int, unheard: Sequence[Message]) -> Message:
    """The first message of a conversation: the task, the public notes if it is not the first, and the board."""
    parts = ["Solve this puzzle." if question is None else f"You are {branch.name}. The lead asks: {question}"]
    if turn > 1:
        workspace = branch.workspace
        parts.append(
            template("recap").substitute(
                turn=turn,
                moves=_tail(workspace.world.format_moves(workspace.moves)),
                results=_tail("\n\n".join(message.text for message in unheard)),
                notes=_tail("\n\n".join(branch.notes)),
            )
        )
    elif branch.notes:
        parts.append(template("fork").substitute(notes=_tail("\n\n".join(branch.notes))))
    seen = await branch.observe()
    return Message("\n\n".join([*parts, seen.text]), seen.pictures)


async def transcript(branch: Branch, calls: Sequence[Prompted | Replied], unheard: Sequence[Message]) -> Message:
    """The first message of a conversation that stands in for the last one of an earlier attempt."""
    parts: list[str] = []
    for call in calls:
        if isinstance(call, Replied):
            said = [call.text, *(f"Call: {one.name} {one.arguments}" for one in call.tool_calls)]
            parts.append("\n".join(["You replied:", *filter(None, said)]))
        else:
            parts = [*(parts if call.system is None else ()), *(said.text for said in call.messages)]
    first, *rest = [*parts, *(message.text for message in unheard)]
    seen = await branch.observe()
    return Message(
        "\n\n".join([first, template("resumed").substitute(transcript="\n\n".join(rest)), seen.text]), seen.pictures
    )


def _tail(text: str) -> str:
    return f"...{text[-RECAP_CHARACTERS:]}" if len(text) > RECAP_CHARACTERS else text or "none"
