"""The chunks of real compatible servers, where they differ from OpenAI's."""

import json

import pytest

from tests.support.provider import CANARY_REASONING, PROVIDERS, Answer, Call, HttpFault, call, in_order

TEXT = "The door is two steps to the right → there."
NOTE = {"observation": "A short corridor.", "plan": "Go right, twice."}
CALLS = [Call("publish", NOTE), Call("act", {"moves": "r"})]
LAST = call("act", moves="r")
SIGNATURE = {"google": {"thought_signature": f"{CANARY_REASONING}+signed"}}
USAGE = {"prompt_tokens": 900, "completion_tokens": 70, "total_tokens": 970}


def assert_understood(game):
    assert (game.end.outcome, game.notices("correction"), game.notices("retry")) == ("solved", [], []), game.end.reason
    reply = game.of("replied")[0]
    assert reply.text == TEXT
    assert [(one.name, json.loads(one.arguments)) for one in reply.tool_calls] == [
        (one.name, one.arguments) for one in CALLS
    ]
    assert reply.usage.output > 0
    assert game.end.estimated_tokens == 0


def sent_back(game):
    return next(message for message in game.requests()[-1].body["messages"] if message["role"] == "assistant")


def each_delta(change):
    """Edits every chunk's delta in place."""

    def rechunk(chunk):
        for choice in chunk["choices"]:
            change(choice["delta"])
        return [chunk]

    return rechunk


def each_call(change):
    return each_delta(lambda delta: [change(one) for one in delta.get("tool_calls", ())])


def repeating(*fields):
    """Every piece of a call repeats these fields of its first."""
    firsts = {}

    def change(piece):
        if "id" in piece:
            firsts[piece["index"]] = piece
        first = firsts[piece["index"]]
        piece |= {field: first[field] for field in fields if field != "name"}
        if "name" in fields:
            piece["function"]["name"] = first["function"]["name"]

    return each_call(change)


def blank_for_absent(piece):
    piece.update({"id": "", "type": ""} | piece, function={"name": ""} | piece["function"])


def null_for_absent(delta):
    delta.update(dict.fromkeys(("role", "content", "reasoning_content", "tool_calls", "refusal")) | delta)


def stop_for_tool_calls(chunk):
    for choice in chunk["choices"]:
        choice["finish_reason"] = choice["finish_reason"] and "stop"
    return [chunk]


def running_usage(chunk):
    return [chunk | {"usage": chunk["usage"] or {"prompt_tokens": 900, "completion_tokens": 0, "total_tokens": 900}}]


FILTER_RESULTS = {"id": "", "object": "", "created": 0, "model": "", "choices": [], "prompt_filter_results": []}
SHAPES = {
    "a role in every chunk": each_delta(lambda delta: delta.update(role="assistant")),
    "no role": each_delta(lambda delta: delta.pop("role", None)),
    "nulls": each_delta(null_for_absent),
    "repeated ids": repeating("id", "type"),
    "repeated names": repeating("id", "type", "name"),
    "blank ids and names": each_call(blank_for_absent),
    "no index": each_call(lambda piece: piece.pop("index")),
    "every index 0": each_call(lambda piece: piece.update(index=0)),
    "indexes from 1": each_call(lambda piece: piece.update(index=piece["index"] + 1)),
    "no ids": each_call(lambda piece: piece.pop("id", None)),
    "stop for tool_calls": stop_for_tool_calls,
    "running usage": running_usage,
    "choices and nothing else": lambda chunk: [{"choices": chunk["choices"], "usage": chunk["usage"]}],
    "null choices with the usage": lambda chunk: [chunk | {"choices": chunk["choices"] or None}],
    "Azure's filter results": lambda chunk: [FILTER_RESULTS, chunk],
    "OpenRouter's comments": lambda chunk: [": OPENROUTER PROCESSING\n\n", chunk],
    "CRLF and no space": lambda chunk: [f"data:{json.dumps(chunk, ensure_ascii=False)}\r\n\r\n"],
}


@pytest.mark.parametrize("rechunk", SHAPES.values(), ids=SHAPES)
async def test_sloppy_chunks_make_the_same_reply(play, rechunk):
    game = await play(in_order(Answer(TEXT, CALLS, rechunk=rechunk), LAST))

    assert_understood(game)
    assert sent_back(game)["role"] == "assistant"


