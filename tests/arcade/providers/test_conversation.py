import asyncio
import io
import json
import logging
import threading

import pytest
from PIL import Image

from arcade.journal.values import Usage
from arcade.providers.chat_completions import ChatCompletions
from arcade.providers.conversation import ConversationConfig
from arcade.providers.protocol import Message, ModelInfo, ProviderError
from puzzles.core.blobs import Picture
from tests.support.provider import CANARY_KEY, CANARY_REASONING, MODEL_IDS, Answer, Call, HttpFault, call, in_order


def only(*names):
    return pytest.mark.parametrize("name", names)


def picture(label):
    buffer = io.BytesIO()
    Image.new("RGB", (40, 30), "teal").save(buffer, "PNG")
    return Picture(label, "image/png", 40, 30, buffer.getvalue())


async def play(server, conversation, *answers, max_tokens=1000):
    """The replies to these answers. The server must take the history back after each, and after the last."""
    server.script = in_order(*answers, Answer("Bye."))
    replies = []
    for _ in range(len(answers) + 1):
        replies.append(reply := await conversation.reply(max_tokens))
        conversation.add([Message("Done.", answers=one.id) for one in reply.tool_calls] + [Message("Go on.")])
    assert server.rejections == []
    assert CANARY_REASONING not in repr(replies)
    return replies[:-1]


async def test_a_tool_call_makes_the_round_trip(server, start):
    [reply] = await play(server, await start(), Answer("Right.", [Call("act", {"moves": "r"}), Call("observe")]))

    assert (reply.text, reply.stop) == ("Right.", "done")
    calls = [(one.name, json.loads(one.arguments)) for one in reply.tool_calls]
    assert calls == [("act", {"moves": "r"}), ("observe", {})]
    first, second = server.requests
    assert (first.system, first.tools, first.max_tokens) == ("Solve the puzzle.", ("act",), 1000)
    assert (second.turn, second.last_texts) == (2, ("Done.", "Done.", "Go on."))
    assert CANARY_REASONING in json.dumps(second.body)


@pytest.mark.parametrize("is_error", [False, True])
async def test_pictures_travel_in_messages_and_tool_results(server, start, is_error):
    server.script = in_order(Answer(calls=[Call("act"), Call("act")]))
    conversation = await start(pictures=(picture("Reference"),))
    first, second = (await conversation.reply(1000)).tool_calls
    conversation.add([Message("", (picture("Tray"),), first.id, is_error), Message("", (), second.id, is_error)])
    await conversation.reply(1000)

    assert [request.images for request in server.requests] == [1, 2]
    assert "Reference" in server.requests[0].last_texts
    assert "Tray" in server.requests[1].last_texts


async def test_each_request_reads_the_whole_of_the_last_from_the_cache(server, start):
    replies = await play(server, await start(), *[call("act", moves="r")] * 4)

    assert [reply.usage.cache_read for reply in replies] == [0, *(one.input_tokens for one in server.requests[:3])]


async def test_usage_comes_in_parts_that_do_not_overlap(server, start):
    usage = Usage(input=11, output=22, cache_read=333, cache_write=44)
    answers = Answer("A", usage=usage), Answer("B", report_usage=False), Answer("C", usage=Usage())

    assert [reply.usage for reply in await play(server, await start(), *answers)] == [usage, None, None]


async def test_empty_replies_leave_a_history_that_is_accepted(server, start):
    answers = Answer(reasoning=False), Answer(), Answer(stop="cut_off"), Answer(" \n"), Answer(" ", [Call("act")])
    replies = await play(server, await start(), *answers)

    assert [reply.text for reply in replies] == [""] * 5
    assert [reply.stop for reply in replies] == ["done", "done", "cut_off", "done", "done"]


async def test_a_call_that_is_cut_off_can_be_answered(server, start):
    [reply] = await play(server, await start(), call("act", moves="r" * 5000), max_tokens=256)

    assert (reply.stop, reply.usage.output) == ("cut_off", 256)
    assert reply.tool_calls[0].arguments.startswith('{"moves": "rrr')


