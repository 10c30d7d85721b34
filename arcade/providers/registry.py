"""The providers: what the arcade knows about each, and how to load its adapter."""

import asyncio
import pkgutil
import threading
from collections.abc import Mapping
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from pydantic import AfterValidator

from arcade.providers.protocol import Provider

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


@dataclass(frozen=True)
class ProviderSpec:
    name: str
    """In an agent's `NAME:MODEL`. Lower-case letters."""
    title: str
    description: str
    """The models or servers that it is known for."""
    adapter: str
    """`module:function`, which makes a `Provider` from `Credentials`. It is imported on first use."""
    key_variable: str
    address: str | None = None
    """The official base URL. None makes the provider generic: it names a protocol, which any server may speak."""
    requires_key: bool = True
    endpoint_suffixes: tuple[str, ...] = ()
    """Paths that people paste along with a base URL, and that the adapter adds itself."""
    takes_workspace: bool = False
    key_prefixes: tuple[KeyPrefix, ...] = ()
    sdk_variable_prefix: str | None = None
    """Of the environment variables that its SDK reads, which may hold other secrets than the key."""
    default_model: str | None = None
    catalog_id: str | None = None
    """Its id in the genai-prices catalog. With None, prices are looked up by base URL."""

    @property
    def is_generic(self) -> bool:
        return self.address is None


ANTHROPIC = ProviderSpec(
    name="anthropic",
    title="Anthropic",
    description="Claude",
    adapter="arcade.providers.anthropic_messages:open_provider",
    key_variable="ANTHROPIC_API_KEY",
    address="https://api.anthropic.com",
    endpoint_suffixes=("/v1/messages", "/v1"),
    takes_workspace=True,
    key_prefixes=(KeyPrefix("sk-ant-"),),
    sdk_variable_prefix="ANTHROPIC_",
    default_model="claude-sonnet-5-5",
    catalog_id="anthropic",
)
OPENAI = ProviderSpec(
    name="openai",
    title="OpenAI",
    description="GPT",
    adapter="arcade.providers.openai_responses:open_provider",
    key_variable="OPENAI_API_KEY",
    address="https://api.openai.com/v1",
    endpoint_suffixes=("/responses",),
    key_prefixes=(KeyPrefix("sk-proj-"), KeyPrefix("sk-svcacct-"), KeyPrefix("sk-", certain=False)),
    sdk_variable_prefix="OPENAI_",
    default_model="gpt-6.2-sol",
    catalog_id="openai",
)
COMPATIBLE = ProviderSpec(
    name="compatible",
    title="Compatible",
    description="Ollama, vLLM, OpenRouter",
    adapter="arcade.providers.chat_completions:open_provider",
    key_variable="ARCADE_COMPATIBLE_KEY",
    requires_key=False,
    endpoint_suffixes=("/chat/completions",),
    key_prefixes=(KeyPrefix("sk-or-", "https://openrouter.ai/api/v1"),),
)
PROVIDERS: Mapping[str, ProviderSpec] = {spec.name: spec for spec in (ANTHROPIC, OPENAI, COMPATIBLE)}


def _registered(name: str) -> str:
    if name not in PROVIDERS:
        raise ValueError(f"it must be one of {', '.join(PROVIDERS)}")
    return name


ProviderName = Annotated[str, AfterValidator(_registered)]


def model_agent_forms() -> str:
    """The ways to name a model as an agent, for help texts and errors."""
    return ", ".join(f"{name}:MODEL" for name in PROVIDERS)


def is_official_address(base_url: str | None) -> bool:
    """Whether it is some provider's own base URL, and so no gateway or local server."""
    return base_url is not None and any(spec.address == base_url for spec in PROVIDERS.values())


# Two threads that import the same package of mutually dependent modules can each see the other's half-made ones.
_IMPORT_LOCK = threading.Lock()


async def connect(credentials: "Credentials") -> Provider:
    """Make a client. Nothing is sent yet."""

    def load() -> Provider:
        with _IMPORT_LOCK:
            provider: Provider = pkgutil.resolve_name(credentials.spec.adapter)(credentials)
        return provider

    # An SDK takes a second or two to import, and the certificates are read from disk.
    return await asyncio.to_thread(load)
