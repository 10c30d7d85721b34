"""The three wire formats: what each service takes, and what it answers."""

import json
import threading
from contextlib import suppress
from dataclasses import dataclass
from importlib import import_module
from itertools import pairwise

from tests.support.provider.script import CANARY_REASONING
from tests.support.provider.streams import chat_events, message_events, response_events
from tests.support.provider.transcript import (
    Entry,
    Rejection,
    check_call,
    conform,
    data_url_tokens,
    image_tokens,
    require,
)

ANTHROPIC_ERRORS = {
    401: "authentication_error",
    402: "billing_error",
    403: "permission_error",
    404: "not_found_error",
    413: "request_too_large",
    429: "rate_limit_error",
    500: "api_error",
    529: "overloaded_error",
}
VENDOR_REASONING = ("reasoning", "reasoning_details", "extra_content")
NEWEST = 1_790_000_000
_LOADING = threading.Lock()
"""Two threads that import one SDK can each meet the other's half-made modules."""


@dataclass(frozen=True)
class Settings:
    """All of a request but its history."""

    system: str
    tools: tuple[str, ...]
    max_tokens: int | None
    effort: str | None
    caches: bool = True


def sdk_type(module, name):
    """Imported late: each SDK takes a second or more, and most tests need one of them."""
    with _LOADING:
        return getattr(import_module(module), name)


def request_type(module, name, body):
    return sdk_type(module, f"{name}CreateParams{'Streaming' if body.get('stream') else 'NonStreaming'}")