async def test_an_unfinished_reply_that_fills_the_limit_is_cut_off_whatever_the_server_says(server, start):
    usage = Usage(input=9, output=256)
    answers = Answer("And so", usage=usage), Answer(calls=[Call("act")], usage=usage)

    assert [reply.stop for reply in await play(server, await start(), *answers, max_tokens=256)] == ["cut_off", "done"]


@only("openai", "compatible")
async def test_malformed_arguments_come_out_as_written(server, start):
    written = ['{"moves": ', "", "[1]", "right", '{"moves": NaN}']
    [reply] = await play(server, await start(), Answer(calls=[Call("act", arguments) for arguments in written]))

    assert [one.arguments for one in reply.tool_calls] == written


async def test_missing_and_repeated_call_ids_are_replaced(server, start):
    sloppy = Answer(calls=[Call("act", id="same"), Call("act", id="same"), Call("", id=""), Call("a b", id="\0")])
    calls = [one for reply in await play(server, await start(), sloppy, sloppy) for one in reply.tool_calls]

    assert len({one.id for one in calls}) == 8
    assert calls[0].id == "same"
    assert [one.name for one in calls[:4]] == ["act", "act", "", "a b"]


@only("compatible")
async def test_a_call_with_no_id_or_type_and_an_object_for_arguments_is_mended(server, start):
    def sloppy(body):
        function = {"name": "act", "arguments": {"moves": "r"}}
        body["choices"][0]["message"]["tool_calls"] = [{"index": 0, "function": function}]

    [reply] = await play(server, await start(), Answer(reshape=sloppy))

    assert reply.tool_calls[0].arguments == '{"moves": "r"}'


async def test_a_refusal_is_named(server, start):
    assert (await play(server, await start(), Answer(stop="refusal")))[0].stop == "refusal"


@only("anthropic")
async def test_a_full_context_and_a_failed_schema_are_named(server, start):
    replies = await play(server, await start(), Answer(stop="context_full"), Answer(stop="malformed"))

    assert [reply.stop for reply in replies] == ["context_full", "malformed"]


async def test_think_text_goes_back_to_the_provider_and_nowhere_else(server, start):
    texts = [
        f"<think>{CANARY_REASONING}</think>Left.",
        f"Left.<think>{CANARY_REASONING}",
        f"{CANARY_REASONING}</think>\nLeft.",
    ]
    replies = await play(server, await start(), *(Answer(text, reasoning=False) for text in texts))

    assert [reply.text for reply in replies] == ["Left."] * 3
    assert all(json.dumps(text) in json.dumps(server.requests[-1].body) for text in texts)


async def test_cut_off_text_is_shown_only_when_it_cannot_be_reasoning(server, start):
    answers = Answer(CANARY_REASONING, stop="cut_off", reasoning=False), Answer("I will", stop="cut_off")

    assert [reply.text for reply in await play(server, await start(), *answers)] == ["", "I will"]


@only("compatible")
@pytest.mark.parametrize(
    "fields",
    [
        {"reasoning": CANARY_REASONING},
        {"reasoning_details": [{"type": "reasoning.encrypted", "data": CANARY_REASONING}]},
        {"content": [{"type": "thinking", "text": CANARY_REASONING}, {"type": "text", "text": "Left."}]},
    ],
)
def test_other_reasoning_fields_are_replayed_and_kept_out_of_the_text(name, fields):
    message = {"role": "assistant", "content": "Left."} | fields
    turn = ChatCompletions("localhost").parse_response({"choices": [{"message": message}]}, calls=None)

    assert (turn.items, turn.text) == ([message], "Left.")


@only("openai")
async def test_reasoning_that_was_not_handed_over_is_not_pointed_to(server, start):
    def reference(body):
        body["output"].insert(0, {"type": "reasoning", "id": "rs_0", "summary": []})

    await play(server, await start(), Answer("Left.", [Call("act")], reasoning=False, reshape=reference))

    assert not any("id" in item for item in server.requests[-1].body["input"])


async def test_nuls_and_lone_surrogates_come_out_storable(server, start):
    [reply] = await play(server, await start(), Answer("a\0b\ud83dc", [Call("act\0", {"moves": "\udc00"})]))

    assert reply.text == "a\ufffdb\ufffdc"
    assert b"\\u0000" not in reply.tool_calls[0].model_dump_json().encode()


