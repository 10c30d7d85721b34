"""What a stream shows of a call in flight, and what it never shows."""

import json
import threading
from dataclasses import replace

import pytest

from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, CANARY_REASONING, MODEL_IDS, PROVIDERS, Answer, Call, FakeProvider, Hold

TEXT = "The door is two steps to the right, so I will check that and walk there."
CODE = "for name in sorted(board):\n    print(name, board[name])\n" * 4
CALLS = [Call("run_helper", {"code": CODE}), Call("act", {"moves": "rr"})]


def watch(service, provider, answer, phases):
    """Hold the reply halfway through each phase until a viewer has seen it. Give what was seen, and the raw stream."""
    points = {"thinking": "thinking", "writing": "text", "calling": "arguments"}
    seen, go_on, lines = {}, {phase: threading.Event() for phase in phases}, []
    held = replace(answer, hold=[Hold(points[phase], go_on[phase], seconds=20) for phase in phases])
    with FakeProvider(lambda _: held) as server:
        agent = {"agent": f"{provider}:{MODEL_IDS[provider]}", "base_url": server.base_url(provider)}
        run = service.start_run(CORRIDOR, CANARY_KEY, **agent)["id"]
        with service.http.stream("GET", f"/api/runs/{run}/events", params={"progress": True}) as stream:
            for line in stream.iter_lines():
                if lines[-1:] == ["event: progress"]:
                    progress = json.loads(line.removeprefix("data: "))
                    seen[progress["phase"]] = progress
                    go_on.get(progress["phase"], threading.Event()).set()
                lines.append(line)
    return run, seen, "\n".join(lines)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_text_and_code_are_shown_as_they_arrive_and_nothing_of_it_is_stored(service, provider):
    run, seen, streamed = watch(service, provider, Answer(TEXT, CALLS), ("thinking", "writing", "calling"))

    assert (seen["thinking"]["branch"], seen["thinking"]["text"]) == ("lead", "")
    assert seen["writing"]["text"]
    assert TEXT.startswith(seen["writing"]["text"])
    assert (seen["calling"]["tool"], seen["calling"]["text"]) == ("run_helper", TEXT)
    assert CODE.startswith(seen["calling"]["code"])
    assert 0 < len(seen["calling"]["code"]) < len(CODE)
    assert CANARY_REASONING not in streamed
    assert [event for event in service.events(run) if "phase" in event] == []


@pytest.mark.parametrize("opening", ["<think>", ""], ids=["tagged", "opened by the template"])
def test_text_that_may_hold_reasoning_is_only_counted(service, opening):
    def with_blank_reasoning(chunk):
        for choice in chunk["choices"]:
            choice["delta"] = {"reasoning_content": "\n"} | choice["delta"]
        return [chunk]

    text = f"{opening}{CANARY_REASONING * 20}</think>{TEXT}"
    mixed = Answer(text, CALLS[1:], reasoning=False, rechunk=with_blank_reasoning)
    _, seen, streamed = watch(service, "compatible", mixed, ("writing",))

    assert (seen["writing"]["text"], seen["writing"]["characters"] > 0) == ("", True)
    assert CANARY_REASONING not in streamed
    assert TEXT in streamed
