"""The tool calls of a player that is no model. Only their effects are journalled, so they are read from those."""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any

from arcade.agents.tools import Publish
from arcade.journal import events as ev


@dataclass
class Deed:
    tool: str
    arguments: dict[str, Any]
    events: list[ev.Event]


def deeds_of(events: Iterable[ev.Event], branch: str, *, external: bool) -> list[Deed]:
    """An `observe` leaves the same trace as the board that comes with a move, and is not counted."""
    deeds: list[Deed] = []
    previous: ev.Event | None = None
    for event in events:
        if (event.parent if isinstance(event, ev.BranchStarted) else event.branch) != branch:
            continue
        if deed := _deed(event, external):
            if _continues(previous, event, external):
                _extend(deeds[-1], deed)
            else:
                deeds.append(deed)
        elif deeds and isinstance(event, ev.Observed | ev.HelperFinished):
            deeds[-1].events.append(event)
        previous = event
    return deeds


def _deed(event: ev.Event, external: bool) -> Deed | None:
    tool: str
    arguments: dict[str, Any]
    match event:
        case ev.Moved(adopted=str(explorer)):
            tool, arguments = "adopt", {"branch": explorer}
        case ev.Moved(drag=tuple(drag)) | ev.Rejected(drag=tuple(drag)):
            tool, arguments = "drag", dict(zip(("from_x", "from_y", "to_x", "to_y"), drag, strict=True))
        case ev.Moved() | ev.Rejected():
            tool, arguments = "act", {"moves": event.move}
        case ev.Checkpoint():
            tool, arguments = "publish", event.model_dump(include=set(Publish.model_fields))
        case ev.HelperStarted():
            tool, arguments = "run_helper", {"code": event.code}
        case ev.BranchStarted():
            tool, arguments = (
                ("open_branch", {"question": event.question})
                if external
                else ("explore", {"questions": [event.question]})
            )
        case ev.BranchReported(status="reported"):
            tool, arguments = "report", {"summary": event.summary, "moves": event.moves, "solves": event.solves}
        case ev.Rewound():
            tool, arguments = "rewind", {"revision": event.to}
        case ev.RunFinished(outcome="gave_up"):
            tool, arguments = "give_up", {"reason": event.reason}
        case _:
            return None
    return Deed(tool, arguments, [event])


def _continues(previous: ev.Event | None, event: ev.Event, external: bool) -> bool:
    if isinstance(previous, ev.BranchStarted):
        return isinstance(event, ev.BranchStarted) and not external
    if not isinstance(previous, ev.Moved) or not isinstance(event, ev.Moved | ev.Rejected):
        return False
    if previous.adopted:
        return isinstance(event, ev.Rejected) or event.adopted == previous.adopted
    return event.drag is None and getattr(event, "adopted", None) is None


def _extend(deed: Deed, more: Deed) -> None:
    deed.events += more.events
    if deed.tool == "act":
        deed.arguments["moves"] += f" {more.arguments['moves']}"
    elif deed.tool == "explore":
        deed.arguments["questions"] += more.arguments["questions"]
