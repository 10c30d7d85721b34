"""The command, HTTP and Python offer the same choices of explorers and prompts, and each key goes to its own server."""

import json
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from tests.support.games import CORRIDOR, branch_of, cast
from tests.support.provider import CANARY_KEY, FakeProvider, call
from tests.support.scripts import report, turn
from tests.support.service import Service, arcade, environment
from tests.support.sweeps import until

LEAD, EXPLORER = "anthropic:claude-sonnet-5-5", "openai:gpt-4.1"
OTHER_KEY = "sk-a-key-for-explorers-alone"
KEYS = {"ANTHROPIC_API_KEY": CANARY_KEY, "OPENAI_API_KEY": "sk-not-this-one", "OPENAI_API_KEY_EXPLORER": OTHER_KEY}
TEAMWORK = cast(
    lead=[turn(("explore", {"questions": ["Right?"]})), turn(("adopt", {"branch": "explorer-1"}))],
    explorers=[turn(report("rr", True))],
)
EXAMPLE = Path(__file__).parents[3] / "examples/research/ask.py"


@pytest.fixture
def options():
    """Of a run whose roles are on two servers. Each must have got its own role's requests, as these ask."""
    with FakeProvider(TEAMWORK) as lead, FakeProvider(TEAMWORK, key=OTHER_KEY) as other:
        yield {
            "agent": LEAD,
            "mode": "explorers",
            "base_url": lead.base_url("anthropic"),
            "explorer_agent": EXPLORER,
            "explorer_base_url": other.base_url("openai"),
            "explorer_temperature": 0.0,
            "prompts": {"lead": "Be terse."},
        }
    assert lead.rejections == other.rejections == []
    assert {(branch_of(one), one.system[:9]) for one in lead.requests} == {("lead", "Be terse.")}
    assert {(branch_of(one), one.body["temperature"]) for one in other.requests} == {("explorer-1", 0)}


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data"), "off") as running:
        yield running


def flags_of(options, folder):
    (folder / "terse.md").write_text(options["prompts"]["lead"])
    plain = (f"--{name.replace('_', '-')}={value}" for name, value in options.items() if name != "prompts")
    return [*plain, "--prompt", folder / "terse.md"]


def test_the_command_and_the_one_that_it_offers_to_continue_with(options, tmp_path):
    wrong = KEYS | {"OPENAI_API_KEY_EXPLORER": ""}
    with FakeProvider(lambda _: call("give_up", reason="No.")) as refusing:
        flags = flags_of(options | {"explorer_base_url": refusing.base_url("openai")}, tmp_path)
        said = arcade(tmp_path, "run", CORRIDOR, *flags, "--explorer-price", "1,2", **wrong).stdout
        command = said.splitlines()[-1].replace(refusing.base_url("openai"), options["explorer_base_url"])
    assert f"Explorers: {EXPLORER}. Effort: default, temperature 0. Price: $1 in, $2 out" in " ".join(said.split())
    assert "with a working key in OPENAI_API_KEY:" in said
    words = shlex.split(command)
    done = arcade(tmp_path, *words[words.index("fork") :], "--json", **KEYS)
    assert json.loads(done.stdout)["outcome"] == "solved"


def test_python(options, tmp_path):
    (tmp_path / "terse.md").write_text(options["prompts"]["lead"])
    options["prompts"] = {"lead": "terse.md"}
    code = f"""
import arcade
print(arcade.run({CORRIDOR!r}, api_key={CANARY_KEY!r}, explorer_api_key={OTHER_KEY!r}, **{options!r}).outcome)
keys = {{"anthropic": {CANARY_KEY!r}, "openai_explorer": {OTHER_KEY!r}}}
urls = {{"anthropic": {options["base_url"]!r}, "openai": {options["explorer_base_url"]!r}}}
print(arcade.sweep(levels=[{CORRIDOR!r}], variants=[dict(name="mine", **{options!r})], api_keys=keys, base_urls=urls))
"""
    run = {"cwd": tmp_path, "env": environment(tmp_path, "off"), "capture_output": True, "text": True}
    done = subprocess.run([sys.executable, "-c", code], **run)
    assert done.stdout.startswith("solved\n"), done.stderr
    assert "{'mine': '1/1'}" in done.stdout


