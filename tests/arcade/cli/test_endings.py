"""How the command words what happened, and the command that it prints to continue."""

import re
import subprocess

from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, Answer, FakeModel, FakeProvider, HttpFault, call, in_order
from tests.support.service import TIMEOUT_SECONDS, arcade, environment, json_lines

KEYS = {"ANTHROPIC_API_KEY": CANARY_KEY, "ARCADE_COMPATIBLE_KEY": CANARY_KEY}


def words(done):
    return " ".join(done.stdout.split())


def commands(done):
    return re.findall(r"^  (.*arcade fork .*)$", done.stdout, re.MULTILINE)


def paste(folder, command, **variables):
    variables = environment(folder, "off", **variables)
    return subprocess.run(command, shell=True, env=variables, capture_output=True, text=True, timeout=TIMEOUT_SECONDS)


def started(folder, run):
    return json_lines(arcade(folder, "export", run).stdout)[0]


def test_after_a_limit_the_pasted_command_continues_on_the_same_terms(tmp_path):
    model = "it's $(a) model; *"
    with FakeProvider(in_order(call("act", moves="r")), models={"compatible": [FakeModel(model)]}) as server:
        asked = ["--agent", f"compatible:{model}", "--base-url", server.base_url("compatible"), "--effort", "high"]
        terms = ["--price", "1.25,7,0.125,2", "--max-cost", "0.375", "--max-turns", 1, "--max-reply-tokens", 9_000]
        first = arcade(tmp_path, "run", CORRIDOR, *asked, *terms, "--mode", "solo", **KEYS)
        (command,) = commands(first)
        (second,) = json_lines(paste(tmp_path, f"{command} --json", **KEYS).stdout)

    assert "for up to $0.375 more" in words(first)
    assert CANARY_KEY not in first.stdout
    assert (second["outcome"], "continue_command" in second) == ("solved", False)
    parent, fork = started(tmp_path, second["parent"]), started(tmp_path, second["id"])
    same = ("agent", "effort", "mode", "base_url", "price", "limits")
    assert [fork[field] for field in same] == [parent[field] for field in same]
    assert [request.max_tokens for request in server.requests] == [9_000, 9_000]


def test_a_rate_limit_shows_the_time_waited_and_offers_to_wait_or_to_slow_down(tmp_path):
    limited = HttpFault(429, headers={"Retry-After": "300"}, message="Slow down")
    with FakeProvider(in_order(HttpFault(529), limited, call("act", moves="rr"))) as server:
        asked = ["--agent", "anthropic:claude-sonnet-5-5", "--base-url", server.base_url("anthropic")]
        first = arcade(tmp_path, "run", CORRIDOR, *asked, **KEYS)
        now, later, slower = commands(first)
        second = paste(tmp_path, slower, **KEYS)

    assert first.returncode == 1
    assert re.search(r"Trying again in [\d.]+ s\. Waited so far: \d+ s\.", words(first))
    assert (later, slower) == (f"sleep 300 && {now}", f"{now} --max-parallel 2")
    assert ("Solved in 2 moves" in second.stdout, commands(second)) == (True, [])


def test_the_workspace_id_is_asked_for_and_goes_only_where_the_key_goes(tmp_path):
    def gate(_method, path, headers):
        sent.append((path.split("/")[1], headers.get("anthropic-workspace-id")))
        refusal = HttpFault(400, message="This key needs the anthropic-workspace-id header.")
        return refusal if sent[-1] == ("anthropic", None) else None

    sent, variables = [], KEYS | {"ANTHROPIC_WORKSPACE_ID": "wrkspc_1"}
    with FakeProvider(in_order(call("act", moves="rr")), gate=gate) as server:
        asked = ["--agent", "anthropic:claude-sonnet-5-5", "--base-url", server.base_url("anthropic")]
        refused = arcade(tmp_path, "run", CORRIDOR, *asked, **KEYS)
        (command,) = commands(refused)
        run = re.search(r"fork (\w+)", command)[1]
        sent.clear()
        inherited = arcade(tmp_path, "fork", run, **variables)
        assert (inherited.returncode, sent) == (2, [])

        elsewhere = ["--agent", "compatible:local", "--base-url", server.base_url("compatible")]
        arcade(tmp_path, "fork", run, *elsewhere, **variables)
        continued = paste(tmp_path, command, **variables)

    assert "add --workspace-id ID to this command, or set ANTHROPIC_WORKSPACE_ID" in words(refused)
    assert "Solved in 2 moves" in continued.stdout
    assert set(sent) == {("compatible", None), ("anthropic", "wrkspc_1")}


def test_a_local_model_is_free_and_its_cut_offs_are_counted_apart_from_its_bad_calls(tmp_path):
    script = in_order(Answer(thinking=40_000), call("fly"), call("swim"), call("act", moves="rr"))
    with FakeProvider(script, key=None) as server:
        asked = ["--agent", "compatible:local", "--base-url", server.base_url("compatible")]
        done = arcade(tmp_path, "run", CORRIDOR, *asked)
    review = arcade(tmp_path, "review", done.stdout.split()[-1])

    assert all(part in words(done) for part in ("its calls are free", "Cost: free.", "1 cut-off and 2 bad calls."))
    assert "$" not in done.stdout + review.stdout
    assert "lead had 1 cut-off and 2 bad calls." in review.stdout


def test_a_refusal_shows_its_category_and_its_explanation(tmp_path):
    details = {"type": "refusal", "category": "cyber", "explanation": "It looked like an [exploit]."}
    refusal = Answer(stop="refusal", reshape=lambda reply: reply.update(stop_details=details))
    with FakeProvider(in_order(refusal)) as server:
        asked = ["--agent", "anthropic:claude-sonnet-5-5", "--base-url", server.base_url("anthropic")]
        done = arcade(tmp_path, "run", CORRIDOR, *asked, **KEYS)

    assert "refuses (cyber): It looked like an [exploit]" in words(done)
    assert len(commands(done)) == 1


def test_a_providers_failure_is_named_as_such_by_the_run_its_review_and_the_list(tmp_path):
    with FakeProvider(in_order(HttpFault(402))) as server:
        asked = ["--agent", "anthropic:claude-haiku-5-5", "--base-url", server.base_url("anthropic")]
        played = arcade(tmp_path, "run", CORRIDOR, *asked, **KEYS)
    (run,) = json_lines(arcade(tmp_path, "runs", "--json").stdout)
    for told in (played, arcade(tmp_path, "review", run["id"])):
        assert "This is due to the provider, and is not the agent's loss." in words(told)
    assert (run["cause"], run["faults"]) == ("provider", 1)
