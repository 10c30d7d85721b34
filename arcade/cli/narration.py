"""The journal in words, for a terminal."""

from rich.text import Text

from arcade.agents.endings import count
from arcade.cli.terminal import agent_label, dollars, plain
from arcade.journal import events as ev

BRANCH_COLOURS = ("cyan", "magenta", "yellow", "blue", "green", "bright_red")
BRANCH_WIDTH = 12


def branch_name(branch: str) -> Text:
    number = branch.rpartition("-")[2]
    colour = BRANCH_COLOURS[(int(number) - 1) % len(BRANCH_COLOURS)] if number.isdigit() else "bold"
    return plain(f"{branch:<{BRANCH_WIDTH}}", colour)


def narrate(event: ev.Event) -> Text | None:
    """None for what the board shows better. `arcade export` has every event whole."""
    match event:
        case ev.RunStarted():
            agent = agent_label(event.agent, event.agent_name)
            return plain(f"{event.level.title} ({event.level.id}), {agent}, {event.mode} mode")
        case ev.Prompted(turn=1):
            return plain("asks the model", "dim")
        case ev.Replied():
            calls = ", ".join(call.name for call in event.tool_calls) or "no tool"
            cost = f"calls {calls}; {describe_usage(event.usage)}; cost {dollars(event.cost_usd)}"
            return plain(f"{_short(event.text)} " if event.text.strip() else "") + plain(f"({_short(cost)})", "dim")
        case ev.Checkpoint():
            said = event.model_dump(include={"plan", "goal", "hypothesis", "confidence"}).items()
            parts = (f"{name.title()}: {_short(str(value))}" for name, value in said)
            return plain(" ".join([_short(event.observation), *parts]))
        case ev.Rejected():
            return plain(f"refused {_short(event.move, 40)}: {_short(event.reason)}", "red")
        case ev.Rewound():
            return plain(f"goes back to revision {event.to}")
        case ev.BranchStarted():
            return plain(f"branches off: {_short(event.question)}")
        case ev.BranchReported():
            claim = {True: "claims a solution", False: "claims no solution", None: "made no report"}[event.solves]
            truth = f"{count(len(event.replay.moves), 'move')}, {'solved' if event.replay.solved else 'not solved'}"
            return plain(f"{claim}; replay: {truth}. {_short(event.summary)}")
        case ev.HelperStarted():
            return plain(f"runs helper {event.helper} ({count(len(event.code.splitlines()), 'line')}, {event.sandbox})")
        case ev.HelperFinished():
            told = f"helper {event.helper}: {event.status} in {event.seconds:.2f} s. {_short(event.output)}"
            return plain(told, "dim" if event.status == "ok" else "red")
        case ev.Notice():
            return plain(event.text, "yellow")
        case ev.RunFinished():
            style = "bold green" if event.outcome == "solved" else "bold red"
            outcome = "" if event.outcome == "solved" else f"{event.outcome.replace('_', ' ')}: "
            return plain(f"{outcome}{_short(event.reason, 1_000)}", style)
    return None


def describe_moves(spelled: str, number: int, adopted: str | None) -> Text:
    return plain(f"plays {count(number, 'move')}{f' from {adopted}' if adopted else ''}: {_short(spelled)}")


def describe_usage(usage: ev.Usage | None) -> str:
    if usage is None:
        return "no usage reported"
    return f"{usage.input:,} in, {usage.output:,} out, {usage.cache_read:,} cache read, {usage.cache_write:,} written"


def _short(text: str, limit: int = 240) -> str:
    line = " ".join(text.split())
    return line if len(line) <= limit else f"{line[:limit]}..."
