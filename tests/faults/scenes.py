"""What the fault tests set up and wait for."""

import subprocess
import threading
import time
from contextlib import contextmanager

from tests.support.games import CORRIDOR
from tests.support.provider import CANARY_KEY, MODEL_IDS, Answer, Call
from tests.support.service import ARCADE, TIMEOUT_SECONDS, environment

HANG = Answer(until=threading.Event())


def model_at(server, provider="openai"):
    """OpenAI unless it matters, since each new process takes a second longer to load Anthropic's SDK."""
    return {"agent": f"{provider}:{MODEL_IDS[provider]}", "base_url": server.base_url(provider)}


def start_model(service, server, provider="openai", **more):
    return service.start_run(CORRIDOR, CANARY_KEY, **model_at(server, provider), mode="solo", **more)


def on_cue(cue, then=None):
    """A script whose first reply, a move, waits for the cue. It then looks at the board for as long as it may."""
    first = Answer("A long thought. " * 1_000, [Call("act", {"moves": "r"})], until=cue)
    return lambda request: first if request.turn == 1 else then or Answer(calls=[Call("observe")])


@contextmanager
def command_playing(data, server):
    """`arcade run --json`, with the scripted model."""
    asked = model_at(server)
    arguments = ["run", CORRIDOR, "--mode=solo", "--json", "--agent", asked["agent"], "--base-url", asked["base_url"]]
    variables = environment(data, "off", OPENAI_API_KEY=CANARY_KEY)
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
    with subprocess.Popen([*ARCADE, *arguments], env=variables, **pipes) as process:
        try:
            yield process
        finally:
            process.kill()


def eventually(look, seconds=TIMEOUT_SECONDS):
    deadline = time.monotonic() + seconds
    while not (seen := look()):
        assert time.monotonic() < deadline
        time.sleep(0.05)
    return seen


def read_up_to(stream, **fields):
    """The events as far as the first that has these fields. The stream stays open."""
    seen = []
    for event in stream:
        seen.append(event)
        if fields.items() <= event.items():
            return seen
    raise AssertionError(f"No event has {fields}: {seen[-1]}")


def summary(service, run):
    return service.http.get(f"/api/runs/{run}").raise_for_status().json()
