"""A scripted model on loopback, with a stopwatch. Unlike the tests' server it checks nothing, and so costs little."""

import asyncio
import json
import time
from collections.abc import AsyncIterator, Callable, Iterable, Mapping, Sequence
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from importlib import import_module
from itertools import count, pairwise
from typing import Any

from arcade.providers.registry import ProviderName

Json = dict[str, Any]
Call = tuple[str, Json]
"""A tool's name and arguments."""

streams = import_module("tests.support.provider.streams")
"""The tests' own events, which are checked against the SDKs. Imported by name, because the tests are not typed."""

KEY = "benchmark-key-0000"
MODELS: Mapping[ProviderName, str] = {
    "anthropic": "claude-sonnet-5-5",
    "openai": "gpt-6.2-sol",
    "compatible": "local-model",
}
LEVEL = "sokoban/loading-dock"
WORDS = "The crates are where they were. I will step down and back, to see what the walls allow."
PACE: Call = "act", {"moves": "du"}
PUBLISH: Call = "publish", {"observation": "No crate has moved.", "plan": "Walk down and back."}
HELPER: Call = "run_helper", {"code": "print(len(board))"}
REPORT: Call = "report", {"summary": "Nothing there.", "moves": "du", "solves": False}
GIVE_UP: Call = "give_up", {"reason": "Enough."}


def explore(explorers: int) -> Call:
    return "explore", {"questions": [f"Where does route {number} lead?" for number in range(explorers)]}


@dataclass(frozen=True)
class Request:
    body: Json

    @property
    def history(self) -> list[Json]:
        return list(self.body.get("messages") or self.body["input"])

    @property
    def turn(self) -> int:
        return 1 + sum(item.get("role") == "assistant" for item in self.history)

    @property
    def by_explorer(self) -> bool:
        return any(tool.get("function", tool)["name"] == "report" for tool in self.body["tools"])


Script = Callable[[Request], Sequence[Call]]


@dataclass
class Model:
    script: Script
    latency: float = 0
    port: int = 0
    calls: list[tuple[float, float]] = field(default_factory=list)
    """When each request had arrived whole, and when its reply left. A stream leaves all at once."""
    _ids: "count[int]" = field(default_factory=count)

    def url(self, provider: ProviderName) -> str:
        return f"http://127.0.0.1:{self.port}{'' if provider == 'anthropic' else '/v1'}"

    @property
    def gaps(self) -> list[float]:
        """The seconds from each reply to the next request. None of the server's own work falls in them."""
        return [arrived - left for (_, left), (arrived, _) in pairwise(self.calls)]

    async def attend(self, reader: asyncio.StreamReader, writer: asyncio.StreamWriter) -> None:
        with suppress(asyncio.IncompleteReadError, ConnectionError):
            while True:
                method, path, head = (await reader.readuntil(b"\r\n\r\n")).lower().split(b" ", 2)
                if method == b"get":
                    writer.write(_response({"data": []}))
                    continue
                content = await reader.readexactly(int(head.partition(b"content-length:")[2].split()[0]))
                arrived = time.perf_counter()
                reply = self._reply(path.decode(), Request(json.loads(content)), len(content) // 4)
                await asyncio.sleep(self.latency)
                self.calls.append((arrived, time.perf_counter()))
                writer.write(reply)
        writer.close()

    def _reply(self, path: str, request: Request, tokens: int) -> bytes:
        calls = [(f"call_{next(self._ids)}", name, arguments) for name, arguments in self.script(request)]
        format_moves = _messages if "messages" in path else _responses if "responses" in path else _chat_completions
        reply = {"id": f"reply_{next(self._ids)}", "model": request.body["model"], **format_moves(calls, tokens)}
        if not request.body.get("stream"):
            return _response(reply)
        if format_moves is _chat_completions:
            return _stream(streams.chat_events(reply, request.body))
        return _stream(
            streams.message_events(reply, {}) if format_moves is _messages else streams.response_events(reply)
        )


@asynccontextmanager
async def serve_model(script: Script, latency: float = 0) -> AsyncIterator[Model]:
    model = Model(script, latency)
    async with await asyncio.start_server(model.attend, "127.0.0.1", 0, limit=2**22, backlog=1024) as server:
        model.port = server.sockets[0].getsockname()[1]
        yield model


def _response(body: Json) -> bytes:
    content = json.dumps(body).encode()
    return b"HTTP/1.1 200 OK\r\ncontent-type: application/json\r\ncontent-length: %d\r\n\r\n%s" % (
        len(content),
        content,
    )


def _stream(steps: Iterable[object]) -> bytes:
    events = [streams.encode(step) for step in steps if not isinstance(step, streams.Mark)]
    head = b"HTTP/1.1 200 OK\r\ncontent-type: text/event-stream\r\ntransfer-encoding: chunked\r\n\r\n"
    return head + b"".join(map(streams.http_chunk, [*events, b""]))


def _messages(calls: Sequence[tuple[str, str, Json]], tokens: int) -> Json:
    uses = [{"type": "tool_use", "id": id_, "name": name, "input": arguments} for id_, name, arguments in calls]
    return {
        "type": "message",
        "role": "assistant",
        "content": [{"type": "text", "text": WORDS}, *uses],
        "stop_reason": "tool_use",
        "usage": {"input_tokens": tokens, "output_tokens": 50},
    }


def _responses(calls: Sequence[tuple[str, str, Json]], tokens: int) -> Json:
    uses = [
        {"type": "function_call", "call_id": id_, "name": name, "arguments": json.dumps(arguments)}
        for id_, name, arguments in calls
    ]
    return {
        "status": "completed",
        "output": [
            {"type": "message", "role": "assistant", "content": [{"type": "output_text", "text": WORDS}]},
            *uses,
        ],
        "usage": {"input_tokens": tokens, "output_tokens": 50},
    }


def _chat_completions(calls: Sequence[tuple[str, str, Json]], tokens: int) -> Json:
    uses = [
        {"type": "function", "id": id_, "function": {"name": name, "arguments": json.dumps(arguments)}}
        for id_, name, arguments in calls
    ]
    message = {"role": "assistant", "content": WORDS, "tool_calls": uses}
    return {
        "object": "chat.completion",
        "created": 0,
        "choices": [{"index": 0, "message": message, "finish_reason": "tool_calls"}],
        "usage": {"prompt_tokens": tokens, "completion_tokens": 50, "total_tokens": tokens + 50},
    }
