"""The other tests are worth only as much as the fake provider is strict."""

import json
from copy import deepcopy
from http.client import HTTPConnection
from urllib.parse import urlsplit

import pytest

from arcade.providers.contract import Message
from tests.support.provider import CANARY_KEY, CANARY_REASONING, FakeProvider, call, in_order

ROUTES = {"anthropic": "/v1/messages", "openai": "/responses", "compatible": "/chat/completions"}
PICTURES = {
    "anthropic": {"type": "image", "source": {"type": "base64", "media_type": "image/png", "data": "AAAA"}},
    "openai": {"type": "input_image", "image_url": "data:image/png;base64,AAAA", "detail": "high"},
    "compatible": {"type": "image_url", "image_url": {"url": "data:image/png;base64,AAAA"}},
}


def post(server, name, body, key=CANARY_KEY):
    url = urlsplit(server.base_url(name))
    headers = {"authorization": f"Bearer {key}", "content-type": "application/json", "anthropic-version": "2023-06-01"}
    connection = HTTPConnection(url.netloc)
    connection.request("POST", url.path + ROUTES[name], json.dumps(body), headers)
    status = connection.getresponse().status
    connection.close()
    return status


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