def thoughts(serial, tokens):
    sentence = f"{CANARY_REASONING} {serial}"
    return " ".join([sentence] * max(1, 4 * tokens // (len(sentence) + 1)))


def as_parts(content, kind):
    return [{"type": kind, "text": content}] if isinstance(content, str) else content or []


class Messages:
    protocol = "messages"
    route = "/v1/messages"
    history_field = "messages"
    writes_cache = True
    ping = 'event: ping\ndata: {"type": "ping"}\n\n'

    def settings(self, body, headers, model):
        require("anthropic-version" in headers, "anthropic-version: header is required")
        kind = request_type("anthropic.types.message_create_params", "Message", body)
        conform({**body, "messages": []}, kind, "body")
        require(model.thinking or "thinking" not in body, "Adaptive thinking is not supported on this model")
        require(body["max_tokens"] >= 1, "max_tokens: Input should be at least 1")
        return Settings(
            system="".join(part["text"] for part in as_parts(body.get("system"), "text")),
            tools=tuple(tool["name"] for tool in body.get("tools", ())),
            max_tokens=body["max_tokens"],
            effort=body.get("output_config", {}).get("effort"),
            caches="cache_control" in body,
        )

    def entry(self, item, path):
        conform(item, sdk_type("anthropic.types", "MessageParam"), path)
        entry = Entry(from_model=item["role"] == "assistant")
        blocks = as_parts(item["content"], "text")
        require(blocks, f"{path}: all messages must have non-empty content")
        require("thinking" not in blocks[-1]["type"], f"{path}: The final block of a message cannot be `thinking`")
        results = [block["type"] == "tool_result" for block in blocks]
        require(results == sorted(results, reverse=True), f"{path}: `tool_result` blocks must come first")
        self._collect(blocks, entry, path)
        return entry

    def _collect(self, blocks, entry, path):
        for block in blocks:
            match block["type"]:
                case "text":
                    require(block["text"].strip(), f"{path}: text content blocks must contain non-whitespace text")
                    entry.texts.append(block["text"])
                case "image":
                    entry.images.append(image_tokens(block["source"]["media_type"], block["source"]["data"]))
                case "tool_use":
                    check_call(block["id"], block["name"], json.dumps(block["input"]))
                    entry.calls.append(block["id"])
                    entry.texts.append(json.dumps(block["input"]))
                case "tool_result":
                    inner = as_parts(block.get("content"), "text")
                    only_text = all(part["type"] == "text" for part in inner)
                    require(only_text or not block.get("is_error"), f"{path}: an error result must be all text")
                    entry.answers.append(block["tool_use_id"])
                    self._collect(inner, entry, path)
                case "thinking" | "redacted_thinking":
                    entry.reasoning.append(block)

    def check_order(self, entries):
        require(sum(len(entry.images) for entry in entries) <= 100, "Too many images: the most is 100")

    def reasoning(self, serial, body, tokens):
        return [
            {
                "type": "thinking",
                "thinking": thoughts(serial, tokens),
                "signature": f"{CANARY_REASONING}+{serial}",
            },
            {"type": "redacted_thinking", "data": f"{CANARY_REASONING}/{serial}"},
        ]

    def reply(self, serial, model, answer, reasoning, usage):
        content = [*reasoning]
        if answer.text:
            content.append({"type": "text", "text": answer.text, "citations": None})
        for call in answer.calls:
            arguments = None
            with suppress(ValueError):
                arguments = json.loads(call.raw)
            arguments = arguments if isinstance(arguments, dict) else {}
            content.append({"type": "tool_use", "id": call.id, "name": call.name, "input": arguments})
        stops = {
            "done": "tool_use" if answer.calls else "end_turn",
            "cut_off": "max_tokens",
            "context_full": "model_context_window_exceeded",
            "malformed": "schema_enforcement_failed",
            "refusal": "refusal",
        }
        return {
            "id": f"msg_{serial}",
            "type": "message",
            "role": "assistant",
            "model": model.id,
            "content": content,
            "stop_reason": stops[answer.stop],
            "stop_sequence": None,
            "stop_details": None,
            "usage": {
                "input_tokens": usage.input,
                "output_tokens": usage.output,
                "output_tokens_details": {"thinking_tokens": min(usage.output, answer.thinking * bool(reasoning))},
                "cache_read_input_tokens": usage.cache_read,
                "cache_creation_input_tokens": usage.cache_write,
            },
        }

    def events(self, reply, body, answer):
        return message_events(reply, {call.id: call.raw for call in answer.calls if answer.stop == "cut_off"})

    def error_event(self, status, message, code):
        return self.error(status, message, code)

    def error(self, status, message, code):
        kind = ANTHROPIC_ERRORS.get(status, "api_error" if status >= 500 else "invalid_request_error")
        return {"type": "error", "error": {"type": kind, "message": message}}

    def unknown_model(self, model_id):
        return Rejection(f"model: {model_id}", 404)

    def too_long(self, tokens, most):
        return f"prompt is too long: {tokens} tokens > {most} maximum", None

    def describe(self, model, age):
        def flag(supported):
            return {"supported": supported}

        efforts = {effort: flag(effort in model.efforts) for effort in ("low", "medium", "high", "xhigh", "max")}
        return {
            "type": "model",
            "id": model.id,
            "display_name": model.id.replace("-", " ").title(),
            "created_at": f"{2026 - age}-01-01T00:00:00Z",
            "lifecycle": "active",
            "max_input_tokens": model.context_tokens,
            "max_tokens": 64_000,
            "capabilities": {
                "image_input": flag(model.vision),
                "thinking": {"supported": True, "types": {"adaptive": flag(model.thinking), "enabled": flag(True)}},
                "effort": {"supported": bool(model.efforts), **efforts},
            },
        }

    def listing(self, entries):
        return {"data": entries, "has_more": False}


class OpenAIStyle:
    ping = ": keep-alive\n\n"

    def error(self, status, message, code):
        kind = "server_error" if status >= 500 else "invalid_request_error"
        return {"error": {"message": message, "type": kind, "param": None, "code": code}}

    def unknown_model(self, model_id):
        message = f"The model `{model_id}` does not exist or you do not have access to it."
        return Rejection(message, 404, "model_not_found")

    def describe(self, model, age):
        return {"id": model.id, "object": "model", "created": NEWEST - age, "owned_by": "system"}

    def listing(self, entries):
        return {"object": "list", "data": entries[::-1]}


class Responses(OpenAIStyle):
    protocol = "responses"
    route = "/v1/responses"
    history_field = "input"
    writes_cache = True

    def settings(self, body, headers, model):
        kind = request_type("openai.types.responses.response_create_params", "Response", body)
        conform({**body, "input": []}, kind, "body")
        require(model.thinking or not body.get("include"), "Encrypted content is not supported with this model.")
        require(body.get("max_output_tokens", 16) >= 16, "max_output_tokens: Input should be at least 16")
        return Settings(
            system=body.get("instructions") or "",
            tools=tuple(tool["name"] for tool in body.get("tools", ())),
            max_tokens=body.get("max_output_tokens"),
            effort=body.get("reasoning", {}).get("effort"),
        )

    def entry(self, item, path):
        conform(item, sdk_type("openai.types.responses", "ResponseInputItemParam"), path)
        match item.get("type", "message"):
            case "reasoning":
                if not item.get("encrypted_content"):
                    raise Rejection(f"Item with id '{item['id']}' not found: `store` is false.", 404)
                return Entry(from_model=True, reasoning=[item])
            case "function_call":
                check_call(item["call_id"], item["name"], item["arguments"])
                return Entry(from_model=True, calls=[item["call_id"]], texts=[item["arguments"]])
            case "function_call_output":
                entry, content = Entry(from_model=False, answers=[item["call_id"]]), item["output"]
            case _:
                entry, content = Entry(from_model=item["role"] == "assistant"), item["content"]
        for part in as_parts(content, "input_text"):
            if part["type"] == "input_image":
                entry.images.append(data_url_tokens(part["image_url"]))
            else:
                entry.texts.append(part.get("text", ""))
        return entry

    def check_order(self, entries):
        for entry, following in pairwise(entries):
            message = "Item of type 'reasoning' was provided without its required following item."
            require(following.from_model or not entry.reasoning, message)

    def reasoning(self, serial, body, tokens):
        summary = [{"type": "summary_text", "text": f"{CANARY_REASONING} {serial}"}]
        item = {"type": "reasoning", "id": f"rs_{serial}", "summary": summary}
        if "reasoning.encrypted_content" in body.get("include", ()):
            item["encrypted_content"] = f"{CANARY_REASONING}+{serial}"
        return [item]

    def reply(self, serial, model, answer, reasoning, usage):
        cut = answer.stop in ("cut_off", "context_full")
        status = "incomplete" if cut else "completed"
        parts = [{"type": "output_text", "text": answer.text, "annotations": []}] if answer.text else []
        if answer.stop == "refusal":
            parts.append({"type": "refusal", "refusal": "I cannot help with that."})
        message = {"type": "message", "id": f"msg_{serial}", "role": "assistant", "status": status, "content": parts}
        calls = [
            {"type": "function_call", "id": f"fc_{serial}_{index}", "status": status}
            | {"call_id": call.id, "name": call.name, "arguments": call.raw}
            for index, call in enumerate(answer.calls)
        ]
        return {
            "id": f"resp_{serial}",
            "object": "response",
            "created_at": NEWEST,
            "model": model.id,
            "status": status,
            "error": None,
            "parallel_tool_calls": True,
            "tool_choice": "auto",
            "tools": [],
            "incomplete_details": {"reason": "max_output_tokens"} if cut else None,
            "output": [*reasoning, *([message] if parts else ()), *calls],
            "usage": {
                "input_tokens": usage.total - usage.output,
                "input_tokens_details": {"cached_tokens": usage.cache_read, "cache_write_tokens": usage.cache_write},
                "output_tokens": usage.output,
                "output_tokens_details": {"reasoning_tokens": min(usage.output, answer.thinking * len(reasoning))},
                "total_tokens": usage.total,
            },
        }

    def events(self, reply, body, answer):
        return response_events(reply)

    def error_event(self, status, message, code):
        code = code or {429: "rate_limit_exceeded"}.get(status, "server_error" if status >= 500 else "invalid_prompt")
        failed = {"object": "response", "status": "failed", "output": [], "error": {"code": code, "message": message}}
        return {"type": "response.failed", "response": failed}

    def too_long(self, tokens, most):
        return "Your input exceeds the context window of this model.", "context_length_exceeded"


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


DIALECTS = {"anthropic": Messages(), "openai": Responses(), "compatible": Chat()}
