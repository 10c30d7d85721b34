"""Reads the numbers in a server's error message that a request is too large."""

import re
from dataclasses import replace

from arcade.providers.protocol import Oversize

CONTEXT_FULL = re.compile(
    r"(prompt|input|request|conversation) is too long|context_length_exceeded|exceed_context_size|n_keep\b.{0,20}>="
    r"|max(imum)?[ _](allowed )?(context|model|prompt|sequence|input)[ _](len|size|window|tokens)"
    r"|(exceed|(greater|larger|longer|more) than|overflow|fit|beyond|past).{0,60}context\b"
    r"|context[_ ](window|length|size|limit).{0,40}(exceed|of only|reached|full)|exceeds the maximum number of tokens"
    r"|reduce the length of the (messages|prompt|input)|request[_ ]too[_ ]large|too many (input |total )?tokens"
)
REPLY_LIMIT = re.compile(
    r"max(imum)?[_ ]?(number of )?(completion|output|new|generated|reply)?[_ ]?tokens|(completion|output) token"
    r"|in the (completion|output)|(output|completion|reply) (length|limit)|n(um)?_predict"
)
_WITH_INPUT = re.compile(r"\b(inputs?|prompt|messages|context|total|window)\b")
_PER_MINUTE = re.compile(r"tokens? (per|a|/) ?min|\b[io]?tpm\b")
_TOO_LARGE = re.compile(r"too (large|big|many tokens)|must be reduced|reduce your message")

_NUMBER = r"(?<![\w.$-])(\d{1,3}(?:,\d{3})+|\d{3,9})(?![\w-]|\.\d)"
_SUM = re.compile(rf"{_NUMBER} ?\+ ?{_NUMBER} ?>=? ?{_NUMBER}")
_WINDOW = re.compile(
    rf"(?:context[ _](?:length|window|size|limit)|n_ctx|model[ _]len(?:gth)?|\blimit|<=|at most)\D{{0,20}}{_NUMBER}"
)
_OUTPUT_A_MINUTE = re.compile(rf"{_NUMBER} output tokens (?:per|a) min")
_TOTAL = re.compile(rf"(?:requested|total of|resulted in)\D{{0,20}}{_NUMBER}")


def read_oversize(status: int, message: str, requested: int, *, names_wait: bool) -> Oversize | None:
    """None when `message`, in lower case, is about something else. `requested` was the reply limit."""
    numbers = {_int(found) for found in re.findall(_NUMBER, message)} - {status}
    if (output := _first(_OUTPUT_A_MINUTE, message)) and output < requested and not names_wait:
        return Oversize("reply", output)
    if _PER_MINUTE.search(message):
        limit, total = _first(_WINDOW, message), _first(_TOTAL, message)
        # A request that fits in the allowance has only to wait.
        never_fits = total > limit if limit and total else status == 413 or _TOO_LARGE.search(message)
        input_tokens = total - requested if total and total > requested else None
        return Oversize("minute", limit, input_tokens) if never_fits else None
    if status == 429:
        return None
    names_limit = REPLY_LIMIT.search(message)
    if status == 413 or CONTEXT_FULL.search(message) or (names_limit and status < 500 and _WITH_INPUT.search(message)):
        return replace(_window(message, numbers, requested), names_reply=bool(names_limit) or requested in numbers)
    if names_limit or (status < 500 and requested in numbers):
        return Oversize("reply", max((number for number in numbers if number < requested), default=None))
    return None


def _window(message: str, numbers: set[int], requested: int) -> Oversize:
    if found := _SUM.search(message):
        first, second, limit = map(_int, found.groups())
        return Oversize("window", limit, second if first == requested else first)
    others = numbers - {requested}
    total = next((number for number in others if number - requested in others), None) or _first(_TOTAL, message)
    counted = total - requested if total and total > requested else None
    input_alone = total if total and total < requested else None
    others -= {total, counted}
    # Where the reply limit is named, the input alone fits. Otherwise the larger number is the input.
    window = _first(_WINDOW, message) or (max if requested in numbers else min)(others, default=None)
    return Oversize("window", window, counted or max(others - {window}, default=None) or input_alone)


def _first(pattern: re.Pattern[str], message: str) -> int | None:
    found = pattern.search(message)
    return _int(found[1]) if found else None


def _int(digits: str) -> int:
    return int(digits.replace(",", ""))
