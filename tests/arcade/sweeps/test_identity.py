"""An entry is all that changes its play, and nothing else."""

from dataclasses import replace

import pytest

from arcade.errors import Conflict
from arcade.journal.values import RunLimits
from arcade.runs.config import RunConfig
from arcade.storage.sweeps import lifecycle
from arcade.sweeps.execution.entries import bind_to, load_entries
from arcade.sweeps.suite.plan import Entry
from tests.support.games import open_test_runtime
from tests.support.provider import CANARY_KEY
from tests.support.sweeps import MODEL, plan_of, prepared_runner, store_sweep

LOCAL = "http://127.0.0.1:9/v1"
FOR_MODELS = {"max_cost", "max_tokens", "max_reply_tokens", "max_explorer_reply_tokens"}
FOR_EXPLORERS = {"max_explorers", "max_parallel", "max_explorer_turns", "max_explorer_reply_tokens"}


def made(agent=MODEL, mode="team", sandbox="wasm", **asked):
    return Entry.of(RunConfig(agent=agent, mode=mode, **asked)).on_machine(sandbox, None)


@pytest.mark.parametrize(
    ("agent", "mode", "unused"),
    [
        (MODEL, "team", set()),
        (MODEL, "helpers", FOR_EXPLORERS),
        ("planner", "explorers", FOR_MODELS),
        ("planner", "solo", FOR_MODELS | FOR_EXPLORERS),
    ],
)
def test_a_limit_makes_another_entry_just_when_it_can_bind(agent, mode, unused):
    usual = made(agent, mode)
    same = {name for name, value in RunLimits() if made(agent, mode, limits={name: value + 1}).id == usual.id}
    assert same == unused


def test_each_part_of_the_setup_and_of_the_arcade_makes_another_entry_and_is_named():
    usual = made()
    others = {
        "agent": made("anthropic:claude-sonnet-5-5"),
        "explorers": made(mode="helpers"),
        "helpers": made(mode="explorers"),
        "observation": made(observation="picture"),
        "lessons": made(lessons=False),
        "effort": made(effort="high"),
        "endpoint": made(base_url="http://127.0.0.1:9"),
        "price": made(price={"input": 1, "output": 1}),
        "sandbox": made(sandbox="docker"),
        "version": usual.model_copy(update={"version": "99"}),
        "prompts": usual.model_copy(update={"prompts": usual.prompts | {"team": "edited"}}),
    }
    assert {name: usual.differences(other) for name, other in others.items()} == {name: [name] for name in others}
    assert len({usual.id, *(other.id for other in others.values())}) == len(others) + 1


def test_a_local_model_that_the_cap_holds_is_not_the_one_that_is_free():
    local = Entry.of(RunConfig(agent="compatible:local", base_url=LOCAL))
    free, held = (local.on_machine("none", lambda model, key=key: model.credentials(key)) for key in (None, CANARY_KEY))
    assert free.differences(held) == ["pricing"]


def test_what_cannot_change_play_makes_no_other_entry():
    solo = made(mode="solo")
    assert made(mode="solo", sandbox="docker").id == solo.id
    assert (
        solo.model_copy(update={"prompts": solo.prompts | {"team": "edited"}, "requests_per_minute": 5}).id == solo.id
    )
    assert made("planner", lessons=False).id == made("planner").id != made("planner", sandbox="none").id
    assert made("planner").prompts == {}


def test_two_modes_under_different_prompts_differ_in_those_too():
    edited = made(mode="explorers").model_copy(update={"prompts": {"solo": "edited", "explorers": "as well"}})
    assert made(mode="solo").differences(edited) == ["explorers", "prompts"]


async def test_a_queued_entry_takes_the_sandbox_of_its_first_worker_and_no_other_plays_it(tmp_path):
    queued = plan_of(Entry.of(RunConfig(mode="team")))
    async with open_test_runtime(tmp_path) as runtime:
        store = runtime.store
        sweep = await store_sweep(store, queued)
        assert list(await bind_to(store, sweep, [made("planner", sandbox="docker")])) == [
            made("planner", sandbox="docker").id
        ]
        with pytest.raises(Conflict, match="differs in sandbox"):
            await bind_to(store, sweep, [made("planner", sandbox="wasm")])
        assert await store_sweep(store, queued) == sweep
        assert [one.sandbox for one in (await load_entries(store, sweep)).values()] == ["docker"]
        assert (await lifecycle.summary(store, sweep)).runs == 1


async def test_an_entry_is_not_played_once_the_sandbox_has_changed_under_its_worker(tmp_path, monkeypatch):
    async with open_test_runtime(tmp_path) as runtime:
        sweep = await store_sweep(runtime.store, plan_of(Entry.of(RunConfig(mode="team"))))
        runner, changed = await prepared_runner(runtime, sweep), replace(runtime.sandbox.status(), name="docker")
        monkeypatch.setattr(runtime.sandbox, "status", lambda: changed)
        await runner.play(1)
        end = await lifecycle.summary(runtime.store, sweep)
    assert (end.failed, end.attempts) == (1, 0)
