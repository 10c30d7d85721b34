"""A request's history in a form that no protocol owns, and the rules that all of them share."""

import base64
import hashlib
import io
import json
import re
from dataclasses import dataclass, field

from PIL import Image

from tests.support.provider.schema import mismatch


class Rejection(Exception):
    def __init__(self, message, status=400, code=None):
        super().__init__(message)
        self.status = status
        self.code = code


def require(condition, message):
    if not condition:
        raise Rejection(message)


def conform(value, kind, path):
    fault = mismatch(value, kind, path)
    require(fault is None, fault)


@dataclass
class Entry:
    """One item of a history."""

    from_model: bool
    texts: list = field(default_factory=list)
    images: list = field(default_factory=list)
    """The tokens of each."""
    calls: list = field(default_factory=list)
    answers: list = field(default_factory=list)
    reasoning: list = field(default_factory=list)

    @property
    def tokens(self):
        return 4 + sum(map(tokens_in, self.texts)) + sum(self.images) + 20 * (len(self.calls) + len(self.reasoning))


def tokens_in(text):
    return -(-len(text) // 4)


def image_tokens(media_type, data):
    try:
        with Image.open(io.BytesIO(base64.b64decode(data, validate=True))) as image:
            image.load()
    except (OSError, ValueError, SyntaxError):
        raise Rejection("Could not process image", code="invalid_image") from None
    require(image.get_format_mimetype() == media_type, f"Image does not match the provided media type {media_type}")
    require(max(image.size) <= 8000 and len(data) <= 5 << 20, "Image exceeds the maximum size")
    return 1 + image.width * image.height // 750


def data_url_tokens(url):
    match = re.fullmatch(r"data:(image/\w+);base64,(.*)", url)
    require(match, "Invalid image URL: expected a base64 data URL")
    return image_tokens(*match.groups())


def check_name(name):
    require(re.fullmatch(r"[a-zA-Z0-9_-]{1,64}", name), "name: String should match pattern '^[a-zA-Z0-9_-]{1,64}$'")


def check_call(call_id, name, arguments):
    require(call_id, "A tool call needs an id")
    check_name(name)
    try:
        parsed = json.loads(arguments)
    except ValueError:
        parsed = None
    require(isinstance(parsed, dict), "Failed to parse tool call arguments as a JSON object")


def check_tool_results(entries):
    """Every call has an id of its own, and one answer before anything else is said."""
    seen, waiting, answering = set(), set(), False
    for entry in entries:
        for call_id in entry.answers:
            require(call_id in waiting, f"Unexpected tool result: no call {call_id} waits for one")
            waiting.remove(call_id)
        if not entry.answers and (answering or not entry.from_model):
            require(not waiting, f"Tool calls were found without results immediately after: {sorted(waiting)}")
        answering = not entry.from_model
        for call_id in entry.calls:
            require(call_id not in seen, f"Tool call ids must be unique: {call_id}")
            seen.add(call_id)
            waiting.add(call_id)
    require(not waiting, f"Tool calls were found without results immediately after: {sorted(waiting)}")


def digest(value, before=b""):
    try:
        return hashlib.sha256(before + json.dumps(value, sort_keys=True, ensure_ascii=False).encode()).digest()
    except UnicodeEncodeError:
        raise Rejection("The request body is not valid JSON: it holds a lone surrogate") from None
