"""Servers with rules of their own on fields, message order, pictures and tool calls."""

from itertools import pairwise

import pytest

from tests.support.games import WAREHOUSE
from tests.support.provider import CANARY_REASONING, Answer, Break, Call, HttpFault, call, in_order

STEP, SOLVE = call("act", moves="r"), call("act", moves="rr")
TWO_PICTURES = "jigsaw/cat-in-quarters"
"""Its tiles, and the picture that they make."""
ORDER_ERRORS = {
    "Mistral": {
        "object": "error",
        "message": "Unexpected role 'user' after role 'tool'",
        "type": "invalid_request_message_order",
        "param": None,
        "code": "3230",
    },
    "through OpenRouter": {
        "error": {
            "message": "Provider returned error",
            "code": 400,
            "metadata": {"raw": """{"object":"error","message":"Unexpected role 'user' after role 'tool'"}"""},
        }
    },
    "its template in vLLM": {
        "error": {
            "message": "After the optional system message, conversation roles must alternate user and assistant "
            "roles except for tool calls and results.",
            "type": "BadRequestError",
            "code": 400,
        }
    },
}


def mistral(error, *answers):
    def script(request):
        roles = [message["role"] for message in request.body["messages"]]
        return HttpFault(400, error) if ("tool", "user") in pairwise(roles) else answers[request.turn - 1]

    return script


@pytest.mark.parametrize("error", ORDER_ERRORS.values(), ids=ORDER_ERRORS)
async def test_pictures_reach_a_server_that_takes_no_user_message_after_a_result(play, error):
    script = mistral(error, call("act", moves="d"), STEP, STEP)
    game = await play(script, level=WAREHOUSE, observation="picture")

    assert game.end.outcome == "solved", game.end.reason
    assert (game.requests()[-1].images, game.end.estimated_tokens) == (3, 0)
    assert len(game.requests()) <= 4


async def test_the_last_turn_reminder_reaches_such_a_server(play):
    game = await play(mistral(ORDER_ERRORS["Mistral"], STEP, STEP), limits={"max_turns": 2})

    assert game.end.outcome == "solved", game.end.reason
    assert "last turn" in game.requests()[-1].text


@pytest.mark.parametrize(
    "words",
    [
        "Unsupported parameter: 'max_tokens' is not supported with this model. Use 'max_completion_tokens' instead.",
        "litellm.BadRequestError: AzureException BadRequestError - Unsupported parameter: 'max_tokens' is not "
        "supported with this model. Use 'max_completion_tokens' instead.. Received Model Group=gpt-6",
        "max_tokens is deprecated, please use max_completion_tokens",
    ],
)
async def test_a_gateway_gets_the_reply_limit_under_the_name_that_it_asks_for(play, words):
    game = await play(lambda request: HttpFault(400, message=words) if "max_tokens" in request.body else STEP)

    assert (game.end.outcome, game.end.estimated_tokens) == ("solved", 0)
    assert [request.body.get("max_completion_tokens") for request in game.requests()] == [None, 32_000, 32_000]


@pytest.mark.parametrize(
    "fault",
    [
        HttpFault(400, message="Unrecognized request argument supplied: stream_options"),
        HttpFault(
            422,
            {
                "object": "error",
                "message": {
                    "detail": [
                        {
                            "type": "extra_forbidden",
                            "loc": ["body", "stream_options"],
                            "msg": "Extra inputs are not permitted",
                        }
                    ]
                },
                "type": "invalid_request_error",
            },
        ),
    ],
    ids=["Azure", "Mistral"],
)
async def test_a_server_that_refuses_stream_options_is_asked_without_them(play, fault):
    game = await play(lambda request: fault if "stream_options" in request.body else STEP)

    assert (game.end.outcome, len(game.requests())) == ("solved", 3), game.end.reason


@pytest.mark.parametrize(
    "advice",
    [
        "To use function tools, use /v1/responses or set reasoning_effort to 'none'.",
        "Please use /v1/responses instead.",
    ],
)
async def test_openai_as_a_compatible_server_is_told_to_use_its_own_protocol(play, advice):
    words = f"Function tools with reasoning_effort are not supported for gpt-6.2-sol in /v1/chat/completions. {advice}"
    game = await play(in_order(HttpFault(400, message=words)), effort="low")

    assert (game.end.outcome, "openai:" in game.end.reason) == ("failed", True), game.end.reason
    assert "default effort" not in game.end.reason


def groq(words):
    error = {"message": words, "type": "invalid_request_error", "code": "tool_use_failed"}
    return {"error": error | {"failed_generation": f"<think>{CANARY_REASONING}</think><function=act"}}


