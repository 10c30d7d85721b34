"""A run in the Agent Trajectory Interchange Format, 1.8: a file for each branch, and one for each picture."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from io import SEEK_END
from tempfile import SpooledTemporaryFile
from typing import IO, Any

from pydantic_core import from_json, to_json

from arcade.errors import BadInput
from arcade.journal import events as ev
from arcade.journal.observations import with_whole_observations
from arcade.journal.totals import BranchTotals
from arcade.journal.values import LEAD, PictureRef, ToolCall, Usage
from arcade.live.family import live_family
from arcade.traces.trace import Trace
from arcade.traces.verify.live import caveat_of

Json = dict[str, Any]

OPEN_STEPS = 8
"""A branch's latest steps stay in memory, since later events add to their results."""
SPOOLED_BYTES = 8 * 2**20
"""Of earlier steps, in memory. More go to a temporary file."""
MAX_BYTES = 2**30
"""Of all steps. A large board, which the journal stores once, is written whole for each observation."""


def atif_files(trace: Trace, name: str) -> Iterator[tuple[str, Iterable[bytes]]]:
    """Each path, relative to the folder of the lead's file, which is `name`. Read a content before the next path."""
    with SpooledTemporaryFile(SPOOLED_BYTES) as spool:
        yield from _Writer(trace, name, spool).files()


@dataclass
class _Result:
    """That of one tool call, which stands in a step."""

    json: Json
    returned: str | None = None
    seen: list[ev.Observed] = field(default_factory=list)


@dataclass
class _Step:
    json: Json
    calls: list[int] = field(default_factory=list)
    """The numbers of the tool calls whose results it holds."""


@dataclass
class _Branch:
    first: ev.Event
    end: ev.Event | None = None
    tools: list[Json] | None = None
    hints: list[str] = field(default_factory=list)
    spooled: list[tuple[int, int]] = field(default_factory=list)
    """The offset and size of each step that is complete."""
    open: deque[_Step] = field(default_factory=deque)
    reply: _Step | None = None
    results: dict[str | None, Json] = field(default_factory=dict)
    """The results of the last reply's calls, by id."""


