"""Chat Completions: what a compatible server accepts, and what it answers."""

from itertools import pairwise

from tests.support.provider.dialects.base import (
    NEWEST,
    OpenAIStyle,
    Settings,
    as_parts,
    request_type,
    sdk_type,
    thoughts,
)
from tests.support.provider.streams import chat_events
from tests.support.provider.transcript import Entry, check_call, conform, data_url_tokens, require

VENDOR_REASONING = ("reasoning", "reasoning_details", "extra_content")


class Chat(OpenAIStyle):
    protocol = "chat"
    route = "/v1/chat/completions"
    history_field = "messages"
    writes_cache = False

    def settings(self, body, headers, model):
        kind = request_type("openai.types.chat.completion_create_params", "Completion", body)
        conform({**body, "messages": []}, kind, "body")
        require(body.get("stream") or "stream_options" not in body, "stream_options: Only allowed with `stream`")
        require(body.get("tools") != [], "tools: Input should not be empty")
        system = [item.get("content") for item in body["messages"][:1] if item.get("role") == "system"]
        return Settings(
            system="".join(part["text"] for content in system for part in as_parts(content, "text")),
            tools=tuple(tool["function"]["name"] for tool in body.get("tools", ())),
            max_tokens=body.get("max_tokens") or body.get("max_completion_tokens"),
            effort=body.get("reasoning_effort"),
        )

    def entry(self, item, path):
        entry = Entry(from_model=item.get("role") == "assistant")
        if entry.from_model and "reasoning_content" in item:
            item = dict(item)
            entry.reasoning.append(item.pop("reasoning_content"))
        if entry.from_model:
            item = _without_vendor_reasoning(item)
        conform(item, sdk_type("openai.types.chat", "ChatCompletionMessageParam"), path)
        if item["role"] == "system":
            return None
        require(item.get("content") or item.get("tool_calls"), f"{path}: a message needs content or tool calls")
        require(item.get("tool_calls") != [], f"{path}.tool_calls: Input should not be empty")
        for part in as_parts(item.get("content"), "text"):
            if part["type"] == "image_url":
                entry.images.append(data_url_tokens(part["image_url"]["url"]))
            else:
                entry.texts.append(part["text"])
        for call in item.get("tool_calls", ()):
            check_call(call["id"], call["function"]["name"], call["function"]["arguments"])
            entry.calls.append(call["id"])
            entry.texts.append(call["function"]["arguments"])
        if item["role"] == "tool":
            entry.answers.append(item["tool_call_id"])
        return entry

    def check_order(self, entries):
        for entry, following in pairwise(entries):
            both_users = not (entry.from_model or entry.answers or following.from_model or following.answers)
            require(not both_users, "Conversation roles must alternate user/assistant/user/assistant")

    def reasoning(self, serial, body, tokens):
        return [thoughts(serial, tokens)]

    def reply(self, serial, model, answer, reasoning, usage):
        message = {"role": "assistant", "content": answer.text or None, "refusal": None}
        if reasoning:
            message["reasoning_content"] = reasoning[0]
        if answer.calls:
            message["tool_calls"] = [
                {"id": call.id, "type": "function", "function": {"name": call.name, "arguments": call.raw}}
                for call in answer.calls
            ]
        stops = {"cut_off": "length", "context_full": "length", "refusal": "content_filter"}
        finish_reason = stops.get(answer.stop, "tool_calls" if answer.calls else "stop")
        return {
            "id": f"chatcmpl-{serial}",
            "object": "chat.completion",
            "created": NEWEST,
            "model": model.id,
            "choices": [{"index": 0, "message": message, "finish_reason": finish_reason}],
            "usage": {
                "prompt_tokens": usage.total - usage.output,
                "prompt_tokens_details": {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_write},
                "completion_tokens": usage.output,
                "completion_tokens_details": {"reasoning_tokens": min(usage.output, answer.thinking * len(reasoning))},
                "total_tokens": usage.total,
            },
        }

    def events(self, reply, body, answer):
        return chat_events(reply, body)

    def error_event(self, status, message, code):
        return self.error(status, message, code or status)

    def too_long(self, tokens, most):
        return f"This model's maximum context length is {most} tokens. However, you requested {tokens} tokens.", None

    def describe(self, model, age):
        """As OpenRouter does."""
        return super().describe(model, age) | {
            "context_length": model.context_tokens,
            "architecture": {"input_modalities": ["text", "image"] if model.vision else ["text"]},
            "supported_parameters": ["tools", "reasoning"] if model.efforts else ["tools"],
        }


def _without_vendor_reasoning(message):
    """OpenRouter, Gemini and Mistral take their reasoning back in places that OpenAI's types do not have."""

    def plain(fields):
        return {name: value for name, value in fields.items() if name not in VENDOR_REASONING}

    message = plain(message)
    if isinstance(message.get("content"), list):
        message["content"] = [part for part in message["content"] if part.get("type") != "thinking"]
    if isinstance(message.get("tool_calls"), list):
        message["tool_calls"] = [plain(call) for call in message["tool_calls"]]
    return message
