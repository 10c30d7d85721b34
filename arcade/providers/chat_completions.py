"""Chat Completions, as Ollama, llama.cpp, vLLM, OpenRouter and their like speak it."""

import re
from collections.abc import Mapping, Sequence, Set
from typing import ClassVar

from openai.types.chat import ChatCompletionContentPartParam, ChatCompletionFunctionToolParam

from arcade.journal.values import StopReason, ToolCall, Usage
from arcade.providers.base import HttpProvider
from arcade.providers.chat_stream import REASONING_FIELDS, ChunkReader
from arcade.providers.conversation import BLANK, ConversationConfig, Item, ToolCallCollector, Turn, data_url, parts_of
from arcade.providers.credentials import Credentials
from arcade.providers.openai_responses import openai_wire
from arcade.providers.parsing import (
    EmptyReply,
    FailedReply,
    Json,
    MalformedResponse,
    count,
    dig,
    objects,
    split_usage,
    string,
)
from arcade.providers.partial import PartialReply
from arcade.providers.protocol import Message, ModelInfo, Provider, Quirk

_STOPS: Mapping[str, StopReason] = {
    "length": "cut_off",
    "max_tokens": "cut_off",
    "max_output_tokens": "cut_off",
    "model_length": "context_full",
    "content_filter": "refusal",
    "malformed_function_call": "malformed",
}
_FAILED = re.compile(r"error|abort|cancel|timeout|resource|overload")
"""Ways to finish that are the server's failure."""
_BRIDGE: Item = {"role": "assistant", "content": "I have the results."}


def open_provider(credentials: Credentials) -> Provider:
    return HttpProvider(openai_wire(credentials), ChatCompletions(credentials.host))


class ChatCompletions:
    path = "/chat/completions"
    blank_reply: ClassVar[Item] = {"role": "assistant", "content": BLANK}
    quirks: Set[Quirk] = frozenset({"limit_name", "service_tier", "stream_options", "user_after_tool"})

    def __init__(self, host: str) -> None:
        self._host = host

    def opening(self, brief: ConversationConfig) -> tuple[Json, Sequence[Item]]:
        fields: Json = {"model": brief.model.id, "stream_options": {"include_usage": True}}
        if brief.tools:
            fields["tools"] = [
                ChatCompletionFunctionToolParam(
                    type="function",
                    function={"name": tool.name, "description": tool.description, "parameters": tool.schema},
                )
                for tool in brief.tools
            ]
        if brief.effort:
            fields["reasoning_effort"] = brief.effort
        if self._host == "api.openai.com":
            fields["service_tier"] = "default"  # The tier that is priced. A project can be set to a dearer one.
        # Other models cache unasked.
        if self._host == "openrouter.ai" and brief.model.id.startswith("anthropic/"):
            fields["cache_control"] = {"type": "ephemeral"}
        return fields, [{"role": "system", "content": brief.system}] if brief.system else ()

    def request(self, history: list[Item], max_tokens: int, refused: Set[Quirk]) -> Json:
        # OpenAI's reasoning models refuse the old name. Some other servers ignore the new one, and so the cap.
        is_openai = self._host == "api.openai.com" or self._host.endswith(".openai.azure.com")
        limit = "max_completion_tokens" if is_openai != ("limit_name" in refused) else "max_tokens"
        return {"messages": _bridged(history) if "user_after_tool" in refused else history, limit: max_tokens}

    def reader(self, model: ModelInfo, partial: PartialReply) -> ChunkReader:
        return ChunkReader(partial)

    def say(self, messages: Sequence[Message]) -> Sequence[Item]:
        results = [message for message in messages if message.answers is not None]
        items: list[Item] = [
            {"role": "tool", "tool_call_id": result.answers, "content": result.text or BLANK} for result in results
        ]
        # A tool message is text only, so its pictures follow. Some chat templates refuse two user messages in a row.
        words = [Message(f"The pictures from call {one.answers}:", one.pictures) for one in results if one.pictures]
        words += [message for message in messages if message.answers is None]
        if words:
            items.append({"role": "user", "content": _content(words)})
        return items

    def recall(self, text: str, calls: Sequence[ToolCall]) -> Sequence[Item]:
        return [{"role": "assistant", "content": text, **({"tool_calls": [*map(_spelled, calls)]} if calls else {})}]

    def read(self, body: Json, calls: ToolCallCollector) -> Turn:
        choice = next(iter(objects(body.get("choices"))), {})
        message, finish = choice.get("message"), string(choice.get("finish_reason")).lower()
        if _FAILED.search(finish) or choice.get("error"):
            raise FailedReply(choice.get("error") or {"message": f"the reply ended with {finish}"})
        if not isinstance(message, dict):
            raise MalformedResponse
        content = message.get("content") or ""
        parts = [{"type": "text", "text": content}] if isinstance(content, str) else objects(content)
        text = "".join(string(part.get("text")) for part in parts if part.get("type") == "text")
        reasoning = {field: message[field] for field in REASONING_FIELDS if message.get(field) is not None}
        item: Json = {"role": "assistant", "content": content, **reasoning}
        if tool_calls := [_mended(call, calls) for call in objects(message.get("tool_calls") or [])]:
            item["tool_calls"] = tool_calls
        elif isinstance(content, str) and not content.strip():
            item["content"] = BLANK
        stop, usage = _STOPS.get(finish, "done"), _usage(body.get("usage"))
        said = content or tool_calls or any(reasoning.values()) or message.get("refusal")
        if stop in ("done", "cut_off") and not (said or (usage and usage.output)):
            raise EmptyReply
        return Turn(
            items=[item],
            text=text,
            stop="refusal" if message.get("refusal") else stop,
            usage=usage,
            reasoned_apart=any(one.strip() if isinstance(one, str) else one for one in reasoning.values()),
            reasoning_tokens=_reasoning_tokens(body.get("usage"), usage),
            refusal_category=finish if stop == "refusal" else "",
            refusal_explanation=string(message.get("refusal")),
        )


