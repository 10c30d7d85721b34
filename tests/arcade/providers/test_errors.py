import socket
import threading
import time
from email.utils import formatdate

import pytest

from arcade.providers.credentials import make_credentials
from arcade.providers.errors import from_response
from arcade.providers.protocol import Message, ModelInfo, ProviderError
from arcade.providers.registry import connect
from tests.support.provider import CANARY_KEY, CANARY_REASONING, Answer, FakeProvider, HttpFault, in_order

ACCESS = make_credentials("compatible", CANARY_KEY, "http://127.0.0.1:1/v1")


async def failure_of(request):
    with pytest.raises(ProviderError) as caught:
        await request
    error = caught.value
    assert (error.__context__, error.__cause__) == (None, None)
    assert CANARY_KEY not in repr((error, vars(error)))
    assert CANARY_REASONING not in repr((error, vars(error)))
    assert len(str(error)) < 500
    return error


async def first_failure(credentials):
    provider = await connect(credentials)
    conversation = provider.start_conversation(ModelInfo("local", "Local"), "Solve.", [], None)
    conversation.add([Message("The board.")])
    error = await failure_of(conversation.reply(256))
    await provider.close()
    return error


@pytest.mark.parametrize(
    ("answer", "fault", "may_be_billed"),
    [
        (HttpFault(402), "no_credit", False),
        (HttpFault(429), "rate_limited", False),
        (HttpFault(529), "busy", False),
        (HttpFault(500, message=f"Failed to parse: {CANARY_REASONING}"), "busy", False),
        (HttpFault(504, "<html>Gateway timeout</html>"), "busy", False),
        (HttpFault(400, [1, 2]), "bad_request", False),
        (HttpFault(400, {"error": {"message": 1, "type": [], "code": {}}}), "bad_request", False),
        (HttpFault(404, "404 page not found"), "bad_request", False),
        (HttpFault(reset=True), "unreachable", True),
        (HttpFault(200, "<html>Sign in</html>"), "garbled", True),
        (HttpFault(200, '{"content": [{"type": "te'), "garbled", True),
        (HttpFault(200, b"\xff\xfe"), "garbled", True),
        (HttpFault(200, "[" * 100_000), "garbled", True),
        (HttpFault(200, []), "garbled", True),
        (HttpFault(200, {"content": [1], "output": "x", "choices": []}), "garbled", True),
        (HttpFault(200, {"error": {"code": 502, "message": "Provider returned error"}}), "busy", False),
        (HttpFault(200, {"status": "failed", "error": {"code": "server_error", "message": "Sorry"}}), "busy", False),
    ],
)
async def test_a_failure_is_named_after_one_request(server, start, answer, fault, may_be_billed):
    server.script = in_order(answer)
    error = await failure_of((await start()).reply(256))

    assert (error.fault, error.may_be_billed, len(server.requests)) == (fault, may_be_billed, 1)


async def test_a_wrong_key_is_found_by_every_request(server, provider, start):
    conversation = await start()
    server.key = "another"

    for request in (provider.models(), provider.model("any"), conversation.reply(256)):
        assert (await failure_of(request)).fault == "bad_key"


async def test_a_server_that_wants_a_key_says_so(server):
    error = await first_failure(make_credentials("compatible", None, server.base_url("compatible")))

    assert "needs a key" in str(error)


async def test_an_unknown_model_costs_nothing(start):
    error = await failure_of((await start("no/such model?")).reply(256))

    assert (error.fault, error.may_be_billed) == ("unknown_model", False)


async def test_a_full_context_is_named_in_each_protocol(start):
    conversation = await start()
    await conversation.reply(256)
    conversation.add([Message("wall " * 900_000)])

    assert (await failure_of(conversation.reply(256))).fault == "context_full"


async def test_a_refused_connection_costs_nothing(name):
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        error = await first_failure(make_credentials(name, CANARY_KEY, f"http://127.0.0.1:{closed.getsockname()[1]}"))

    assert (error.fault, error.may_be_billed) == ("unreachable", False)


async def test_a_hanging_server_times_out(server, start):
    server.script = in_order(Answer(until=threading.Event()))
    error = await failure_of((await start()).reply(256, silence=0.05))

    assert (error.fault, error.may_be_billed) == ("silent", True)
    assert "sent nothing for 0.05 s" in str(error)


