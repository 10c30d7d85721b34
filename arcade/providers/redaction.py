"""What may be shown of a server's words: no key, no private reasoning, nothing that cannot be stored."""

import re
from collections.abc import Iterable

LONGEST_QUOTE = 240
_ECHO_LENGTH = 16
"""This many letters and digits in a row, shared with a secret, are an echo of it."""

_UNSTORABLE = re.compile("[\0\ud800-\udfff]")
_THINK_TAG = re.compile(r"<(/?)(?:\w+:)?(?:think|thinking|thought|reasoning)\s*>|\[(/?)THINK\]", re.IGNORECASE)
# Where a complaint stops and its copy of the request or of the model's output starts.
_PAYLOAD = re.compile(r"[{\n]|<(?![=\s\d])|\[['\"{]|input_value|(?<=thinking):|(?<=reasoning):|(?<=reasoning_content):")


def storable(text: str) -> str:
    """PostgreSQL refuses a NUL, and UTF-8 has no lone surrogates."""
    return _UNSTORABLE.sub("\ufffd", text)


def without_thoughts(text: str) -> str:
    """Drop `<think>` text. It may never close, or may have been opened unseen by the server's chat template."""
    public: list[str] = []
    depth = position = 0
    for tag in _THINK_TAG.finditer(text):
        if depth == 0:
            public.append(text[position : tag.start()])
        if not (tag[1] or tag[2]):
            depth += 1
        elif depth:
            depth -= 1
        else:
            public.clear()
        position = tag.end()
    if depth == 0:
        public.append(text[position:])
    return "".join(public).strip()


def marks_thoughts(text: str) -> bool:
    return _THINK_TAG.search(text) is not None


def quotation(complaint: str, key: str, secrets: Iterable[str]) -> str:
    """The start of a server's complaint, as one line. Empty if even that echoes a secret."""
    text = without_thoughts(complaint)
    if key:
        text = re.sub(rf"(?<![A-Za-z]){re.escape(key)}(?![A-Za-z])", "[key]", text)
    text = _PAYLOAD.split(text, maxsplit=1)[0][:LONGEST_QUOTE]
    text = "".join(character if character.isprintable() else " " for character in text).strip(" .:,[")
    # Comparing letters and digits alone sees through any quoting and wrapping.
    letters = _letters(text)
    runs = {letters[start : start + _ECHO_LENGTH] for start in range(len(letters) - _ECHO_LENGTH + 1)}
    for secret in map(_letters, (key, *secrets)):
        if (len(secret) > 3 and secret in letters) or any(run in secret for run in runs):
            return ""
    return text


def _letters(text: str) -> str:
    return re.sub(r"\\[nrt]|[\W_]+", "", text).lower()
