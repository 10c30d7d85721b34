"""OpenAI's Responses API: what it accepts, and what it answers."""

from itertools import pairwise

from tests.support.provider.dialects.base import NEWEST, OpenAIStyle, Settings, as_parts, request_type, sdk_type
from tests.support.provider.script import CANARY_REASONING
from tests.support.provider.streams import response_events
from tests.support.provider.transcript import Entry, Rejection, check_call, conform, data_url_tokens, require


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
