import logging
import os
import subprocess
import sys

import httpx2
import pytest

from arcade.providers.credentials import InvalidCredentials, keys_from_environment, make_credentials
from arcade.providers.protocol import Message
from arcade.providers.registry import connect
from tests.support.provider import CANARY_KEY, MODEL_IDS

LOCAL = "http://127.0.0.1:1/v1"
SDK_VARIABLES = {
    "ANTHROPIC": "API_KEY AUTH_TOKEN PROFILE WORKSPACE_ID ORGANIZATION_ID FEDERATION_RULE_ID IDENTITY_TOKEN",
    "OPENAI": "API_KEY ADMIN_KEY ORG_ID PROJECT_ID API_TYPE API_VERSION",
}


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


def test_reading_keys_leaves_the_environment_as_it_is(monkeypatch):
    for variable, value in {"ANTHROPIC_API_KEY": "a", "OPENAI_API_KEY": " ", "ARCADE_COMPATIBLE_KEY": "c"}.items():
        monkeypatch.setenv(variable, value)
    before = dict(os.environ)

    keys = keys_from_environment()

    assert {name: key.get_secret_value() for name, key in keys.items()} == {"anthropic": "a", "compatible": "c"}
    assert os.environ == before


async def requests_of_a_short_session(server, name):
    """The method, path and headers of a model list, a keyless one, a model's description and a reply."""
    seen = []
    server.gate = lambda *request: seen.append(request)
    provider = await connect(server.credentials(name))
    await provider.models()
    conversation = provider.start_conversation(await provider.model(MODEL_IDS[name]), "Solve.", [], None)
    conversation.add([Message("The board.")])
    await conversation.reply(256)
    await provider.close()
    return seen


async def test_the_sdks_variables_change_no_request_and_stay_set(server, name, monkeypatch, tmp_path):
    usual = await requests_of_a_short_session(server, name)
    for prefix, variables in SDK_VARIABLES.items():
        for variable in variables.split():
            monkeypatch.setenv(f"{prefix}_{variable}", "of-the-host")
        monkeypatch.setenv(f"{prefix}_BASE_URL", server.base_url("elsewhere"))
        headers = ("Authorization", "X-Api-Key", "Content-Type", "anthropic-workspace-id", "X-Team")
        monkeypatch.setenv(f"{prefix}_CUSTOM_HEADERS", "\n".join(f"{header}: of-the-host" for header in headers))
    monkeypatch.setenv("ANTHROPIC_CONFIG_DIR", str(tmp_path))
    before = dict(os.environ)

    assert await requests_of_a_short_session(server, name) == usual
    assert {method for method, _, _ in usual} == {"GET", "POST"}
    assert os.environ == before


async def test_the_sdks_log_the_callers_requests_and_none_of_the_arcades(server, name, caplog):
    loggers = ("anthropic", "openai", "httpx2", "httpcore2")
    for logger in loggers:
        caplog.set_level(logging.DEBUG, logger)

    await requests_of_a_short_session(server, name)

    assert [record for record in caplog.records if record.name.startswith(loggers)] == []
    assert {logging.getLogger(logger).level for logger in loggers} == {logging.DEBUG}
    async with httpx2.AsyncClient(trust_env=False) as own:
        await own.get(f"{server.base_url('openai')}/models")
    assert {"httpx2", "httpcore2.http11"} <= {record.name for record in caplog.records}


def test_no_sdk_or_catalog_loads_before_it_is_needed():
    code = "import sys, arcade.providers.registry, arcade.providers.prices; print(*sys.modules)"
    loaded = subprocess.run([sys.executable, "-c", code], capture_output=True, text=True, check=True).stdout.split()

    assert not {"anthropic", "openai", "genai_prices", "httpx2"} & set(loaded)
