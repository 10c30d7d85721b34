"""A run in the Agent Trajectory Interchange Format, 1.8: a file for each branch, and one for each picture."""

import json
from collections.abc import Iterable, Sequence
from importlib.metadata import version
from typing import Any

from pydantic_core import from_json

from arcade.agents.explorer import retell
from arcade.journal import events as ev
from arcade.journal.tally import Tally
from arcade.traces.deeds import Deed, deeds_of
from arcade.traces.trace import Trace

Json = dict[str, Any]


def atif_files(trace: Trace, name: str) -> dict[str, bytes]:
    """By path, relative to the folder of the lead's file, which is `name`."""
    return _Writer(trace, name).files()


class _Writer:
    def __init__(self, trace: Trace, name: str) -> None:
        self._trace = trace
        self._started = trace.started
        self._name = name
        self._stem = name.removesuffix(".json")
        self._reports = {event.branch: event for event in trace.events if isinstance(event, ev.BranchReported)}
        self._files: dict[str, bytes] = {}

    def files(self) -> dict[str, bytes]:
        for branch in dict.fromkeys(event.branch for event in self._trace.events):
            self._files[self._path(branch)] = json.dumps(self._trajectory(branch), indent=2).encode()
        return self._files

    def _path(self, branch: str) -> str:
        return self._name if branch == ev.LEAD else f"{self._stem}.{branch}.json"

    def _trajectory(self, branch: str) -> Json:
        started = self._started
        own = [event for event in self._trace.events if event.branch == branch]
        steps = self._model_steps(branch) if started.by_model else self._other_steps(branch, own)
        if not steps:
            steps = [_step(own[0], "system", "The branch ended before its first turn.")]
        agent: Json = {
            "name": "agent-arcade",
            "version": version("agent-puzzle-arcade"),
            "extra": started.model_dump(include={"agent", "agent_name"}),
        }
        if first := next((event for event in own if isinstance(event, ev.Prompted)), None):
            agent["model_name"] = started.agent.partition(":")[2]
            agent["tool_definitions"] = [_definition(tool) for tool in first.tools or ()]
        spent = Tally([started, *(event for event in own if event is not started)])
        totals = {f"total_{name}": value for name, value in _metrics(spent.usage, spent.cost_usd).items()}
        end = own[-1].model_dump(mode="json") if isinstance(own[-1], ev.RunFinished | ev.BranchReported) else None
        return {
            "schema_version": "ATIF-v1.8",
            "session_id": started.run,
            "trajectory_id": f"{started.run}.{branch}",
            "agent": agent,
            "steps": [{"step_id": number, **step} for number, step in enumerate(steps, 1)],
            "final_metrics": {**totals, "total_steps": len(steps)},
            "extra": {"level": started.level.id, "mode": started.mode, "observation": started.observation, "end": end},
        }

    def _model_steps(self, branch: str) -> list[Json]:
        steps: list[Json] = []
        results: dict[str, Json] = {}
        explores: list[tuple[str, list[Any]]] = []
        for event in self._trace.events:
            if isinstance(event, ev.BranchStarted) and event.parent == branch:
                # Each explorer belongs to the first call that asked its question and has not yet got it.
                for call, questions in explores:
                    if event.question in questions:
                        questions.remove(event.question)
                        results[call].setdefault("subagent_trajectory_ref", []).append(self._link(event.branch))
                        break
            elif isinstance(event, ev.Prompted) and event.branch == branch:
                steps += [_step(event, "system", event.system)] if event.system else []
                for said in event.messages:
                    content = self._content(said.text, said.pictures)
                    if said.answers in results:
                        results[said.answers]["content"] = content
                    else:
                        steps.append(_step(event, "user", content))
            elif isinstance(event, ev.Replied) and event.branch == branch:
                steps.append(self._reply(event))
                results = {result["source_call_id"]: result for result in steps[-1]["observation"]["results"]}
                explores = [
                    (call["tool_call_id"], list(questions))
                    for call in steps[-1]["tool_calls"]
                    if call["function_name"] == "explore"
                    and isinstance(questions := call["arguments"].get("questions"), list)
                ]
        return steps

    def _reply(self, event: ev.Replied) -> Json:
        return _step(event, "agent", event.text) | {
            "model_name": self._started.agent.partition(":")[2],
            "llm_call_count": 1,
            "tool_calls": [_call(call) for call in event.tool_calls],
            "observation": {"results": [{"source_call_id": call.id} for call in event.tool_calls]},
            **({"metrics": _metrics(event.usage, event.cost_usd)} if event.usage else {}),
            "extra": {"seq": event.seq, "stop": event.stop},
        }

    def _other_steps(self, branch: str, own: Sequence[ev.Event]) -> list[Json]:
        opening = next((event for event in own if isinstance(event, ev.Observed)), None)
        steps = [_step(opening, "user", self._content(opening.text, opening.pictures))] if opening else []
        deeds = deeds_of(self._trace.events, branch, external=self._started.agent == ev.EXTERNAL)
        return steps + [self._deed(deed) for deed in deeds]

    def _deed(self, deed: Deed) -> Json:
        call = f"event-{deed.events[0].seq}"
        result: Json = {"source_call_id": call}
        texts: list[str] = []
        pictures: list[ev.PictureRef] = []
        for event in deed.events:
            match event:
                case ev.BranchStarted():
                    result.setdefault("subagent_trajectory_ref", []).append(self._link(event.branch))
                    texts += [retell(self._reports[event.branch])] if event.branch in self._reports else []
                case ev.Rejected():
                    texts.append(f"Refused: {event.reason}")
                case ev.HelperFinished():
                    texts.append(event.output)
                case ev.Observed():
                    texts.append(event.text)
                    pictures += event.pictures
        return _step(deed.events[0], "agent", "") | {
            **({"llm_call_count": 0} if self._started.agent == ev.PLANNER else {}),
            "tool_calls": [{"tool_call_id": call, "function_name": deed.tool, "arguments": deed.arguments}],
            "observation": {"results": [result | {"content": self._content("\n\n".join(texts), pictures)}]},
        }

    def _link(self, branch: str) -> Json:
        run = self._started.run
        return {"trajectory_id": f"{run}.{branch}", "trajectory_path": self._path(branch), "session_id": run}

    def _content(self, text: str, pictures: Iterable[ev.PictureRef]) -> str | list[Json]:
        parts: list[Json] = []
        for picture in (self._trace.pictures[named.hash] for named in pictures):
            path = f"{self._stem}.pictures/{picture.hash}.{picture.media_type.removeprefix('image/')}"
            self._files[path] = picture.data
            parts.append({"type": "image", "source": {"media_type": picture.media_type, "path": path}})
        return [{"type": "text", "text": text}, *parts] if parts else text


def _step(event: ev.Event, source: str, message: str | list[Json]) -> Json:
    return {"timestamp": event.at.isoformat(), "source": source, "message": message, "extra": {"seq": event.seq}}


def _definition(tool: Json) -> Json:
    function = {"name": tool.get("name"), "description": tool.get("description"), "parameters": tool.get("schema")}
    return {"type": "function", "function": function}


def _call(call: ev.ToolCall) -> Json:
    named = {"tool_call_id": call.id, "function_name": call.name}
    try:
        arguments = from_json(call.arguments, allow_inf_nan=False)
    except ValueError:
        arguments = None
    if isinstance(arguments, dict):
        return named | {"arguments": arguments}
    return named | {"arguments": {}, "extra": {"raw_arguments": call.arguments}}


def _metrics(usage: ev.Usage, cost: float | None) -> Json:
    """ATIF's prompt tokens include the cached ones."""
    tokens = {
        "prompt_tokens": usage.total - usage.output,
        "completion_tokens": usage.output,
        "cached_tokens": usage.cache_read,
    }
    return tokens if cost is None else {**tokens, "cost_usd": cost}
