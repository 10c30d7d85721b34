"""The addresses that the operator gives for providers, each as `[PROVIDER=]URL`."""

import re
from collections.abc import Callable, Collection, Sequence

from arcade.journal.values import split_agent
from arcade.providers.credentials import InvalidCredentials, Keys, provider_address
from arcade.providers.registry import PROVIDERS, ProviderName
from arcade.settings import Settings
from arcade.sweeps.suite.errors import choices
from arcade.sweeps.suite.keys import Keyring
from arcade.sweeps.suite.schema import Suite


def make_keyring(
    base_urls: Sequence[str],
    providers: Collection[ProviderName],
    settings: Settings,
    keys: Keys,
    workspace_id: str | None = None,
) -> Keyring:
    """An address is trusted for the provider that it names, or for each of `providers` if it names none."""
    given = _by_provider(base_urls, providers)
    try:
        trusted = {
            name: [*given.get(name, ()), *(provider_address(name, url) for url in settings.provider_urls)]
            for name in PROVIDERS
        }
    except InvalidCredentials as error:
        raise InvalidCredentials(f"ARCADE_PROVIDER_URLS: {error}") from None
    return Keyring(keys, trusted, workspace_id)


def with_addresses(suite: Suite, base_urls: Sequence[str], on_warning: Callable[[str], None]) -> Suite:
    """Each model that has no address gets its provider's."""
    roles = [(one.options, role) for one in suite.setups for role in ("", "explorer_")]
    named = [(agent, own.get(f"{role}base_url")) for own, role in roles if (agent := own.get(f"{role}agent"))]
    models = {agent: provider for agent, _ in named if (provider := split_agent(agent).provider)}
    unaddressed = {agent for agent, address in named if not address}
    providers = sorted(set(models.values()))
    if len(providers) > 1 and any(_split(flag)[0] is None for flag in base_urls):
        raise InvalidCredentials(
            f"--base-url: the suite has models of {' and '.join(providers)}, and one's key must not go to another's "
            f"server. Say whose address it is, as in --base-url {providers[0]}=URL"
        )
    given = _by_provider(base_urls, providers)
    for unused in sorted(given.keys() - set(providers)):
        on_warning(f"--base-url names {unused}, and the suite has no model of that provider.")
    for agent, provider in models.items():
        if provider in given and agent in unaddressed and not (agent in suite.models and suite.models[agent].base_url):
            if len(set(given[provider])) > 1:
                raise InvalidCredentials(
                    f"--base-url gives several addresses for {provider}. "
                    f'Say which is for {agent}, with base_url under [models."{agent}"].'
                )
            suite = suite.with_address(agent, given[provider][0])
    return suite


def _by_provider(base_urls: Sequence[str], providers: Collection[ProviderName]) -> dict[ProviderName, list[str]]:
    given: dict[ProviderName, list[str]] = {}
    for flag in base_urls:
        name, url = _split(flag)
        if name and name not in PROVIDERS:
            raise InvalidCredentials(
                f"--base-url: what comes before the = must be a provider. {choices(name, PROVIDERS)}"
            )
        if not url:
            raise InvalidCredentials("--base-url: the address is empty. Write --base-url PROVIDER=URL.")
        for provider in [name] if name else providers:
            try:
                given.setdefault(provider, []).append(provider_address(provider, url))
            except InvalidCredentials as error:
                raise InvalidCredentials(f"--base-url: {error}") from None
    return given


def _split(flag: str) -> tuple[str | None, str]:
    named = re.fullmatch(r"\s*([\w-]+)\s*=(.*)", flag, re.DOTALL)
    return (named[1], named[2].strip()) if named else (None, flag.strip())
