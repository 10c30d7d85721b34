"""Training examples, against the requests that the scripted provider really got."""

import asyncio
import json

import pytest
import pytest_asyncio

from arcade.quotas import OPERATOR
from arcade.reviews.jobs import whole_review
from arcade.runs.config import RunConfig
from arcade.runs.create import create_run
from arcade.runs.run import SeededLevel
from arcade.sweeps.data import export
from arcade.sweeps.data.selection import select
from puzzles.registry import find_level
from tests.support.games import CORRIDOR, WAREHOUSE, branch_of, finish, scripted_runtime
from tests.support.plugin_agents import register
from tests.support.provider import CANARY_REASONING, MODEL_IDS, Answer, Call, HttpFault, in_order
from tests.support.scripts import CARELESS, GIVE_UP, act, turn

pytestmark = pytest.mark.asyncio(loop_scope="module")


@pytest_asyncio.fixture(scope="module", loop_scope="module")
async def played(tmp_path_factory):
    async with scripted_runtime(tmp_path_factory.mktemp("data"), None) as (runtime, server):

        async def examples_of(level, script, provider="compatible", **asked):
            """With the requests of the run."""
            server.script, before = script, len(server.requests)
            config = RunConfig(**{"agent": f"{provider}:{MODEL_IDS[provider]}", "mode": "solo"} | asked)
            run = await create_run(
                runtime, OPERATOR, SeededLevel(find_level(level)), config, server.credentials(provider)
            )
            await finish(runtime, run)
            whole_review(runtime.store, run.id)
            found = export.training_rows(runtime.store, (await select(runtime.store, run.id)).runs)
            for example in found:
                check_form(example)
            return found, server.requests[before:]

        yield examples_of


def check_form(example):
    messages = example["messages"]
    assert CANARY_REASONING not in json.dumps(example)
    assert [one["message"] for one in example["turns"]] == [
        index for index, one in enumerate(messages) if one["role"] == "assistant"
    ]
    for index, message in enumerate(messages):
        calls = message.get("tool_calls", [])
        assert all(isinstance(json.loads(call["function"]["arguments"]), dict) for call in calls)
        assert [one.get("tool_call_id") for one in messages[index + 1 :][: len(calls)]] == [one["id"] for one in calls]


def weights(example):
    return [one["weight"] for one in example["messages"] if "weight" in one]


def public(messages):
    return [
        {key: one[key] for key in ("role", "content", "tool_calls", "tool_call_id") if key in one} for one in messages
    ]


def assert_as_sent(example, request):
    """Up to its last reply, it is the request that got that reply."""
    assert public(example["messages"][: example["turns"][-1]["message"]]) == public(request.body["messages"])
    assert example["tools"] == request.body["tools"]


async def test_each_branch_is_a_line_as_its_model_saw_it_with_each_turns_grade(played):
    examples, requests = await played(WAREHOUSE, CARELESS, mode="explorers")
    by_branch = {one["metadata"]["branch"]: one for one in examples}
    assert len(examples) == len(by_branch) == 3
    for branch, request in {branch_of(one): one for one in requests}.items():
        assert_as_sent(by_branch[branch], request)
    lead = by_branch["lead"]
    assert [(one["grade"], lead["messages"][one["message"]]["weight"]) for one in lead["turns"]] == [
        (None, 1),
        (None, 0),
        ("wasted", 1),
        ("fatal", 1),
        (None, 1),
    ]
    assert lead["messages"][-1]["content"] == "It is stuck."
    assert lead["metadata"]["endpoint"].startswith("http://127.0.0.1:")
    assert [by_branch[f"explorer-{number}"]["metadata"]["claim_held"] for number in (1, 2)] == [False, True]
    assert [weights(by_branch[f"explorer-{number}"]) for number in (1, 2)] == [[1, 0], [1, 1]]


async def test_a_turn_has_no_weight_if_all_its_moves_were_refused_or_any_call_was_invalid(played):
    script = in_order(turn(act("u")), turn(act("ru")), turn(("absent", {}), act("l")), turn(act("rr")))
    (example,), _ = await played(CORRIDOR, script)
    assert weights(example) == [0, 1, 0, 1]
    assert [one["grade"] for one in example["turns"]] == [None, "best", "wasted", "best"]


async def test_a_retry_adds_nothing_and_a_call_that_could_not_be_run_has_no_weight(played):
    script = in_order(
        Answer(calls=[Call("act", '{"moves": ')]),
        HttpFault(500, headers={"Retry-After": "0"}),
        Answer("No call."),
        Answer(calls=[Call("act", "{'moves': 'r'}")]),
        turn(act("r"), act("l")),
    )
    (example,), requests = await played(CORRIDOR, script)
    assert_as_sent(example, requests[-1])
    assert weights(example) == [0, 0, 1, 1]
    assert [one["distance"] for one in example["turns"]] == [None, None, 1, 0]
    assert "Solved" in example["messages"][-2]["content"]


async def test_pictures_are_where_the_model_got_them(played):
    (example,), requests = await played(CORRIDOR, in_order(turn(act("r")), turn(GIVE_UP)), observation="picture")
    assert_as_sent(example, requests[-1])
    assert json.dumps(example).count("data:image/png;base64,") == 2


async def test_a_full_context_starts_another_line(played):
    script = in_order(turn(act("r")), Answer(stop="context_full"), turn(act("r")))
    examples, requests = await played(CORRIDOR, script, "anthropic")
    assert [(one["metadata"]["conversation"], len(one["turns"])) for one in examples] == [(1, 2), (2, 1)]
    assert [one["content"] for one in examples[1]["messages"][:2]] == [requests[-1].system, requests[-1].text]


async def test_each_of_a_plug_ins_overlapping_prompts_is_a_line_with_its_own_reply(played, monkeypatch):
    async def mine(game, model):
        await asyncio.gather(model.ask("One?"), model.ask("Two?"))
        await game.act("rr")

    register(monkeypatch, mine)
    examples, _ = await played(CORRIDOR, lambda request: Answer(request.text.upper()), agent="mine@compatible:local")
    assert sorted([one["content"] for one in example["messages"]][-2:] for example in examples) == [
        ["One?", "ONE?"],
        ["Two?", "TWO?"],
    ]
    assert {(one["metadata"]["agent_kind"], one["turns"][0]["grade"]) for one in examples} == {("plugin", None)}
