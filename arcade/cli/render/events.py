"""A line of text for each event, for a terminal."""

from collections import Counter
from collections.abc import Sequence

from rich.text import Text

from arcade.agents.endings import fault_disclaimer
from arcade.cli.render.console import agent_label, outcome_label, plain
from arcade.journal import events as ev
from arcade.journal.memory import MemoryEntry, Recall
from arcade.journal.values import LEAD, LostTime, Price, ReportStatus, Role, Usage, calls_model
from arcade.money import cost
from arcade.reviews.endings import WRONG_ANSWER
from arcade.text import format_duration, pluralize

BRANCH_COLOURS = ("cyan", "magenta", "yellow", "blue", "green", "bright_red")
BRANCH_WIDTH = 12
NOTABLE_SECONDS = 5
UNREPORTED: dict[ReportStatus, str] = {
    "out_of_turns": "ran out of turns",
    "out_of_budget": "ran out of budget",
    "failed": "failed",
}


def branch_name(branch: str) -> Text:
    number = branch.rpartition("-")[2]
    colour = BRANCH_COLOURS[(int(number) - 1) % len(BRANCH_COLOURS)] if number.isdigit() else "bold"
    return plain(f"{branch:<{BRANCH_WIDTH}}", colour)


def describe_event(event: ev.Event, *, is_lost: bool = False) -> Text | None:
    """None for what the board shows better. `arcade export` has every event whole.

    `is_lost` says that a live world's checker has judged against the lead.
    """
    match event:
        case ev.RunStarted():
            agent = agent_label(event.agent, event.agent_kind, event.agent_name)
            named = f"{event.level.title} ({event.level.id}), {agent}, {event.mode} mode"
            lines = [named, event.plugin and f"From {event.plugin}.", calls_model(event.agent) and _settings(event)]
            lines.append(_recalled(event.memory) if event.memory else None)
            return plain("\n".join(line for line in lines if line))
        case ev.Prompted(turn=1, system=str()):
            return plain("asks the model", "dim")
        case ev.Replied():
            return _reply(event)
        case ev.Checkpoint():
            said = event.model_dump(include={"plan", "goal", "hypothesis", "confidence"}).items()
            parts = (f"{name.title()}: {shortened(str(value))}" for name, value in said)
            return plain(" ".join([shortened(event.observation), *parts]))
        case ev.Remembered():
            return plain(f"keeps a lesson: {shortened(event.lesson)}", "cyan")
        case ev.Rejected():
            return plain(f"refused {shortened(event.move, 40)}: {shortened(event.reason)}", "red")
        case ev.Rewound():
            return plain(f"goes back to revision {event.to}")
        case ev.BranchStarted():
            return plain(f"branches off: {shortened(event.question)}")
        case ev.BranchReported():
            return _report(event)
        case ev.HelperStarted():
            return plain(
                f"runs helper {event.helper} ({pluralize(len(event.code.splitlines()), 'line')}, {event.sandbox})"
            )
        case ev.HelperFinished():
            message = f"helper {event.helper}: {event.status} in {event.seconds:.2f} s. {shortened(event.output)}"
            return plain(message, "dim" if event.status == "ok" else "red")
        case ev.Hint():
            return plain(f"gets a hint from a person: {shortened(event.text)}", "yellow")
        case ev.Notice():
            return _notice(event)
        case ev.RunFinished():
            style = {"solved": "bold green", "claimed": "bold yellow"}.get(event.outcome, "bold red")
            label = WRONG_ANSWER if is_lost and event.cause == "agent" else outcome_label(event.outcome)
            outcome = "" if event.outcome == "solved" else f"{label}: "
            kept = f"\nIts memory gains {_counted(event.kept)}." if event.kept else ""
            return plain(f"{outcome}{shortened(event.reason, 1_000)}", style) + plain(_not_charged(event) + kept, "dim")
    return None


def describe_moves(written: str, number: int, adopted: str | None) -> Text:
    return plain(f"plays {pluralize(number, 'move')}{f' from {adopted}' if adopted else ''}: {shortened(written)}")


def describe_usage(usage: Usage | None) -> str:
    if usage is None:
        return "no usage reported"
    return f"{usage.input:,} in, {usage.output:,} out, {usage.cache_read:,} cache read, {usage.cache_write:,} written"


