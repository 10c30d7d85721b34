"""Turns whatever went wrong into a `ProviderError` that says what to do."""

import math
import re
import ssl
import time
from collections.abc import Iterable, Mapping
from contextlib import suppress
from email.utils import parsedate_to_datetime

import httpx2

from arcade.providers.access import Access
from arcade.providers.contract import Fault, ProviderError
from arcade.providers.redaction import quotation
from arcade.providers.shapes import count, dig, string

_NO_CREDIT = re.compile(
    r"insufficient[_ ](quota|credits?|balance|funds)|credit balance|billing_(error|hard_limit|not_active)"
    r"|specified (workspace )?api usage limit|spend(ing)?[_ ]limit"
)
_BAD_KEY = re.compile(r"(invalid|incorrect)[_ ](x-)?api[_ -]key|api key (is )?not valid|valid api key")
_CONTEXT_FULL = re.compile(
    r"(prompt|input) is too long|context_length_exceeded|exceed_context_size|maximum (context|model|prompt) length"
    r"|(exceed|greater than|larger than|longer than|overflow).{0,60}context[_ ](window|length|limit|size)"
    r"|context[_ ](window|length|size).{0,30}exceeded|exceeds the maximum number of tokens"
    r"|reduce the length of the messages|request[_ ]too[_ ]large|too many images|too much media|at most [1-9]\d* image"
)
_NO_VISION = re.compile(
    r"(not|n't|no endpoints found that) support\w*.{0,30}(image|vision|multi-?modal)"
    r"|(images?|image_url|image inputs?|vision) (is |are )?(not|only) supported|not a multi-?modal model"
    r"|required for image input|unknown variant `image_url`|at most 0 image"
)
_UNKNOWN_MODEL = re.compile(
    r"model_not_found|not_found_error model:|\bmodel\b.{0,200}(not found|not exist)"
    r"|(unknown|invalid|no such|not a valid) model|no endpoints found for"
)
_STATUS_OF_CODE = {"rate_limit_exceeded": 429, "rate_limit_error": 429, "overloaded_error": 529}
_TURNED_AWAY = (429, 503, 529)
"""After any other passing failure, such as a gateway's timeout, the model may have done the work."""

_ADVICE: Mapping[Fault, str] = {
    "bad_key": "{host} did not accept the key. Check that it is complete, active and allowed to use this model.",
    "no_credit": "The account at {host} has no credit left. Add credit or raise its limit, then start again.",
    "unknown_model": "{host} has no such model, or none that this key may use. Choose one from its list.",
    "no_vision": "This model cannot see pictures. Choose one that can, or a level without pictures.",
    "context_full": "The conversation no longer fits in the model's context.",
}


def refused(
    access: Access, status: int, headers: Mapping[str, str], body: object, secrets: Iterable[str] = ()
) -> ProviderError:
    """The meaning of an error answer, which some servers send with a 200. `secrets` must not be quoted back."""
    accepted, host = status < 300, access.host
    error = _error_in(body)
    complaint = (string(error) or string(dig(error, "message")))[:4000]
    codes = [string(dig(error, field)) for field in ("code", "type")]
    # OpenRouter wraps the words of the service behind it.
    words = " ".join([*codes, complaint, string(dig(error, "metadata", "raw"))])[:8000].lower()
    if accepted:
        status = count(dig(error, "code")) or _status_of(codes)
    if 300 <= status < 400:
        advice = "Keys are never sent on to another address: give the final one as the base URL."
        return ProviderError("bad_request", f"{host} answered with a redirect. {advice}")
    if fault := _lasting_fault(status, words):
        if fault == "bad_key" and not access.key.get_secret_value():
            return ProviderError(fault, f"{host} needs a key. Give one, and start again.")
        return ProviderError(fault, _ADVICE[fault].format(host=host), may_be_billed=accepted)
    if status in (404, 405, 501) and "tool" not in words:
        hint = "" if access.provider == "anthropic" else ", which usually ends in /v1"
        return ProviderError("bad_request", f"{host} has no such route (HTTP {status}). Check the base URL{hint}.")
    if status in (408, 409, 429) or status >= 500:
        # Never quoted: a server that fails to parse its model's output prints that output, reasoning and all.
        trouble = "is limiting the rate of requests" if status == 429 else "is overloaded or failing"
        return ProviderError(
            "busy",
            f"{host} {trouble} (HTTP {status}).",
            retry_after=_retry_after(headers),
            may_be_billed=accepted or status not in _TURNED_AWAY,
        )
    quote = quotation(complaint, access.key.get_secret_value(), secrets)
    reason = f": {quote}" if quote else ""
    advice = "Try the default effort, or another model that can call tools."
    message = f"{host} refused the request (HTTP {status}){reason}. {advice}"
    return ProviderError("bad_request", message, may_be_billed=accepted)


def unreachable(access: Access, error: BaseException) -> ProviderError:
    """The meaning of a request that got no answer. The error's own text can hold headers, so it is not used."""
    causes: list[BaseException] = [error]
    while (cause := causes[-1].__cause__ or causes[-1].__context__) and cause not in causes:
        causes.append(cause)

    def caused_by(*kinds: type[BaseException]) -> bool:
        return any(isinstance(cause, kinds) for cause in causes)

    if caused_by(httpx2.ConnectError, httpx2.ConnectTimeout, httpx2.PoolTimeout, httpx2.ProxyError, httpx2.InvalidURL):
        advice = "its certificate, and whether it speaks https" if caused_by(ssl.SSLError) else "that it is running"
        return ProviderError("unreachable", f"Could not connect to {access.host}. Check the base URL, and {advice}.")
    if caused_by(httpx2.DecodingError):
        return garbled(access)
    trouble = "did not answer in time" if caused_by(httpx2.TimeoutException, TimeoutError) else "dropped the connection"
    return ProviderError("unreachable", f"{access.host} {trouble}.", may_be_billed=True)


def garbled(access: Access) -> ProviderError:
    message = f"{access.host} sent something that is not an answer of this API. If it goes on, check the base URL."
    return ProviderError("garbled", message, may_be_billed=True)


def _error_in(body: object) -> object:
    if isinstance(body, list) and body:
        body = body[0]
    return dig(body, "error") or dig(body, "detail") or body


def _status_of(codes: list[str]) -> int:
    if "server_error" in codes or "api_error" in codes:
        return 500
    return next((_STATUS_OF_CODE[code] for code in codes if code in _STATUS_OF_CODE), 400)


def _lasting_fault(status: int, words: str) -> Fault | None:
    """Servers disagree on statuses (llama.cpp refuses a picture with a 500), so their words count for more."""
    if status == 401:
        return "bad_key"
    if status == 402 or _NO_CREDIT.search(words):
        return "no_credit"
    if status == 413 or _CONTEXT_FULL.search(words):
        return "context_full"
    if _NO_VISION.search(words):
        return "no_vision"
    if status in (400, 403, 404, 422) and _UNKNOWN_MODEL.search(words):
        return "unknown_model"
    if status == 403 or (status == 400 and _BAD_KEY.search(words)):
        return "bad_key"
    return None


def _retry_after(headers: Mapping[str, str]) -> float | None:
    seconds = math.nan
    with suppress(ValueError, OverflowError):
        seconds = parsedate_to_datetime(headers.get("retry-after", "")).timestamp() - time.time()
    with suppress(ValueError):
        seconds = float(headers.get("retry-after", ""))
    with suppress(ValueError):
        seconds = float(headers.get("retry-after-ms", "")) / 1000
    return seconds if 0 <= seconds < math.inf else None