def test_a_run_and_a_race_over_http(options, service):
    body, headers = {"level": CORRIDOR, **options}, {"X-Provider-Key": CANARY_KEY}
    assert "X-Explorer-Key" in service.http.post("/api/runs", json=body, headers=headers).json()["detail"]
    run = service.http.post("/api/runs", json=body, headers=headers | {"X-Explorer-Key": OTHER_KEY}).json()
    race, headers = {"level": CORRIDOR, "entrants": [{"mode": "solo"}, options]}, {"X-Provider-Key-2": CANARY_KEY}
    miscounted = service.http.post("/api/races", json=race, headers=headers | {"X-Explorer-Key-1": OTHER_KEY})
    assert "A key was sent for no model" in miscounted.json()["detail"]
    raced = service.http.post("/api/races", json=race, headers=headers | {"X-Explorer-Key-2": OTHER_KEY}).json()
    assert [service.events(one["id"])[-1]["outcome"] for one in (run, *raced["entrants"])] == ["solved"] * 3
    assert not any(OTHER_KEY.encode() in file.read_bytes() for file in service.data.iterdir() if file.is_file())


def test_a_sweep_over_http_takes_prompts_as_text_and_opens_no_file(options, service):
    (service.data / "terse.md").write_text("From the server's disk.")
    suite = {"name": "mine", "levels": [CORRIDOR], "agents": ["planner"], "modes": ["solo"]}
    headers = {"X-Provider-Key-2": CANARY_KEY, "X-Provider-Key-3": OTHER_KEY}

    def start(**changes):
        variants = [{"name": "mine", **options, **changes}]
        return service.http.post("/api/sweeps", json=suite | {"variants": variants}, headers=headers).json()

    assert "not the name of its file" in start(prompts={"lead": "terse.md"})["detail"]
    assert "the order of its keys is unclear" in start(agent=[LEAD, "anthropic:claude-haiku-5-5"])["detail"]
    path = f"/api/sweeps/{start()['id']}"
    until(lambda: service.http.get(path).json()["state"] == "finished")
    entries = service.http.get(f"{path}/results").json()["entries"]
    assert [(one["label"], one["overall"]["solved"]) for one in entries] == [("planner (solo)", 1), ("mine", 1)]


def test_a_public_service_calls_no_address_for_explorers_that_it_would_not_for_a_lead(tmp_path):
    with FakeProvider() as listed, FakeProvider() as unlisted:
        lead = {"agent": LEAD, "base_url": listed.base_url("anthropic")}
        options = lead | {"explorer_agent": "compatible:local", "explorer_base_url": unlisted.base_url("compatible")}
        asked = [
            ("runs", {"level": CORRIDOR, **options}, ""),
            ("races", {"level": CORRIDOR, "entrants": [options, {}]}, "-1"),
            ("sweeps", {"name": "x", "levels": [CORRIDOR], "variants": [{"name": "x", **options}]}, "-1"),
        ]
        with Service(tmp_path, "off", flags=["--public"], ARCADE_PROVIDER_URLS=lead["base_url"]) as public:
            for route, body, number in asked:
                answer = public.http.post(f"/api/{route}", json=body, headers={f"X-Provider-Key{number}": CANARY_KEY})
                assert "may not call that address" in answer.json()["detail"]


def test_the_example_answers_its_question_with_no_key_and_says_that_its_models_are_scripts(tmp_path):
    done = subprocess.run([sys.executable, EXAMPLE], env=environment(tmp_path, "off"), capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert done.stdout.count("The models here are scripts") == 2
    assert "Solve rate against cost" in done.stdout
    said = " ".join(done.stdout.split())
    against_same, prompt = said.partition("And against explorers")[2].split("Does my prompt beat the default?")
    assert "They differ only in explorer_agent" in against_same
    dearer_is_first = against_same.index("same-explorers") < against_same.index("cheap-explorers")
    assert f"The first costs {'more' if dearer_is_first else 'less'}" in against_same
    assert "on 30 levels" in prompt
    assert "They differ only in prompts" in prompt
