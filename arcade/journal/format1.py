"""The one step that brings an event of trace format 1 up to date. Files and stored runs both pass through it."""

from typing import Any

from pydantic_core import from_json

from arcade.journal.events import EVENT, FORMAT, Event
from arcade.journal.paths import level_name, model_name, without_paths
from arcade.journal.values import FORMAT_1_REPLY_LIMITS, Price, Roles, kind_of

_CUT_OFF = "Your reply was cut off at its length limit"
"""Format 1 answered a cut-off with a `correction` in these words."""


def upgrade(line: str) -> Event:
    """What format 1 did not record stays unknown. Raises `ValueError` for a line that is no event.

    An external run may have been continued since, so an event that is already up to date stays as it is.
    """
    event = from_json(line)
    match event:
        case {"type": "run_started", "agent": str(), "level": {"id": str()}, "limits": dict()}:
            event = _started(event)
        case {"type": "notice", "text": str(text)}:
            cut_off = event.get("kind") == "correction" and text.startswith(_CUT_OFF)
            event |= {"kind": "cut_off"} if cut_off else {"text": without_paths(text)}
        case {"type": "helper_finished", "status": "unavailable", "output": str(output)}:
            event["output"] = without_paths(output)
        case {"type": "branch_reported"}:
            event = {"cause": None} | event
            if event.get("status") == "failed" and isinstance(event.get("summary"), str):
                event["summary"] = without_paths(event["summary"])
        case {"type": "run_finished"}:
            event = {"cause": None, "seconds": None} | event
            if event.get("outcome") == "failed" and isinstance(event.get("reason"), str):
                event["reason"] = without_paths(event["reason"])
    return EVENT.validate_python(event)


def _started(event: dict[str, Any]) -> dict[str, Any]:
    agent, level = model_name(event["agent"]), event["level"]
    price = event.get("price") and Price.model_validate(event["price"])
    return event | {
        "format": FORMAT,
        "upgraded_from": 1,
        "version": None,
        "prompts_hash": None,
        "level": level | {"id": level_name(level["id"])},
        "agent": agent,
        "agent_kind": kind_of(agent),
        "roles": Roles.shared(agent, event.get("mode", "solo"), event.get("effort"), price),
        "limits": FORMAT_1_REPLY_LIMITS | event["limits"],
    }