def describe_misses(cut_offs: int, bad_calls: int) -> str:
    """Counted apart: the limit causes a cut-off, and the model a bad call. Empty when there were none."""
    counted = ((cut_offs, "cut-off"), (bad_calls, "bad call"))
    return " and ".join(pluralize(number, noun) for number, noun in counted if number)


def _recalled(recall: Recall) -> str:
    if recall.inherited:
        return f"Its parent had the memory {recall.name}. This run has a copy, and keeps nothing."
    if not recall.entries:
        return f"The memory {recall.name} is empty so far."
    return f"Recalls {_counted(recall.entries)} from the memory {recall.name}. They are in its journal."


def _counted(entries: Sequence[MemoryEntry]) -> str:
    return " and ".join(pluralize(number, kind) for kind, number in Counter(one.kind for one in entries).items())


def _not_charged(end: ev.RunFinished) -> str:
    """What does not count against the agent."""
    lost = end.lost or LostTime()
    waits = ((lost.retries, "to the provider's failures"), (lost.queues, "in queues"))
    times = " and ".join(f"{format_duration(seconds)} {why}" for seconds, why in waits if seconds >= NOTABLE_SECONDS)
    lines = [fault_disclaimer(end.cause), times and f"Left off the agent's clock: {times}."]
    return "".join(f"\n{line}" for line in lines if line)


def _settings(started: ev.RunStarted) -> str:
    lead, explorer = started.roles.lead, started.roles.own_explorer
    assert lead, "A model plays."
    is_free = all(role.price and role.price.source == "free" for role in (lead, explorer or lead))
    cap = "" if is_free else f" Cap: ${started.limits.max_cost:g}."
    lines = [f"{_effort(lead)}{cap} {_price(lead.price)}"]
    if explorer:
        lines.append(f"Explorers: {explorer.agent}. {_effort(explorer)} {_price(explorer.price)}")
    if started.prompts:
        lines.append(f"Own prompts: {', '.join(name for name, text in started.prompts if text)}.")
    return "\n".join(lines)


def _effort(role: Role) -> str:
    sampling = (f", {name} {value:g}" for name, value in role.sampling or () if value is not None)
    return f"Effort: {role.effort or 'default'}{''.join(sampling)}."


def _price(price: Price | None) -> str:
    if not price or price.source == "free":
        return f"Price: {'free' if price else 'unknown'}."
    bound = "at most " if price.source == "assumed" else ""
    return f"Price: {bound}${price.input:g} in, ${price.output:g} out, a million tokens."


def _reply(event: ev.Replied) -> Text:
    source = event.price.source if event.price else None
    paid = cost(event.cost_usd, at_most=source == "assumed" and not event.cost_reported, free=source == "free")
    called = shortened(", ".join(call.name for call in event.tool_calls), 120) or "no tool"
    did = {"cut_off": "unfinished", "context_full": "the context is full"}.get(event.stop, f"calls {called}")
    billed = f"; {paid}" if event.usage else ""
    words = plain(f"{shortened(event.text)} " if event.text.strip() else "")
    if refusal := event.refusal:
        category = f" ({refusal.category})" if refusal.category else ""
        words += plain(f"refuses{category}{f': {refusal.explanation}' if refusal.explanation else ''} ", "red")
    return words + plain(f"({did}; {describe_usage(event.usage)}{billed})", "dim")


def _report(event: ev.BranchReported) -> Text:
    replay = event.replay
    truth = f"{pluralize(len(replay.moves), 'move')}, {'solved' if replay.solved else 'not solved'}"
    if event.status == "called_off":
        return plain(f"{shortened(event.summary)} Its own board: {truth}.", "dim")
    unclaimed = f"{UNREPORTED.get(event.status, 'ended')}, with no report"
    claim = {True: "claims a solution", False: "claims no solution", None: unclaimed}[event.solves]
    return plain(f"{claim}; replay: {truth}. {shortened(event.summary)}")


def _notice(event: ev.Notice) -> Text | None:
    match event.kind:
        case "error" if event.branch == LEAD:
            return None  # The run's ending follows, in the same words.
        case "error":
            return plain(event.text, "red")
        case "cut_off" | "correction":  # Their words are addressed to the model.
            what = "cut off" if event.kind == "cut_off" else "bad call"
            return plain(f"{what}. ", "yellow") + plain(f'The model is told: "{shortened(event.text, 400)}"', "dim")
    return plain(event.text, "yellow")


def shortened(text: str, limit: int = 240) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[:limit]}..."
