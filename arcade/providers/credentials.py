"""An API key and its base URL, validated before anything is sent."""

import ipaddress
import os
import re
from collections.abc import Mapping
from dataclasses import dataclass
from urllib.parse import unquote, urlsplit

from pydantic import SecretStr

from arcade.providers.redaction import MIN_SECRET_LENGTH
from arcade.providers.registry import PROVIDERS, WORKSPACE_VARIABLE, ProviderName, ProviderSpec, is_official_address

EXPLORER = "_explorer"
"""After a provider's name, or in capitals after its key's variable, it names the key for explorers alone."""

Keys = Mapping[str, SecretStr]
"""By provider, with or without `EXPLORER`."""

_LOCAL_NAME = re.compile(r"[^.]+|.+\.(localhost|local|lan|internal|home\.arpa)")
_EXAMPLE = "http://localhost:11434/v1"
_VISIBLE_ASCII = re.compile(r"[!-~]{0,4096}")
_HOST_AND_PORT = re.compile(r"(([\w-]{1,63}\.)*[\w-]{1,63}\.?|\[[0-9a-f:.]+\])(:\d+)?")


class InvalidCredentials(ValueError):
    """The key or address cannot be used. The message says what to do, and repeats neither."""


@dataclass(frozen=True)
class Credentials:
    provider: ProviderName
    key: SecretStr
    base_url: str
    workspace_id: str | None = None
    """For a key that is not scoped to one workspace, where the provider `takes_workspace`."""

    @property
    def spec(self) -> ProviderSpec:
        return PROVIDERS[self.provider]

    @property
    def host(self) -> str:
        return urlsplit(self.base_url).hostname or ""

    @property
    def is_loopback(self) -> bool:
        return self.host in ("localhost", "::1") or self.host.startswith("127.")

    @property
    def is_local(self) -> bool:
        """On this machine or its own network."""
        try:
            return not ipaddress.ip_address(self.host).is_global
        except ValueError:
            return _LOCAL_NAME.fullmatch(self.host) is not None

    @property
    def is_free(self) -> bool:
        """A local server that is given no key has no account to bill."""
        return self.is_local and not self.key.get_secret_value()


def make_credentials(
    provider: ProviderName, key: str | None, base_url: str | None, workspace_id: str | None = None
) -> Credentials:
    spec = PROVIDERS[provider]
    key = _checked_key(spec, key)
    address = provider_address(provider, base_url)
    if len(key) >= MIN_SECRET_LENGTH and key.lower() in unquote(address).lower():
        raise InvalidCredentials("The base URL holds the key, and it is saved with the run. Take the key out of it.")
    workspace_id = (workspace_id or "").strip() if spec.takes_workspace else ""
    if not re.fullmatch(r"[\w-]{0,100}", workspace_id, re.ASCII) or workspace_id.startswith("sk-"):
        raise InvalidCredentials("That is no workspace id. Copy it from the Claude Console: it starts with wrkspc_.")
    return Credentials(provider, SecretStr(key), address, workspace_id or None)


def provider_address(provider: ProviderName, base_url: str | None) -> str:
    """The checked base URL in its usual form, or the provider's own when none is given."""
    spec = PROVIDERS[provider]
    url = (base_url or "").strip() or spec.address
    if url is None:
        raise InvalidCredentials(f"A {provider} server needs a base URL, such as {_EXAMPLE}.")
    if "@" in url:
        raise InvalidCredentials("The base URL must hold no user name or password. Give the key by itself.")
    if "?" in url or "#" in url:
        raise InvalidCredentials("The base URL must hold no query or fragment. Remove the ? or # and all that follows.")
    if not _is_web_address(url):
        raise InvalidCredentials(
            f"The base URL must be an http:// or https:// address in plain ASCII, such as {_EXAMPLE}."
        )
    parts = urlsplit(url)
    path = parts.path.rstrip("/")
    path = path.removesuffix(next(filter(path.endswith, spec.endpoint_suffixes), ""))
    address = f"{parts.scheme}://{parts.netloc.lower()}{path}"
    return f"{address}/v1" if is_official_address(f"{address}/v1") else address


def same_address(provider: ProviderName, one: str | None, other: str | None) -> bool:
    """However each is written. One that is no address is refused where it is used."""
    try:
        return one == other or (
            provider in PROVIDERS and provider_address(provider, one) == provider_address(provider, other)
        )
    except InvalidCredentials:
        return False


def key_variables() -> dict[str, str]:
    """By the name of each in `Keys`."""
    return {name + end: spec.key_variable + end.upper() for name, spec in PROVIDERS.items() for end in ("", EXPLORER)}


def keys_from_environment() -> Keys:
    keys = {name: os.environ.get(variable, "").strip() for name, variable in key_variables().items()}
    return {name: SecretStr(key) for name, key in keys.items() if key}


def environment_without_keys() -> dict[str, str]:
    """For a child process. The workspace id stays, since it is no secret."""
    keys = set(key_variables().values())
    prefixes = tuple(spec.sdk_variable_prefix for spec in PROVIDERS.values() if spec.sdk_variable_prefix)
    return {
        name: value
        for name, value in os.environ.items()
        if name == WORKSPACE_VARIABLE or not (name in keys or name.startswith(prefixes))
    }


def _checked_key(spec: ProviderSpec, key: str | None) -> str:
    key = (key or "").strip()
    if not key and spec.requires_key:
        raise InvalidCredentials(
            f"An API key for {spec.name} is needed. Paste one into the page, "
            f"or set {spec.key_variable} for the command line."
        )
    if not _VISIBLE_ASCII.fullmatch(key):
        raise InvalidCredentials("The key is too long, or holds a space or a character that no key has. Copy it again.")
    return key


def _is_web_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        return bool(
            _VISIBLE_ASCII.fullmatch(url)
            and parts.scheme in ("http", "https")
            and _HOST_AND_PORT.fullmatch(parts.netloc.lower())
            and parts.port != 0
        )
    except ValueError:
        return False