FAILED_CALL = groq("Failed to call a function. Please adjust your prompt. See 'failed_generation' for more details.")
UNPARSED = f"error parsing tool call: raw='{CANARY_REASONING} {{\"moves\":', err=unexpected end of JSON input"
BAD_SAMPLES = {
    "Groq": HttpFault(400, FAILED_CALL),
    "Groq's schema check": HttpFault(
        400,
        groq("tool call validation failed: parameters for tool act did not match schema"),
    ),
    "Groq in a stream": Answer(breaks=Break("thinking", "error", event=FAILED_CALL)),
    "Ollama": HttpFault(500, message=UNPARSED),
    "Ollama's XML": HttpFault(500, message="XML syntax error on line 35: element <parameter> closed by </function>"),
    "Ollama in a stream": Answer(breaks=Break("thinking", "error", event={"error": {"message": UNPARSED}})),
}


@pytest.mark.parametrize("bad", BAD_SAMPLES.values(), ids=BAD_SAMPLES)
async def test_a_call_that_the_server_cannot_parse_is_corrected_as_the_models_miss(play, bad):
    def script(request):
        """The same request gets the same sample."""
        return bad if request.texts == first.setdefault("texts", request.texts) else SOLVE

    first = {}
    game = await play(script)

    assert game.end.outcome == "solved", game.end.reason
    assert (len(game.notices("correction")), game.notices("retry"), len(game.requests())) == (1, [], 2)


async def test_a_model_whose_calls_never_parse_has_four_tries(play):
    game = await play(in_order(BAD_SAMPLES["Ollama"]))

    assert (game.end.outcome, len(game.requests()), game.notices("retry")) == ("failed", 4, [])


@pytest.mark.parametrize(
    "words",
    [
        "At most 1 image(s) may be provided in one request.",
        "At most 1 image(s) may be provided in one prompt. Set `--limit-mm-per-prompt` to increase this limit.",
    ],
)
async def test_a_server_that_takes_one_picture_is_quoted_with_the_flag_to_set(play, words):
    game = await play(lambda request: HttpFault(400, message=words) if request.images > 1 else STEP, level=TWO_PICTURES)

    assert game.end.outcome == "failed"
    assert "At most 1 image(s)" in game.end.reason
    assert "--limit-mm-per-prompt" in game.end.reason
    assert "context" not in game.end.reason


@pytest.mark.parametrize(
    ("status", "words", "flag"),
    [
        (
            400,
            '"auto" tool choice requires --enable-auto-tool-choice and --tool-call-parser to be set',
            "--tool-call-parser",
        ),
        (500, "tools param requires --jinja flag", "--jinja"),
    ],
)
async def test_a_server_with_no_tool_parser_is_quoted_with_the_flag_to_set(play, status, words, flag):
    game = await play(in_order(HttpFault(status, message=words)))

    assert (game.end.fault, len(game.requests())) == ("no_tool_parser", 1)
    assert flag in game.end.reason
    assert "another model" not in game.end.reason


@pytest.mark.parametrize(
    "text",
    [
        '<tool_call>\n{"name": "act", "arguments": {"moves": "rr"}}\n</tool_call>',
        '```json\n{"name": "act", "parameters": {"moves": "rr"}}\n```',
        "<function=act>\n<parameter=moves>\nrr\n</parameter>\n</function>",
        '[TOOL_CALLS]act[ARGS]{"moves": "rr"}',
    ],
)
async def test_calls_that_arrive_as_text_are_not_run_and_the_tool_parser_is_named(play, text):
    game = await play(in_order(Answer(text)))

    assert (game.end.outcome, game.end.fault, game.moves()) == ("failed", "no_tool_parser", "")
    assert "parser" in game.end.reason
    assert "better at calling tools" not in game.end.reason


def ending_in_error(error):
    def reshape(body):
        body["choices"][0] |= {"finish_reason": "error", "native_finish_reason": "error"} | error

    return Answer("I will go", [Call("act", {"moves": "r"})], reshape=reshape)


DISCONNECTED = {
    "error": {"code": "server_error", "message": "Provider disconnected unexpectedly"},
    "choices": [{"index": 0, "delta": {"content": ""}, "finish_reason": "error"}],
}
OUTAGES = {
    "bare": ending_in_error({}),
    "in the choice": ending_in_error({"error": {"code": 502, "message": "Upstream error from Chutes"}}),
    "in the chunk": Answer("I will go right, and then right.", breaks=Break("text", "error", event=DISCONNECTED)),
}


@pytest.mark.parametrize("outage", OUTAGES.values(), ids=OUTAGES)
async def test_an_outage_behind_openrouter_is_retried_and_not_blamed_on_the_model(play, outage):
    game = await play(in_order(outage, SOLVE))

    assert (game.end.outcome, len(game.notices("retry")), game.notices("correction")) == ("solved", 1, [])
    assert [request.turn for request in game.requests()] == [1, 1]
