"""Puts together what a model is told, from the texts in this folder."""

import asyncio
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import cache
from importlib.resources import files

from arcade.agents.branch import Branch
from arcade.agents.protocol import RunContext
from arcade.agents.tools.board import Act, Drag
from arcade.journal.events import Prompted, Replied
from arcade.journal.memory import MAX_ENTRY, MAX_LESSONS_OF_A_RUN
from arcade.journal.prompts import Prompts
from arcade.journal.values import has_explorers, has_helpers
from arcade.providers.protocol import Message

RECAP_CHARACTERS = 4_000
"""How much of the moves, the notes and the last results a new conversation starts with. The newest are kept."""
SANDBOX_WAIT_SECONDS = 15
"""An external agent's client may give up on a call after 30."""


@cache
def built_in(name: str) -> str:
    return (files(__package__) / f"{name}.md").read_text(encoding="utf-8").strip()


def prompt_text(name: str, prompts: Prompts | None) -> str:
    """The run's own text of this name, or else the built-in one."""
    return getattr(prompts, name, None) or built_in(name)


def _fill(name: str, prompts: Prompts | None = None, /, **values: object) -> str:
    """Only these names are replaced, so that prices and Sokoban's crates keep their dollar signs."""
    return re.sub(r"\$([a-z]+)\b", lambda found: str(values.get(found[1], found[0])), prompt_text(name, prompts))


def system_prompt(context: RunContext, branch: Branch) -> str:
    """The same for every explorer of a run, so that they share a cached prefix."""
    prompts, terms = context.prompts, _terms(context)
    lead = "lead" if context.spec.checked or (prompts and prompts.lead) else "unchecked"
    parts = [_fill(lead if branch.is_lead else "explorer", prompts, **terms), _rules(context)]
    if branch.is_lead and has_explorers(context.mode):
        parts.append(_fill("explorers", prompts, **terms))
    if has_helpers(context.mode):
        parts.append(_helper_guide(context))
    if branch.is_lead and (learning := branch.journal.totals.learning):
        parts.append(_fill("memory", level=learning.level, lessons=MAX_LESSONS_OF_A_RUN, length=MAX_ENTRY))
    return "\n\n".join(parts)


async def external_prompt(context: RunContext) -> str:
    parts = [_fill("external", act=_move_tool(context)), _rules(context)]
    if has_explorers(context.mode):
        parts.append(_fill("snapshots", total=context.limits.max_explorers))
    if has_helpers(context.mode):
        with suppress(TimeoutError):
            await asyncio.wait_for(context.sandbox.ready(), SANDBOX_WAIT_SECONDS)
        parts.append(_helper_guide(context))
    return "\n\n".join(parts)


def _terms(context: RunContext) -> dict[str, object]:
    """What any part of a system prompt may name."""
    limits = context.limits
    return {
        "act": _move_tool(context),
        "batch": "batch of `drag` calls" if context.spec.by_cursor else "`act`",
        "turns": limits.max_explorer_turns,
        "total": limits.max_explorers,
        "parallel": limits.max_parallel,
        "model": f"another model, {context.explorer_model}" if context.explorer_model else "the same model",
        "cost": _explorer_cost(context.branches.lead),
    }


def _explorer_cost(lead: Branch) -> str:
    own, theirs = lead.journal.totals.price, lead.journal.totals.explorer_price
    if not own or not theirs or theirs == own:
        return "about as much as doing the work yourself"
    if "assumed" in (own.source, theirs.source) or not own.input + own.output:
        return "what its model charges"
    return f"about {(theirs.input + theirs.output) / (own.input + own.output):.0%} of doing the work yourself"


def _move_tool(context: RunContext) -> str:
    return Drag.name if context.spec.by_cursor else Act.name


def _rules(context: RunContext) -> str:
    return f"# {context.spec.title}\n{context.spec.rules.strip()}"


def _helper_guide(context: RunContext) -> str:
    status, limits = context.sandbox.status(), context.sandbox.limits
    if status.state == "unavailable":
        return _fill("no_sandbox")
    return _fill(
        "helpers",
        context.prompts,
        seconds=f"{limits.seconds:g}",
        memory=limits.memory_mb,
        output=f"{limits.output_bytes:,}",
        modules=", ".join(status.modules) or "most of the standard library",
        board=context.spec.helper_guide.strip(),
        **_terms(context),
    )


async def first_message(branch: Branch, turn: int, answers: Sequence[Message]) -> Message:
    """The task, what the run recalled, the public notes if this is not the first conversation, and the board."""
    task = "Solve this puzzle." if branch.session.spec.checked else "Work towards the goal below."
    parts = [task if branch.is_lead else f"You are {branch.name}. The lead asks: {branch.question}"]
    if branch.recalled:
        parts.append(_fill("recalled", entries="\n".join(f"- {line}" for line in branch.recalled)))
    if turn > 1:
        parts.append(
            _fill(
                "recap",
                turn=turn,
                moves=_tail(branch.session.format_moves(branch.session.moves)),
                results=_tail("\n\n".join(message.text for message in answers)),
                notes=_tail("\n\n".join(branch.notes)),
            )
        )
    elif branch.notes:
        parts.append(_fill("fork", notes=_tail("\n\n".join(branch.notes))))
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
    return Message("\n\n".join([first, _fill("resumed", transcript="\n\n".join(rest)), seen.text]), seen.pictures)


def _tail(text: str) -> str:
    return f"...{text[-RECAP_CHARACTERS:]}" if len(text) > RECAP_CHARACTERS else text or "none"
