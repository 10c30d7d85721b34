"""Turns a whole reply into the events that its protocol streams, with the points where a script can hold or break it.

A script may have reshaped the reply, so a part that is missing or of an unusual type is passed on as it is.
"""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from itertools import count
from typing import Any

from tests.support.provider.script import Point

Json = dict[str, Any]

PIECE_LENGTH = 12
THINKING_PIECE_LENGTH = 40
MAX_PIECES = 40
"""Long text comes in longer pieces, which keeps tests quick."""


@dataclass(frozen=True)
class Mark:
    """Sends nothing. Without a point, it stands for the time that one piece of reasoning takes."""

    point: Point | None = None


Step = Json | str | Mark
"""An event, text that goes out as it is, or a mark."""


def encode(step: Json | str) -> bytes:
    if isinstance(step, str):
        return step.encode()
    name = f"event: {step['type']}\n" if "type" in step else ""
    return f"{name}data: {json.dumps(step)}\n\n".encode()


def http_chunk(content: bytes) -> bytes:
    """With no content, it ends the body."""
    return b"%x\r\n%s\r\n" % (len(content), content)


def _pieces(text: Any, point: Point) -> Iterator[Any]:
    """The text in pieces, with a mark after half of them."""
    if not isinstance(text, str):
        yield text
        return
    length = max(THINKING_PIECE_LENGTH if point == "thinking" else PIECE_LENGTH, -(-len(text) // MAX_PIECES))
    pieces: list[str | Mark] = [text[start : start + length] for start in range(0, len(text), length)]
    pieces.insert((len(pieces) + 1) // 2, Mark(point))
    for piece in pieces:
        yield from [Mark(), piece] if point == "thinking" and isinstance(piece, str) else [piece]


def _deltas(text: Any, point: Point, event: Any) -> Iterator[Step]:
    return (piece if isinstance(piece, Mark) else event(piece) for piece in _pieces(text, point))


def message_events(reply: Json, unfinished: Mapping[str, str]) -> Iterator[Step]:
    """`unfinished` has, by call id, the arguments of a reply that was cut off: no object can hold them."""
    ending = {name: reply.get(name) for name in ("stop_reason", "stop_sequence", "stop_details")}
    opening = reply | dict.fromkeys(ending) | {"content": []}
    if isinstance(usage := reply.get("usage"), dict):
        opening["usage"] = usage | {"output_tokens": 1, "output_tokens_details": None}
    yield Mark("start")
    yield {"type": "message_start", "message": opening}
    for index, block in enumerate(reply.get("content") or ()):
        start, deltas = _block(index, block, unfinished)
        yield {"type": "content_block_start", "index": index, "content_block": start}
        if index == 0:
            yield {"type": "ping"}
        yield from deltas
        yield {"type": "content_block_stop", "index": index}
    yield Mark("end")
    output = ("output_tokens", "output_tokens_details")
    counted = {"usage": {name: usage.get(name) for name in output}} if isinstance(usage, dict) else {}
    yield {"type": "message_delta", "delta": ending, **counted}
    yield {"type": "message_stop"}
    yield Mark("after")


def _block(index: int, block: Json, unfinished: Mapping[str, str]) -> tuple[Json, list[Step]]:
    def delta(kind: str, field: str) -> Any:
        return lambda piece: {"type": "content_block_delta", "index": index, "delta": {"type": kind, field: piece}}

    match block:
        case {"type": "thinking", "thinking": thinking, "signature": signature}:
            thoughts = _deltas(thinking, "thinking", delta("thinking_delta", "thinking"))
            signed = delta("signature_delta", "signature")(signature)
            return block | {"thinking": "", "signature": ""}, [*thoughts, signed]
        case {"type": "text", "text": text}:
            return block | {"text": ""}, [*_deltas(text, "text", delta("text_delta", "text"))]
        case {"type": "tool_use", "input": arguments}:
            written = unfinished.get(block.get("id", ""), json.dumps(arguments) if arguments != {} else "")
            partial = delta("input_json_delta", "partial_json")
            return block | {"input": {}}, [partial(""), *_deltas(written, "arguments", partial)]
    return block, []


def response_events(reply: Json) -> Iterator[Step]:
    numbers = count()
    for step in _response_events(reply):
        yield step | {"sequence_number": next(numbers)} if isinstance(step, dict) else step


def _response_events(reply: Json) -> Iterator[Step]:
    opening = reply | {"status": "in_progress", "output": [], "usage": None, "incomplete_details": None, "error": None}
    yield Mark("start")
    yield {"type": "response.created", "response": opening}
    yield {"type": "response.in_progress", "response": opening}
    for index, item in enumerate(reply.get("output") or ()):
        where = {"item_id": item.get("id"), "output_index": index}
        deltas: Iterator[Step] = iter(())
        start = item
        match item.get("type"):
            case "reasoning":
                start = {"type": "reasoning", "id": item.get("id"), "summary": []}
                deltas = _summary_events(item, where, reply)
            case "message":
                start = item | {"status": "in_progress", "content": []}
                deltas = _content_events(item, where)
            case "function_call":
                start = item | {"status": "in_progress", "arguments": ""}
                deltas = _field_events("function_call_arguments", "arguments", item, "arguments", where)
        yield {"type": "response.output_item.added", "output_index": index, "item": start}
        yield from deltas
        yield {"type": "response.output_item.done", "output_index": index, "item": item}
    yield Mark("end")
    yield {"type": f"response.{reply.get('status', 'completed')}", "response": reply}
    yield Mark("after")


def _field_events(name: str, field: str, holder: Json, point: Point, where: Json) -> Iterator[Step]:
    whole = holder.get(field, "")
    yield from _deltas(whole, point, lambda piece: {"type": f"response.{name}.delta", **where, "delta": piece})
    yield {"type": f"response.{name}.done", **where, field: whole}


def _summary_events(item: Json, where: Json, reply: Json) -> Iterator[Step]:
    """The model reasons in silence, and only a summary follows."""
    tokens = ((reply.get("usage") or {}).get("output_tokens_details") or {}).get("reasoning_tokens") or 0
    yield from (Mark() for _ in range(min(MAX_PIECES, 4 * tokens // THINKING_PIECE_LENGTH)))
    yield Mark("thinking")
    for index, part in enumerate(item.get("summary", ())):
        here = where | {"summary_index": index}
        yield {"type": "response.reasoning_summary_part.added", **here, "part": part | {"text": ""}}
        yield from _field_events("reasoning_summary_text", "text", part, "thinking", here)
        yield {"type": "response.reasoning_summary_part.done", **here, "part": part}


def _content_events(item: Json, where: Json) -> Iterator[Step]:
    for index, part in enumerate(item.get("content", ())):
        here = where | {"content_index": index}
        field, extra = ("refusal", {}) if part["type"] == "refusal" else ("text", {"logprobs": []})
        yield {"type": "response.content_part.added", **here, "part": part | {field: ""}}
        yield from _field_events(part["type"], field, part, "text", here | extra)
        yield {"type": "response.content_part.done", **here, "part": part}


def chat_events(reply: Json, request: Json) -> Iterator[Step]:
    with_usage = (request.get("stream_options") or {}).get("include_usage")
    shared = {name: value for name, value in reply.items() if name not in ("choices", "usage")}
    shared |= {"object": "chat.completion.chunk"} | ({"usage": None} if with_usage else {})

    def chunk(**delta: Any) -> Json:
        return shared | {"choices": [{"index": 0, "delta": delta, "finish_reason": None}]}

    yield Mark("start")
    for choice in (reply.get("choices") or ())[:1]:
        message = dict(choice.get("message") or {})
        content, calls = message.pop("content", None), message.pop("tool_calls", None)
        yield chunk(role=message.pop("role", "assistant"), content="")
        for name, value in message.items():
            if value is not None:
                point: Point = "thinking" if "reasoning" in name else "text"
                yield from _deltas(value, point, lambda piece, name=name: chunk(**{name: piece}))
        if content:
            yield from _deltas(content, "text", lambda piece: chunk(content=piece))
        for index, call in enumerate(calls or ()):
            function = call.get("function") or {}
            whole = not isinstance(function.get("arguments"), str)
            yield chunk(
                tool_calls=[{"index": index, **call, "function": function | ({} if whole else {"arguments": ""})}]
            )
            if not whole:
                yield from _deltas(
                    function["arguments"],
                    "arguments",
                    lambda piece, index=index: chunk(tool_calls=[{"index": index, "function": {"arguments": piece}}]),
                )
        yield Mark("end")
        yield shared | {
            "choices": [{name: value for name, value in choice.items() if name != "message"} | {"delta": {}}]
        }
    if with_usage and "usage" in reply:
        yield shared | {"choices": [], "usage": reply["usage"]}
    yield Mark("after")
    yield "data: [DONE]\n\n"
