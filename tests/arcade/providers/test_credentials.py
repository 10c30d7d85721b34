import os
import subprocess
import sys

import pytest

from arcade.providers.credentials import InvalidCredentials, make_credentials, take_host_keys
from arcade.providers.protocol import Message
from arcade.providers.registry import connect
from tests.support.provider import CANARY_KEY, MODEL_IDS

LOCAL = "http://127.0.0.1:1/v1"


@pytest.mark.parametrize(
    ("name", "given", "used"),
    [
        ("anthropic", None, "https://api.anthropic.com"),
        ("anthropic", "https://api.anthropic.com/v1/", "https://api.anthropic.com"),
        ("anthropic", "http://localhost:4000/claude/v1/messages", "http://localhost:4000/claude"),
        ("openai", " ", "https://api.openai.com/v1"),
        ("openai", "https://api.openai.com", "https://api.openai.com/v1"),
        ("compatible", " HTTP://LocalHost:11434/v1/chat/completions\n", "http://localhost:11434/v1"),
        ("compatible", "http://[::1]:8080/v1/", "http://[::1]:8080/v1"),
    ],
)
def test_addresses_are_filled_in_and_tidied(name, given, used):
    assert make_credentials(name, CANARY_KEY, given).base_url == used


def test_a_pasted_key_is_stripped_and_never_printed():
    credentials = make_credentials("openai", f" {CANARY_KEY}\r\n", LOCAL)

    assert credentials.key.get_secret_value() == CANARY_KEY
    assert CANARY_KEY not in repr(credentials)


@pytest.mark.parametrize("key", [None, " \n", f"{CANARY_KEY}é", f"{CANARY_KEY}\nx", f"Bearer {CANARY_KEY}", "k" * 5000])
def test_bad_keys_are_refused_without_an_echo(key):
    with pytest.raises(InvalidCredentials, match="key") as caught:
        make_credentials("anthropic", key, LOCAL)

    assert CANARY_KEY not in str(caught.value)


def test_a_compatible_server_needs_an_address_but_no_key():
    assert make_credentials("compatible", None, LOCAL).key.get_secret_value() == ""
    with pytest.raises(InvalidCredentials, match="needs a base URL"):
        make_credentials("compatible", CANARY_KEY, None)


@pytest.mark.parametrize(
    "url",
    [
        "http://user:hunter2@localhost/v1",
        "http://localhost/v1?key=hunter2",
        "http://localhost/v1#hunter2",
        "ftp://localhost/hunter2",
        "localhost:8080/hunter2",
        "http://localhost:hunter2/v1",
        "http://localhost:99999/v1",
        "http://[hunter2/v1",
        "http:///hunter2",
        "http://a..b/hunter2",
        "http://local\nhost/hunter2",
        f"http://localhost/hunter2/{CANARY_KEY}",
    ],
)
def test_bad_addresses_are_refused_without_an_echo(url):
    with pytest.raises(InvalidCredentials, match="base URL") as caught:
        make_credentials("compatible", CANARY_KEY, url)

    assert "hunter2" not in str(caught.value)
    assert caught.value.__context__ is None


def test_host_keys_are_moved_out_of_the_environment(monkeypatch):
    variables = {"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": " ", "OPENAI_ORG_ID": "o", "ARCADE_COMPATIBLE_KEY": "c"}
    for variable, value in variables.items():
        monkeypatch.setenv(variable, value)

    keys = take_host_keys()

    assert {name: key.get_secret_value() for name, key in keys.items()} == {"anthropic": "a", "compatible": "c"}
    assert not variables.keys() & os.environ.keys()


async def test_the_hosts_variables_never_reach_a_request(server, name, monkeypatch):
    for prefix in ("ANTHROPIC", "OPENAI"):
        monkeypatch.setenv(f"{prefix}_CUSTOM_HEADERS", "Authorization: Bearer of-the-host\nX-Team: of-the-host")
        monkeypatch.setenv(f"{prefix}_API_KEY", "of-the-host")
    monkeypatch.setenv("OPENAI_ORG_ID", "of-the-host")

    provider = await connect(server.credentials(name))
    conversation = provider.start_conversation(await provider.model(MODEL_IDS[name]), "Solve.", [], None)
    conversation.add([Message("The board.")])
    await conversation.reply(256)
    await provider.close()

    assert "of-the-host" not in repr(server.requests[0].headers)


def test_no_sdk_or_catalog_loads_before_it_is_needed():
    code = "import sys, arcade.providers.registry, arcade.providers.prices; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()

    assert not {"anthropic", "openai", "genai_prices", "httpx2"} & set(loaded)