class _Writer:
    def __init__(self, trace: Trace, name: str, spool: IO[bytes]) -> None:
        self._trace = trace
        self._started = trace.started
        self._name = name
        self._stem = name.removesuffix(".json")
        self._spool = spool
        self._branches: dict[str, _Branch] = {}
        self._totals = BranchTotals(trace.started)
        self._results: dict[int | None, _Result] = {}
        """By tool call, in the steps that are open."""
        self._is_live = live_family(trace.started.level.family) is not None
        self._pictures: dict[str, str] = {}
        """The paths of those that a step shows, by hash."""

    def files(self) -> Iterator[tuple[str, Iterable[bytes]]]:
        for event in _prompts_before_replies(self._noted(), self._trace):
            self._take(event)
        for name, branch in self._branches.items():
            if not (branch.open or branch.spooled):
                self._add(branch, _step(branch.first, "system", "The branch ended before its first turn."))
            self._close_steps(branch)
            yield self._path(name), self._trajectory(name, branch)
        for name, path in self._pictures.items():
            yield path, [self._trace.pictures[name].data]

    def _noted(self) -> Iterator[ev.Event]:
        """The events, each after noting what its branch's file says beside the steps."""
        for event in with_whole_observations(self._trace.events):
            branch = self._branches.get(event.branch) or self._branches.setdefault(event.branch, _Branch(event))
            branch.end = event if event.type in ("run_finished", "branch_reported") else None
            self._totals.add(event)
            if event.type == "hint":
                branch.hints.append(event.text)
            elif event.type == "prompted" and branch.tools is None:
                branch.tools = [tool_definition(tool) for tool in event.tools or ()]
            yield event

    def _model_of(self, branch: str) -> str | None:
        return role.model if (role := self._started.roles.of(branch)) else None

    def _path(self, branch: str) -> str:
        return self._name if branch == LEAD else f"{self._stem}.{branch}.json"

    def _trajectory(self, name: str, branch: _Branch) -> Iterator[bytes]:
        started, spent = self._started, self._totals[name]
        agent: Json = {
            "name": "agent-arcade",
            "version": started.version or "unknown",
            "extra": started.model_dump(include={"agent", "agent_kind", "agent_name", "plugin", "prompts_hash"}),
        }
        if branch.tools is not None:
            agent |= {"model_name": self._model_of(name), "tool_definitions": branch.tools}
        totals = {f"total_{part}": value for part, value in _metrics(spent.usage, spent.cost_usd).items()}
        trajectory = {
            "schema_version": "ATIF-v1.8",
            "session_id": started.run,
            "trajectory_id": f"{started.run}.{name}",
            "agent": agent,
            "final_metrics": {**totals, "total_steps": len(branch.spooled)},
            "extra": {
                "level": started.level.id,
                "mode": started.mode,
                "observation": started.observation,
                "hints": branch.hints,
                **started.model_dump(mode="json", include={"memory"}),
                "end": branch.end and branch.end.model_dump(mode="json"),
                **self._live_extra(name),
            },
        }
        yield _indented(trajectory).removesuffix(b"\n}") + b',\n  "steps": ['
        for number, (offset, size) in enumerate(branch.spooled):
            self._spool.seek(offset)
            yield ((b",\n" if number else b"\n") + self._spool.read(size)).replace(b"\n", b"\n    ")
        yield b"\n  ]\n}"

    def _live_extra(self, branch: str) -> Json:
        if not self._is_live:
            return {}
        opening = {"screenshot": self._picture(self._started.scene["screenshot"])} if branch == LEAD else {}
        return {**opening, "caveat": caveat_of(self._started)}

    def _add(self, branch: _Branch, json: Json) -> _Step:
        self._close_steps(branch, OPEN_STEPS - 1)
        branch.open.append(step := _Step(json))
        return step

    def _close_steps(self, branch: _Branch, left_open: int = 0) -> None:
        while len(branch.open) > left_open:
            step = branch.open.popleft()
            if step is branch.reply:
                branch.reply, branch.results = None, {}
            for call in step.calls:
                self._results.pop(call, None)
            if (offset := self._spool.seek(0, SEEK_END)) > MAX_BYTES:
                raise BadInput(f"As ATIF, this run would pass the limit of {MAX_BYTES >> 20:,} MB. Use JSON Lines.")
            size = self._spool.write(_indented({"step_id": len(branch.spooled) + 1, **step.json}))
            branch.spooled.append((offset, size))

    def _take(self, event: ev.Event) -> None:
        branch = self._branches[event.parent if isinstance(event, ev.BranchStarted) else event.branch]
        by_model = self._started.agent_kind == "model"
        match event:
            case ev.Moved() if self._is_live and branch.open:
                # Beside the messages, since a player who reads only text was not sent it.
                changed = {"screenshot": self._picture(name)} if (name := event.patch.get("screenshot")) else {}
                moves = branch.open[-1].json["extra"].setdefault("moves", [])
                moves.append({"seq": event.seq, "move": event.move, **changed})
            case ev.Moved() if event.tool_call:
                pass
            case ev.Prompted():
                # What the model was sent replaces a tool's result, since it adds the remaining budget.
                steps = [_step(event, "system", event.system)] if event.system else []
                for message in event.messages:
                    content = self._content(message.text, message.pictures)
                    if message.answers in branch.results:
                        branch.results[message.answers]["content"] = content
                    else:
                        steps.append(_step(event, "user", content))
                for step in steps:
                    self._add(branch, step)
            case ev.Replied():
                branch.reply = self._add(branch, reply := self._reply(event))
                branch.results = {result["source_call_id"]: result for result in reply["observation"]["results"]}
            case ev.ToolCalled() if branch.reply and event.id in branch.results:
                branch.reply.calls.append(event.tool_call)
                self._results[event.tool_call] = _Result(branch.results[event.id])
            case ev.ToolCalled():
                self._add(branch, called := self._call_step(event)).calls.append(event.tool_call)
                self._results[event.tool_call] = _Result(called["observation"]["results"][0])
            case ev.ToolReturned() | ev.Observed() | ev.BranchStarted() if event.tool_call in self._results:
                self._add_to_result(self._results[event.tool_call], event)
            case ev.BranchStarted():
                links = {"results": [{"subagent_trajectory_ref": [self._link(event.branch)]}]}
                starts = _step(event, "system", f"{event.branch} starts: {event.question}")
                self._add(branch, starts | {"observation": links})
            case ev.Observed() if not by_model:
                self._add(branch, _step(event, "user", self._content(event.text, event.pictures)))
            case ev.BranchReported():
                self._close_steps(branch)
            case ev.Effect(tool_call=None) if not (by_model or isinstance(event, ev.RunFinished)):
                # Format 1 has such a player's effects, and not the calls that made them.
                effect = event.model_dump_json(exclude={"seq", "at", "branch", "patch"})
                self._add(branch, _step(event, "agent", effect))

    def _add_to_result(self, result: _Result, event: ev.ToolReturned | ev.Observed | ev.BranchStarted) -> None:
        if isinstance(event, ev.BranchStarted):
            result.json.setdefault("subagent_trajectory_ref", []).append(self._link(event.branch))
            return
        if isinstance(event, ev.Observed):
            result.seen.append(event)
        else:
            result.returned = event.text
        if result.returned is not None:
            text = "\n\n".join([result.returned, *(seen.text for seen in result.seen)])
            result.json["content"] = self._content(text, [one for seen in result.seen for one in seen.pictures])

    def _reply(self, event: ev.Replied) -> Json:
        timing = event.model_dump(include={"reasoning_tokens", "first_token_seconds", "seconds"})
        return _step(event, "agent", event.text) | {
            "model_name": self._model_of(event.branch),
            "llm_call_count": 1,
            "tool_calls": [_call(call) for call in event.tool_calls],
            "observation": {"results": [{"source_call_id": call.id} for call in event.tool_calls]},
            **({"metrics": _metrics(event.usage, event.cost_usd)} if event.usage else {}),
            "extra": {"seq": event.seq, "stop": event.stop, **timing},
        }

    def _call_step(self, event: ev.ToolCalled) -> Json:
        call = ToolCall(id=f"call-{event.tool_call}", name=event.name, arguments=event.arguments)
        return _step(event, "agent", "") | {
            **({"llm_call_count": 0} if self._started.agent_kind in ("planner", "plugin") else {}),
            "tool_calls": [_call(call)],
            "observation": {"results": [{"source_call_id": call.id}]},
        }

    def _link(self, branch: str) -> Json:
        run = self._started.run
        return {"trajectory_id": f"{run}.{branch}", "trajectory_path": self._path(branch), "session_id": run}

    def _content(self, text: str, pictures: Iterable[PictureRef]) -> str | list[Json]:
        parts: list[Json] = []
        for path in (self._picture(picture.hash) for picture in pictures):
            parts.append({"type": "image", "source": {"media_type": f"image/{path.rpartition('.')[2]}", "path": path}})
        return [{"type": "text", "text": text}, *parts] if parts else text

    def _picture(self, name: str) -> str:
        """The path of its file, which is then written."""
        if name not in self._pictures:
            suffix = self._trace.pictures[name].media_type.removeprefix("image/")
            self._pictures[name] = f"{self._stem}.pictures/{name}.{suffix}"
        return self._pictures[name]


