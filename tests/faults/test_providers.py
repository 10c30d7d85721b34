"""A provider that misbehaves, on each protocol, under a real service."""

from contextlib import ExitStack

import pytest

from tests.faults.scenes import HANG, eventually, read_up_to, start_model
from tests.support.provider import CANARY_KEY, PROVIDERS, FakeProvider, HttpFault, call, in_order
from tests.support.service import Service

FAULTS = {
    "hang": (HANG, "sent nothing for", True),
    "hang midway": (HttpFault(200, midway=True, until=HANG.until), "sent nothing for", True),
    "reset": (HttpFault(reset=True), "dropped the connection", True),
    "reset midway": (HttpFault(200, midway=True, reset=True, delay=0.1), "dropped the connection", True),
    "hang up midway": (HttpFault(200, midway=True), "dropped the connection", True),
    "429": (HttpFault(429, headers={"retry-after": "1"}), "limiting the rate", False),
    "529": (HttpFault(529), "overloaded", False),
    "HTML": (HttpFault(200, "<html>Sign in</html>"), "not an answer of this API", True),
    "HTML from a gateway": (HttpFault(502, "<html>Bad gateway</html>"), "HTTP 502", False),
    "broken JSON": (HttpFault(200, '{"content": [{"type": "te'), "not an answer of this API", True),
    "broken gzip": (HttpFault(200, "{}", {"content-encoding": "gzip"}), "not an answer of this API", True),
}
"""Each with the words that its notice has, and whether the call may have been billed."""


@pytest.fixture(scope="module")
def service(tmp_path_factory):
    with Service(tmp_path_factory.mktemp("data"), "off", ARCADE_SILENCE_SECONDS="6") as service:
        # Each SDK loads on its first call, which on a busy machine could pass for a hang.
        with FakeProvider(in_order(call("act", moves="rr"))) as server:
            for provider in PROVIDERS:
                service.events(start_model(service, server, provider)["id"])
        yield service
    assert service.log_file.read_text() == ""


def test_each_fault_is_named_counted_and_retried_until_the_run_is_won(service):
    with ExitStack() as servers:
        runs = {}
        for name, (fault, _, _) in FAULTS.items():
            for provider in PROVIDERS:
                server = servers.enter_context(FakeProvider(in_order(fault, call("act", moves="rr"))))
                runs[name, provider] = server, start_model(service, server, provider)["id"]

        for (name, provider), (server, run) in runs.items():
            _, words, billed = FAULTS[name]
            events = service.events(run)
            retries = [event["text"] for event in events if event.get("kind") == "retry"]
            reserved = next(event["reservation"]["tokens"] for event in events if event["type"] == "prompted")
            assert [words in text for text in retries] == [True], (name, provider, retries)
            assert (events[-1]["outcome"], events[-1]["estimated_tokens"]) == ("solved", reserved if billed else 0)
            assert (len(server.requests), server.rejections) == (2, [])
            assert CANARY_KEY not in str(events)


@pytest.mark.parametrize("provider", PROVIDERS)
def test_stop_hangs_up_on_a_provider_that_hangs(service, provider):
    with FakeProvider(in_order(HANG)) as server:
        run = start_model(service, server, provider)
        prompted = read_up_to(stream := service.stream(run["id"]), type="prompted")[-1]
        eventually(lambda: server.requests)
        service.stop(run)
        (end,) = stream
        eventually(lambda: server.abandoned)
    assert (end["outcome"], end["estimated_tokens"]) == ("stopped", prompted["reservation"]["tokens"])
