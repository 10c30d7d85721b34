"""Removes keys, private reasoning and unstorable characters from a server's text."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from functools import partial
from typing import Any

from pydantic_core import to_json

from arcade.journal.paths import without_paths

MIN_SECRET_LENGTH = 12
"""A shorter key is a local server's placeholder, such as `ollama`, and may well occur in ordinary text."""
MAX_QUOTE_LENGTH = 360
_ECHO_LENGTH = 16
"""This many letters and digits in a row, shared with a secret, are an echo of it."""

_PLAIN_FIELDS = frozenset({"type", "role", "id", "call_id", "name", "status", "phase", "format", "model"})
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_OPENS = r"<(?:\w+:)?NAME\s*>|\[THINK\]|◁think▷|<\|(?:START_NAME|begin_of_NAME)\|>|<\|channel\|?>(?:analysis|thought)"
_CLOSES = (
    r"</(?:\w+:)?NAME\s*>|\[/THINK\]|◁/think▷|<\|(?:END_NAME|end_of_NAME)\|>|<channel\|>"
    r"|<\|channel\|>(?:final|commentary)<\|message\|>"
)
_THINK_TAG = re.compile(f"{_OPENS}|({_CLOSES})".replace("NAME", "(?:think|thinking|thought|reasoning)"), re.IGNORECASE)
# Where an error message stops and its copy of the request or of the model's output starts.
_PAYLOAD = re.compile(
    r"\{|\n[^\S\n]*(?:Traceback|File |at )|<(?![=\s\d])|\[['\"{]|input_value"
    r"|(?<=thinking):|(?<=reasoning):|(?<=reasoning_content):"
)


def storable(text: str) -> str:
    """PostgreSQL refuses a NUL, and UTF-8 has no lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def without_key(text: str, key: str) -> str:
    """The key may be echoed with its punctuation escaped, as JSON and URLs do."""
    if not _may_hold_key(text, key):
        return text
    encodings = (
        one if one.isalnum() else rf"(?:\\*{re.escape(one)}|(?i:\\+u00{ord(one):x}|%{ord(one):x}))" for one in key
    )
    try:
        return re.sub("".join(encodings), "[key]", text)
    finally:
        re.purge()  # Its cache would keep the key after the run.


def holds_part_of(text: str, key: str) -> bool:
    """Whether the text holds the key, or any long part of it."""
    return any(key[at : at + MIN_SECRET_LENGTH] in text for at in range(len(key) - MIN_SECRET_LENGTH + 1))


def _may_hold_key(text: str, key: str) -> bool:
    return len(key) >= MIN_SECRET_LENGTH and max(re.split(r"[^A-Za-z0-9]", key), key=len) in text


def sanitize_parsed(value: Any, key: str) -> Any:
    """`sanitize_json` for what a server sent. Walking a long model list is slow, and nearly always finds nothing."""
    with suppress(ValueError):  # It has a lone surrogate, or is nested deeply.
        text = to_json(value, inf_nan_mode="constants").decode()
        if not (_may_hold_key(text, key) or "NaN" in text or "Infinity" in text):
            return value
    return sanitize_json(value, key)


def sanitize_json(value: Any, key: str = "") -> Any:
    """JSON that can be encoded again, with the key taken out. A stream can split a surrogate pair between chunks."""
    if isinstance(value, str):
        whole = value if value.isascii() else value.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
        return without_key(whole, key)
    if isinstance(value, Mapping):
        return {sanitize_json(field): sanitize_json(inner, key) for field, inner in value.items()}
    if isinstance(value, list | tuple):
        return list(map(partial(sanitize_json, key=key), value))
    return None if isinstance(value, float) and not math.isfinite(value) else value


def model_strings(value: object) -> Iterator[str]:
    """All that the model wrote, wherever its protocol puts it."""
    if isinstance(value, str):
        yield value
    elif isinstance(value, Mapping):
        yield from model_strings([inner for field, inner in value.items() if field not in _PLAIN_FIELDS])
    elif isinstance(value, list):
        for inner in value:
            yield from model_strings(inner)


def without_reasoning(text: str) -> str:
    """Drop `<think>` text. It may never close, or may have been opened unseen by the server's chat template."""
    public: list[str] = []
    depth = position = 0
    for tag in _THINK_TAG.finditer(text):
        if depth == 0:
            public.append(text[position : tag.start()])
        if not tag[1]:
            depth += 1
        elif depth:
            depth -= 1
        else:
            public.clear()
        position = tag.end()
    if depth == 0:
        public.append(text[position:])
    return "".join(public).strip()


def has_reasoning_tags(text: str) -> bool:
    return _THINK_TAG.search(text) is not None


def safe_quote(message: str, key: str, secrets: Iterable[str]) -> str:
    """The start of a server's error message, as one line. Empty if even that echoes a secret."""
    text = without_key(without_reasoning(message), key)
    if key and key in text:
        text = re.sub(rf"(?<![A-Za-z]){re.escape(key)}(?![A-Za-z])", "[key]", text)
    text = " ".join(_PAYLOAD.split(text, maxsplit=1)[0].split())[:MAX_QUOTE_LENGTH]
    text = without_paths(text)
    text = "".join(character if character.isprintable() else " " for character in text.replace("\ufffd", " ")).strip(
        " .:,["
    )
    # Comparing letters and digits alone sees through any quoting and wrapping.
    letters = _letters(text)
    runs = {letters[start : start + _ECHO_LENGTH] for start in range(len(letters) - _ECHO_LENGTH + 1)}
    for secret in map(_letters, (key, *secrets)):
        if (len(secret) > 3 and secret in letters) or any(run in secret for run in runs):
            return ""
    return text


def _letters(text: str) -> str:
    return re.sub(r"\\[nrt]|[\W_]+", "", text).lower()