@pytest.mark.parametrize("provider", PROVIDERS)
async def test_a_server_that_ignores_stream_is_understood(play, provider):
    assert_understood(await play(in_order(Answer(TEXT, CALLS, streams=False), LAST), provider))


def written(*deltas, finish="tool_calls"):
    """An answer that streams just these deltas. The last chunk has the last of them, the ending and the usage."""
    chunks = [{"object": "chat.completion.chunk", "choices": [{"index": 0, "delta": delta}]} for delta in deltas]
    chunks[-1]["choices"][0]["finish_reason"] = finish
    chunks[-1]["usage"] = USAGE
    return Answer(TEXT, CALLS, reasoning=False, rechunk=lambda chunk: [] if chunk["choices"] else chunks)


def whole(one, **fields):
    return {"type": "function", "function": {"name": one.name, "arguments": one.raw}, **fields}


@pytest.mark.parametrize("ids", [("function-call-1", "function-call-2"), ("", "")], ids=["ids", "blank ids"])
async def test_geminis_whole_calls_with_no_index_stay_apart_and_keep_their_signature(play, ids):
    answer = written(
        {"role": "assistant", "content": TEXT},
        {"role": "assistant", "tool_calls": [whole(CALLS[0], id=ids[0], extra_content=SIGNATURE)]},
        {"role": "assistant", "tool_calls": [whole(CALLS[1], id=ids[1])]},
        finish="stop",
    )
    game = await play(in_order(answer, LAST))

    assert_understood(game)
    assert [one.get("extra_content") for one in sent_back(game)["tool_calls"]] == [SIGNATURE, None]


async def test_mistrals_lists_of_content_keep_reasoning_private_and_send_it_back(play):
    def thought(text):
        return {"content": [{"type": "thinking", "thinking": [{"type": "text", "text": text}]}]}

    calls = [whole(one, id=f"D681PevK{index}", index=index) for index, one in enumerate(CALLS)]
    answer = written(
        {"role": "assistant", "content": ""},
        thought(CANARY_REASONING),
        thought(" and so on"),
        {"content": [{"type": "thinking", "thinking": []}, {"type": "text", "text": TEXT[:9]}]},
        {"content": TEXT[9:]},
        {"content": "", "tool_calls": calls},
    )
    game = await play(in_order(answer, LAST))

    assert_understood(game)
    thoughts = [part for part in sent_back(game)["content"] if part["type"] == "thinking"]
    assert "".join(inner["text"] for part in thoughts for inner in part["thinking"]) == f"{CANARY_REASONING} and so on"


async def test_openrouters_reasoning_details_go_back_whole(play):
    block = {"type": "reasoning.text", "format": "anthropic-claude-v1", "index": 0}
    sealed = {
        "type": "reasoning.encrypted",
        "data": f"{CANARY_REASONING}/",
        "format": "anthropic-claude-v1",
        "index": 1,
    }

    def thought(text, /, **fields):
        return {"role": "assistant", "content": "", "reasoning": text, "reasoning_details": [block | fields]}

    answer = written(
        thought(CANARY_REASONING, text=CANARY_REASONING, signature=""),
        thought(" and so on", text=" and so on"),
        thought(None, signature="EqQBCkYIBxgC"),
        {"role": "assistant", "content": "", "reasoning": None, "reasoning_details": [sealed]},
        {"role": "assistant", "content": TEXT, "reasoning": None, "reasoning_details": []},
        {"tool_calls": [whole(one, id=f"toolu_{index}", index=index) for index, one in enumerate(CALLS)]},
    )
    game = await play(in_order(answer, LAST))

    assert_understood(game)
    signed = block | {"text": f"{CANARY_REASONING} and so on", "signature": "EqQBCkYIBxgC"}
    assert sent_back(game)["reasoning_details"] == [signed, sealed]


async def test_think_tags_that_are_split_over_chunks_keep_reasoning_private(play):
    pieces = ["<th", "ink>", CANARY_REASONING, "</thi", "nk>\n\n", TEXT]
    calls = [whole(one, id=f"call_{index}", index=index) for index, one in enumerate(CALLS)]

    assert_understood(await play(in_order(written(*({"content": one} for one in pieces), {"tool_calls": calls}), LAST)))


async def test_a_gateway_that_leaves_the_output_out_of_its_last_response_event_is_understood(play):
    def rechunk(event):
        if event["type"] == "response.completed":
            event["response"]["output"] = []
        return [event]

    assert_understood(await play(in_order(Answer(TEXT, CALLS, rechunk=rechunk), LAST), "openai"))


