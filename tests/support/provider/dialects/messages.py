"""Anthropic's Messages API: what it accepts, and what it answers."""

import json
from contextlib import suppress

from tests.support.provider.dialects.base import (
    Settings,
    as_parts,
    request_type,
    sdk_type,
    thoughts,
)
from tests.support.provider.script import CANARY_REASONING
from tests.support.provider.streams import message_events
from tests.support.provider.transcript import (
    Entry,
    Rejection,
    check_call,
    conform,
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
