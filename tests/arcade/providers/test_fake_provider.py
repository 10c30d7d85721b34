"""The other tests are worth only as much as the fake provider is strict, and streams as the real ones do."""

import json
import threading
from contextlib import closing
from copy import deepcopy
from http.client import HTTPConnection, IncompleteRead
from urllib.parse import urlsplit

import anthropic
import openai
import pytest
from pydantic import TypeAdapter

from arcade.providers.protocol import Message
from tests.support.provider import (
    CANARY_KEY,
    CANARY_REASONING,
    MODEL_IDS,
    Answer,
    Break,
    Call,
    FakeProvider,
    Hold,
    call,
    in_order,
)

ROUTES = {"anthropic": "/v1/messages", "openai": "/responses", "compatible": "/chat/completions"}
PICTURES = {
    "anthropic": {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
    "openai": {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "high"},
    "compatible": {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
}


TEXT = "I will push the crate to the right, and then go down."
ARGUMENTS = {"moves": "right right down down left"}
SPEECH = {"text": TEXT, "calls": [Call("act", ARGUMENTS)]}
LAST_EVENTS = {"anthropic": b"message_stop", "openai": b"response.completed", "compatible": b"[DONE]"}


def send(server, name, body, key=CANARY_KEY):
    url = urlsplit(server.base_url(name))
    headers = {"authorization": f"Bearer {key}", "content-type": "application/json", "anthropic-version": "2023-06-01"}
    connection = HTTPConnection(url.netloc)
    connection.request("POST", url.path + ROUTES[name], json.dumps(body), headers)
    return closing(connection)


def post(server, name, body, key=CANARY_KEY):
    with send(server, name, body, key) as connection:
        return connection.getresponse().status


def question(name, limit=1000):
    history_field, limit_field = ("input", "max_output_tokens") if name == "openai" else ("messages", "max_tokens")
    return {"model": MODEL_IDS[name], history_field: [{"role": "user", "content": "Hello."}], limit_field: limit}


def history(body):
    return body.get("input") or body["messages"]


def replacing(old, new):
    return lambda body, _: body.update(json.loads(json.dumps(body).replace(old, new)))


def drop_reasoning(body, name):
    match name:
        case "anthropic":
            del history(body)[1]["content"][0]
        case "openai":
            del history(body)[1]
        case "compatible":
            del history(body)[2]["reasoning_content"]


def leave_unanswered(body, _):
    history(body)[-1] = {"role": "user", "content": "Go on."}


@pytest.mark.parametrize(
    ("spoil", "complaint"),
    [
        (lambda body, _: body.update(model="nobody"), "nobody"),
        (lambda body, _: body.update(colour="red"), "colour: Extra inputs"),
        (lambda body, _: history(body)[-1].update(colour="red"), "colour: Extra inputs"),
        (lambda body, _: body["tools"][0].update(colour="red"), "colour: Extra inputs"),
        (lambda body, _: history(body).append(history(body)[-1]), "Unexpected tool result"),
        (lambda body, name: history(body).append({"role": "user", "content": [PICTURES[name]]}), "process image"),
        (leave_unanswered, "without results"),
        (drop_reasoning, "reasoning cannot be modified"),
        (replacing(CANARY_REASONING, "other"), "reasoning cannot be modified"),
        (replacing("The board.", "Another board."), "was edited"),
        (replacing("Solve the puzzle.", "Solve it."), "was edited"),
        (replacing("Play moves.", "Move."), "was edited"),
        (replacing("Done.", "\\ud800"), "lone surrogate"),
    ],
)
async def test_a_spoiled_request_is_rejected_and_noted(server, start, name, spoil, complaint):
    server.script = in_order(call("act", moves="r"))
    conversation = await start()
    reply = await conversation.reply(256)
    conversation.add([Message("Done.", answers=reply.tool_calls[0].id)])
    await conversation.reply(256)
    body = deepcopy(server.requests[-1].body)
    assert post(server, name, body) == 200

    spoil(body, name)

    assert post(server, name, body) in (400, 404)
    [rejection] = server.rejections
    assert complaint in rejection


def test_a_wrong_key_is_rejected(server, name):
    assert post(server, name, {}, key="wrong") == 401
    assert len(server.rejections) == 1


def test_a_failing_script_fails_the_test():
    body = {"model": "local", "messages": [{"role": "user", "content": "Hello."}]}

    with pytest.raises(ZeroDivisionError), FakeProvider(lambda _: 1 / 0) as server:
        post(server, "compatible", body)


def accumulate(server, name, limit=1000):
    """The text, each call's arguments and the output tokens, as the SDK's own accumulator puts them together."""
    credentials = {"api_key": CANARY_KEY, "base_url": server.base_url(name)}
    if name == "anthropic":
        with anthropic.Anthropic(**credentials) as client, client.messages.stream(**question(name, limit)) as stream:
            reply = stream.get_final_message()
        text = "".join(block.text for block in reply.content if block.type == "text")
        return text, [block.input for block in reply.content if block.type == "tool_use"], reply.usage.output_tokens
    with openai.OpenAI(**credentials) as client:
        if name == "openai":
            with client.responses.stream(**question(name, limit)) as stream:
                events = list(stream)
            texts = [event.snapshot for event in events if event.type == "response.output_text.delta"]
            calls = [event.snapshot for event in events if event.type == "response.function_call_arguments.delta"]
            return "".join(texts[-1:]), [*map(json.loads, calls[-1:])], events[-1].response.usage.output_tokens
        with client.chat.completions.stream(**question(name, limit), stream_options={"include_usage": True}) as stream:
            reply = stream.until_done().current_completion_snapshot
    message = reply.choices[0].message
    calls = [json.loads(one.function.arguments) for one in message.tool_calls or ()]
    return message.content, calls, reply.usage.completion_tokens


def test_the_sdk_puts_a_stream_together_again(server, name):
    server.script = in_order(Answer(**SPEECH, thinking=500))

    assert accumulate(server, name) == (TEXT, [ARGUMENTS], 523)


def test_thinking_that_passes_the_limit_is_cut_off_and_billed(server, name):
    server.script = in_order(Answer(**SPEECH, thinking=20_000))

    assert accumulate(server, name, limit=16_000) == ("", [], 16_000)


def test_every_event_is_of_a_type_that_the_sdk_declares(server, name):
    server.script = in_order(Answer(**SPEECH))
    with send(server, name, question(name) | {"stream": True}) as connection:
        lines = connection.getresponse().read().splitlines()
    events = [json.loads(line[6:]) for line in lines if line.startswith(b"data: {") and b'"ping"' not in line]
    declared = TypeAdapter(
        {
            "anthropic": anthropic.types.RawMessageStreamEvent,
            "openai": openai.types.responses.ResponseStreamEvent,
            "compatible": openai.types.chat.ChatCompletionChunk,
        }[name]
    )

    assert len([declared.validate_python(event) for event in events]) > 10
    assert name != "compatible" or not any("usage" in event for event in events)


async def test_a_paused_stream_pings_and_continues_when_released(server, name):
    go_on = threading.Event()
    server.script = in_order(Answer(**SPEECH, hold=Hold("text", go_on, pings=0.01)))
    with send(server, name, question(name) | {"stream": True}) as connection:
        response, seen = connection.getresponse(), b""
        while seen.count(b"event: ping") + seen.count(b": keep-alive") < 3:
            seen += response.readline()
        go_on.set()
        rest = response.read()

    assert (b"I will push" in seen, b"own." in seen, b"own." in rest, server.held) == (True, False, True, 1)
    assert LAST_EVENTS[name] in rest
    assert not response.will_close


@pytest.mark.parametrize(("how", "raised"), [("reset", ConnectionResetError), ("hang_up", IncompleteRead)])
def test_a_stream_can_lose_its_connection(server, name, how, raised):
    server.script = in_order(Answer(**SPEECH, breaks=Break("arguments", how)))

    with send(server, name, question(name) | {"stream": True}) as connection, pytest.raises(raised):
        connection.getresponse().read()


@pytest.mark.parametrize("how", ["end", "error"])
def test_a_stream_can_end_without_its_last_event(server, name, how):
    server.script = in_order(Answer(**SPEECH, breaks=Break("end", how)))
    with send(server, name, question(name) | {"stream": True}) as connection:
        content = connection.getresponse().read()

    assert LAST_EVENTS[name] not in content
    assert (b"Overloaded" in content) == (how == "error")