async def test_input_that_a_messages_gateway_counts_only_at_the_end_is_billed(play):
    def rechunk(event):
        if event["type"] == "message_start":
            event["message"]["usage"] = {"input_tokens": 0, "output_tokens": 0}
        if event["type"] == "message_delta":
            event["usage"] |= {"input_tokens": 777, "cache_read_input_tokens": None}
        return [event]

    game = await play(in_order(Answer(TEXT, CALLS, rechunk=rechunk), LAST), "anthropic")

    assert_understood(game)
    assert game.of("replied")[0].usage.input == 777


async def test_a_stream_with_no_usage_is_played_and_keeps_its_reservation(play):
    game = await play(in_order(Answer(calls=[Call("act", {"moves": "rr"})], report_usage=False)))

    assert (game.end.outcome, game.end.cost_usd) == ("solved", 0)
    assert game.end.estimated_usd == game.of("prompted")[0].reservation.cost_usd


@pytest.mark.parametrize("content_type", ["text/plain", "application/json"])
async def test_a_stream_under_another_content_type_is_understood(play, content_type):
    delta = {"role": "assistant", "tool_calls": [whole(Call("act", {"moves": "rr"}), id="call_0", index=0)]}
    chunk = {"choices": [{"index": 0, "delta": delta, "finish_reason": "tool_calls"}], "usage": USAGE}
    answer = HttpFault(200, f"data: {json.dumps(chunk)}\n\ndata: [DONE]\n\n", {"content-type": content_type})
    game = await play(in_order(answer), limits={"max_seconds": 3})

    assert (game.end.outcome, len(game.requests())) == ("solved", 1)


def arguments(*pieces):
    first = {"index": 0, "id": "call_0", "type": "function", "function": {"name": "act", "arguments": pieces[0]}}
    rest = ({"index": 0, "function": {"arguments": piece}} for piece in pieces[1:])
    return [{"tool_calls": [one]} for one in (first, *rest)]


@pytest.mark.parametrize("pieces", [("{}", '{"moves"', ':"rr"}'), ('{"moves":', '"rr"}', '{"moves":"rr"}')])
async def test_arguments_that_start_empty_or_come_again_whole_are_read_once(play, pieces):
    game = await play(in_order(written(*arguments(*pieces))))

    assert (game.end.outcome, len(game.requests())) == ("solved", 1)


@pytest.mark.parametrize(
    ("finish", "kind"),
    [
        ("insufficient_system_resource", "retry"),
        ("abort", "retry"),
        ("network_error", "retry"),
        ("max_tokens", "cut_off"),
    ],
)
async def test_other_ways_to_finish_are_not_the_models_bad_calls(play, finish, kind):
    game = await play(in_order(written({"content": "Hm."}, finish=finish), call("act", moves="rr")))

    assert (game.end.outcome, [event.kind for event in game.of("notice")]) == ("solved", [kind])


@pytest.mark.parametrize(
    ("opening", "closing"),
    [
        ("<|channel|>analysis<|message|>", "<|end|><|start|>assistant<|channel|>final<|message|>"),
        ("◁think▷", "◁/think▷"),
        ("<|channel>thought\n", "<channel|>"),
        ("<|START_THINKING|>", "<|END_THINKING|>"),
    ],
)
async def test_reasoning_under_other_marks_stays_private(play, opening, closing):
    content = {"content": f"{opening}{CANARY_REASONING}{closing}{TEXT}"}
    game = await play(in_order(written(content, *arguments('{"moves": "rr"}'))))

    assert game.of("replied")[0].text == TEXT


async def test_a_count_from_before_the_output_does_not_settle_the_call(play):
    def rechunk(chunk):
        is_first = chunk["choices"] and "role" in chunk["choices"][0]["delta"]
        return [chunk | {"usage": USAGE if is_first else None}] if chunk["choices"] else []

    game = await play(in_order(Answer(calls=[Call("act", {"moves": "rr"})], rechunk=rechunk)))

    assert (game.end.outcome, game.end.estimated_usd) == ("solved", game.of("prompted")[0].reservation.cost_usd)


async def test_a_reported_cost_of_nothing_does_not_replace_the_price(play):
    free = Answer(calls=[Call("act", {"moves": "rr"})], reshape=lambda body: body["usage"].update(cost=0))

    assert (await play(in_order(free))).end.cost_usd > 0