async def test_a_reply_that_repeats_the_key_loses_it(server, start):
    [reply] = await play(server, await start(), Answer(f"Bad key {CANARY_KEY}"))

    assert reply.text == "Bad key [key]"


async def test_after_an_error_the_same_history_is_sent_again(server, start):
    server.script = in_order(HttpFault(529), HttpFault(200, {"content": 1}), Answer("Left."))
    conversation = await start()
    for _ in range(2):
        with pytest.raises(ProviderError):
            await conversation.reply(1000)
    await conversation.reply(1000)

    assert [request.body for request in server.requests] == [server.requests[0].body] * 3


async def test_cancelling_hangs_up_and_leaves_the_conversation_usable(server, start):
    server.script = in_order(Answer(until=threading.Event()), Answer("Left."))
    conversation = await start()
    waiting = asyncio.create_task(conversation.reply(1000))
    await server.wait_for(requests=1)
    waiting.cancel()
    await server.wait_for(abandoned=1)

    assert waiting.cancelled()
    assert (await conversation.reply(1000)).text == "Left."


async def test_conversations_run_side_by_side(server, start):
    together = threading.Barrier(4, timeout=30)
    server.script = lambda _: Answer(str(together.wait()), delay=0.01)
    conversations = [await start() for _ in range(4)]
    replies = await asyncio.gather(*(conversation.reply(1000) for conversation in conversations))

    assert sorted(reply.text for reply in replies) == ["0", "1", "2", "3"]


async def test_debug_logs_hold_no_key_or_reasoning(server, start, caplog):
    caplog.set_level(logging.DEBUG)
    conversation = await start()
    await play(server, conversation, call("act"))
    server.script = in_order(HttpFault(400, headers={"x-echo": CANARY_KEY}, message=CANARY_REASONING))
    with pytest.raises(ProviderError):
        await conversation.reply(1000)

    assert CANARY_KEY not in caplog.text
    assert CANARY_REASONING not in caplog.text


@pytest.mark.parametrize(
    ("name", "model_id", "asked", "sent"),
    [
        *((name, model_id, effort, effort) for name, model_id in MODEL_IDS.items() for effort in (None, "low")),
        ("anthropic", "claude-sonnet-5-5", "max", "max"),
        ("anthropic", "claude-haiku-4-5", "high", None),
        ("openai", "gpt-4.1", "high", None),
        ("openai", "o3-mini", "max", "high"),
        ("compatible", "local", "xhigh", "high"),
    ],
)
async def test_effort_is_fitted_to_the_model(server, start, model_id, asked, sent):
    await play(server, await start(model_id, asked), call("act"))

    assert server.requests[0].effort == sent


@only("anthropic")
async def test_thinking_is_asked_for_only_where_it_is_known_to_work(server, start):
    await (await start()).reply(256)
    server.lookups = lambda _: HttpFault(404)
    await (await start()).reply(256)

    thinking = [request.body.get("thinking") for request in server.requests]
    assert thinking == [{"type": "adaptive", "display": "omitted"}, None]


@only("openai")
async def test_openai_is_told_to_store_nothing(server, start):
    await (await start()).reply(256)

    assert server.requests[0].body["store"] is False


def test_known_hosts_get_the_chat_fields_that_they_need():
    claude = ConversationConfig(ModelInfo("anthropic/claude-sonnet-5.5", "Claude"), "Solve.", [], None)

    assert "cache_control" in ChatCompletions("openrouter.ai").initial_request(claude)[0]
    assert "cache_control" not in ChatCompletions("localhost").initial_request(claude)[0]
    assert "max_completion_tokens" in ChatCompletions("api.openai.com").request_fields([], 256, set())


@only("compatible")
async def test_reasoning_that_is_counted_only_in_the_total_is_output(server, start):
    counts = {"prompt_tokens": 100, "completion_tokens": 10, "total_tokens": 150, "prompt_cache_hit_tokens": 60}
    [reply] = await play(server, await start(), Answer("Left.", reshape=lambda body: body.update(usage=counts)))

    assert reply.usage == Usage(input=40, output=50, cache_read=60)