async def test_a_redirect_is_not_followed(server, start, name):
    with FakeProvider() as elsewhere:
        server.script = in_order(HttpFault(307, headers={"location": elsewhere.base_url(name)}))
        error = await failure_of((await start()).reply(256))

    assert "redirect" in str(error)
    assert not error.retryable
    assert elsewhere.requests == elsewhere.rejections == []


async def test_retry_after_is_passed_on(server, start):
    server.script = in_order(HttpFault(429, headers={"Retry-After": "7"}))

    assert (await failure_of((await start()).reply(256))).retry_after == 7


@pytest.mark.parametrize(
    ("headers", "seconds"),
    [
        ({"retry-after": "2", "retry-after-ms": "1500"}, 1.5),
        *(({"retry-after": nonsense}, None) for nonsense in ("soon", "-1", "nan", "inf")),
    ],
)
def test_retry_after_is_a_finite_wait_or_nothing(headers, seconds):
    assert from_response(ACCESS, 429, headers, None).retry_after == seconds


def test_retry_after_may_be_a_date():
    headers = {"retry-after": formatdate(time.time() + 3600, usegmt=True)}

    assert from_response(ACCESS, 503, headers, None).retry_after == pytest.approx(3600, abs=600)


@pytest.mark.parametrize(
    ("message", "quoted"),
    [
        (f"Unknown parameter for {CANARY_KEY}", "Unknown parameter for [key]"),
        ("max_tokens must be <= 8192", "max_tokens must be <= 8192"),
        (f"Bad block {{'thinking': '{CANARY_REASONING}'}}", "Bad block."),
        (f"Bad block {CANARY_REASONING[3:]}", "(HTTP 400). "),
        (f"Bad key {CANARY_KEY[:-3]}", "(HTTP 400). "),
        ("Bad\0 \x1b[2J\ud800field " + "x" * 9000, "Bad   [2J field"),
    ],
)
async def test_a_complaint_is_quoted_without_secrets(server, start, message, quoted):
    server.script = in_order(Answer("Left."), HttpFault(400, message=message))
    conversation = await start()
    await conversation.reply(256)
    conversation.add([Message("Go on.")])

    assert quoted in str(await failure_of(conversation.reply(256)))


@pytest.mark.parametrize(
    ("status", "code", "message", "fault"),
    [
        (400, None, "API key not valid. Please pass a valid API key.", "bad_key"),
        (403, None, "Your API key does not have permission to use the specified resource.", "bad_key"),
        (400, None, "Your credit balance is too low to access the Anthropic API.", "no_credit"),
        (400, None, "You have reached your specified API usage limits.", "no_credit"),
        (429, "insufficient_quota", "You exceeded your current quota.", "no_credit"),
        (429, "rate_limit_exceeded", "Rate limit reached. Add a payment method on the billing page.", "rate_limited"),
        (403, "model_not_found", "Project `p` does not have access to model `m`", "unknown_model"),
        (404, None, 'model "qwen" not found, try pulling it first', "unknown_model"),
        (400, None, "qwen is not a valid model ID", "unknown_model"),
        (404, None, "File Not Found", "bad_request"),
        (404, None, "No endpoints found that support tool use.", "bad_request"),
        (404, None, "No endpoints found that support image input", "no_vision"),
        (500, None, "image input is not supported - hint: you may need to provide the mmproj", "no_vision"),
        (500, None, "this model is missing data required for image input", "no_vision"),
        (400, None, "Invalid content type. image_url is only supported by certain models.", "no_vision"),
        (400, None, "qwen is not a multimodal model", "no_vision"),
        (400, "invalid_image", "Could not process image", "bad_request"),
        (400, None, "input length and `max_tokens` exceed context limit: 199000 + 16000 > 200000", "context_full"),
        (400, None, "request (9000 tokens) exceeds the available context size (8192 tokens)", "context_full"),
        (500, None, "Context size has been exceeded.", "context_full"),
        (400, None, "The decoder prompt (length 9000) is longer than the maximum model length of 8192", "context_full"),
        (400, None, "At most 4 image(s) may be provided in one prompt.", "bad_request"),
        (413, None, "Request exceeds the maximum allowed number of bytes.", "context_full"),
        (503, None, "Loading model", "busy"),
    ],
)
def test_each_servers_wording_is_understood(status, code, message, fault):
    assert from_response(ACCESS, status, {}, {"error": {"message": message, "code": code}}).fault == fault