def _bridged(history: list[Item]) -> list[Item]:
    """Mistral takes a user's message only after the assistant's, and pictures can come in no other."""
    bridged: list[Item] = []
    for item in history:
        if item["role"] == "user" and bridged and bridged[-1]["role"] == "tool":
            bridged.append(_BRIDGE)
        bridged.append(item)
    return bridged


def _content(messages: Sequence[Message]) -> str | list[ChatCompletionContentPartParam]:
    parts = parts_of(*messages)
    texts = [part for part in parts if isinstance(part, str)]
    if len(texts) == len(parts):
        return "\n\n".join(texts)  # Text-only servers may not take a list.
    return [
        {"type": "text", "text": part}
        if isinstance(part, str)
        else {"type": "image_url", "image_url": {"url": data_url(part)}}
        for part in parts
    ]


def _mended(written: Json, calls: ToolCallCollector) -> Json:
    call = calls.admit(written.get("id"), dig(written, "function", "name"), dig(written, "function", "arguments"))
    # Gemini signs its reasoning in a field of the call.
    reasoning = {field: written[field] for field in REASONING_FIELDS if written.get(field)}
    return _spelled(call) | reasoning


def _spelled(call: ToolCall) -> Json:
    return {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.arguments}}


def _reasoning_tokens(reported: object, usage: Usage | None) -> int | None:
    """As the server counts them, or else what only its total holds."""
    told = count(dig(reported, "completion_tokens_details", "reasoning_tokens"))
    unseen = usage.output - (count(dig(reported, "completion_tokens")) or 0) if usage else 0
    return unseen if unseen and not told else told


def _usage(usage: object) -> Usage | None:
    prompt, output = count(dig(usage, "prompt_tokens")), count(dig(usage, "completion_tokens"))
    if prompt is None or output is None:
        return None
    return split_usage(
        prompt,
        # Gemini and xAI bill reasoning, but count it in the total alone.
        max(output, (count(dig(usage, "total_tokens")) or 0) - prompt),
        dig(usage, "prompt_tokens_details", "cached_tokens") or dig(usage, "prompt_cache_hit_tokens"),
        dig(usage, "prompt_tokens_details", "cache_write_tokens"),
    )
