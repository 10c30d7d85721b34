"""The providers: what the arcade knows about each, and how to load its adapter."""

import asyncio
import pkgutil
import threading
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator, TypeAdapter

from arcade.journal.values import EXTERNAL, PLANNER
from arcade.providers.plugin_guard import GuardedProvider, guarded
from arcade.providers.protocol import Provider
from puzzles.core.plugins import InvalidPlugin, Registry

if TYPE_CHECKING:
    from arcade.providers.credentials import Credentials

WORKSPACE_VARIABLE = "ANTHROPIC_WORKSPACE_ID"


@dataclass(frozen=True)
class KeyPrefix:
    """How a provider's keys start, so that the page can tell whose a pasted key is."""

    prefix: str
    base_url: str | None = None
    certain: bool = True
    """False when other services' keys start the same way."""


@dataclass(frozen=True, kw_only=True)
class ProviderSpec:
    """A model provider. Register one under the entry point group `agent_arcade.providers`."""

    name: str
    """In an agent's `NAME:MODEL`. It is also the entry point's name."""
    title: str
    description: str = ""
    """The models or servers that it is known for."""
    key_variable: str
    """The environment variable from which the command and Python read its key."""
    adapter: str = "arcade.providers.chat_completions:open_provider"
    """`module:function`, which makes a `Provider` from `Credentials`. It is imported on first use."""
    address: str | None = None
    """The official base URL. None makes the provider generic: it names a protocol, which any server may speak."""
    requires_key: bool = True
    endpoint_suffixes: tuple[str, ...] = ()
    """Paths that people paste along with a base URL, and that the adapter adds itself."""
    takes_workspace: bool = False
    takes_sampling: bool = False
    """Whether a run may set `temperature` and `top_p`. Its adapter's `start_conversation` then gets `sampling`."""
    key_prefixes: tuple[KeyPrefix, ...] = ()
    sdk_variable_prefix: str | None = None
    """Of the environment variables that its SDK reads, which may hold other secrets than the key."""
    default_model: str | None = None
    catalog_id: str | None = None
    """Its id in the genai-prices catalog. With None, prices are looked up by base URL."""

    @property
    def is_generic(self) -> bool:
        return self.address is None


def _check(name: str, spec: object) -> ProviderSpec:
    if not isinstance(spec, ProviderSpec) or spec.name != name:
        raise InvalidPlugin(f"it must be a ProviderSpec whose name is {name!r}")
    if name in (PLANNER, EXTERNAL):
        raise InvalidPlugin(f"{name} is the name of a built-in agent")
    return TypeAdapter(ProviderSpec).validate_python(vars(spec)) if PROVIDERS.source(name) else spec


PROVIDERS: Registry[ProviderSpec] = Registry("agent_arcade.providers", _check, order=lambda spec: spec.is_generic)


def _registered(name: str) -> str:
    if name not in PROVIDERS:
        raise ValueError(PROVIDERS.problem(name) or f"it must be one of {', '.join(PROVIDERS)}")
    return name


ProviderName = Annotated[str, AfterValidator(_registered)]


def model_agent_forms() -> str:
    """The ways to name a model as an agent, for help texts and errors."""
    return ", ".join(f"{name}:MODEL" for name in PROVIDERS)


def is_official_address(base_url: str | None) -> bool:
    """Whether it is a built-in provider's own base URL. A plug-in cannot change how other entries are grouped."""
    return base_url is not None and any(spec.address == base_url for spec in PROVIDERS.built_in().values())


# Two threads that import the same package of mutually dependent modules can each see the other's half-made ones.
_IMPORT_LOCK = threading.Lock()


async def connect(credentials: "Credentials") -> Provider:
    """Make a client. Nothing is sent yet."""

    def load() -> Provider:
        with _IMPORT_LOCK:
            provider: Provider = pkgutil.resolve_name(credentials.spec.adapter)(credentials)
        return provider

    # An SDK takes a second or two to import, and the certificates are read from disk.
    if PROVIDERS.source(credentials.provider) is None or credentials.spec.adapter.startswith("arcade."):
        return await asyncio.to_thread(load)
    with guarded(credentials):
        return GuardedProvider(await asyncio.to_thread(load), credentials)