def _prompts_before_replies(events: Iterable[ev.Event], trace: Trace) -> Iterator[ev.Event]:
    """A plug-in's calls overlap, and a trajectory pairs a prompt with its reply by their order alone."""
    if trace.started.agent_kind != "plugin":
        yield from events
        return
    answered = {event.call for event in trace.events if isinstance(event, ev.Replied)}
    deferred: dict[int, ev.Prompted] = {}
    for event in events:
        if isinstance(event, ev.Prompted) and event.prompt and event.call in answered:
            deferred[event.call] = event
            continue
        if isinstance(event, ev.Replied) and event.call in deferred:
            yield deferred.pop(event.call)
        yield event


def _indented(value: Json) -> bytes:
    return to_json(value, indent=2, ensure_ascii=True)


def _step(event: ev.Event, source: str, message: str | list[Json]) -> Json:
    return {"timestamp": event.at.isoformat(), "source": source, "message": message, "extra": {"seq": event.seq}}


def tool_definition(tool: Json) -> Json:
    function = {"name": tool.get("name"), "description": tool.get("description"), "parameters": tool.get("schema")}
    return {"type": "function", "function": function}


def _call(call: ToolCall) -> Json:
    named = {"tool_call_id": call.id, "function_name": call.name}
    try:
        arguments = from_json(call.arguments, allow_inf_nan=False)
    except ValueError:
        arguments = None
    if isinstance(arguments, dict):
        return named | {"arguments": arguments}
    return named | {"arguments": {}, "extra": {"raw_arguments": call.arguments}}


def _metrics(usage: Usage, cost: float | None) -> Json:
    """ATIF's prompt tokens include the cached ones."""
    tokens = {
        "prompt_tokens": usage.all_input,
        "completion_tokens": usage.output,
        "cached_tokens": usage.cache_read,
    }
    return tokens if cost is None else {**tokens, "cost_usd": cost}
