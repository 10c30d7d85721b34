"""Asks each provider about a sweep's models, at no cost, before any run starts."""

import asyncio
from collections.abc import Iterable, Sequence

from arcade.errors import BadInput
from arcade.providers.capabilities import fit_effort
from arcade.providers.credentials import Credentials, InvalidCredentials
from arcade.providers.protocol import ModelInfo, ProviderError
from arcade.providers.registry import connect
from arcade.runs.entrant import CredentialSource, Entrant
from arcade.runs.models import ModelChoice
from arcade.sweeps.suite.plan import Entry, short_hash

CHECK_SECONDS = 10


async def check_models(entries: Iterable[Entry], credentials_of: CredentialSource) -> list[str]:
    """Refuse a wrong key or model now, and not once for each run. An outage is left to the runs. Returns warnings."""
    described: dict[tuple[str, Credentials], ModelInfo] = {}
    ways: dict[str, Entry] = {}
    warnings: list[str] = []
    for entry in entries:
        entrant, roles = Entrant.from_source(entry.config, credentials_of), []
        entrant.refuse_keys_in_public_text()
        for model in entry.config.models:
            asked = model.model, credentials_of(model)
            described[asked] = info = described.get(asked) or await _describe(*asked)
            roles.append((model, info))
            warnings += _warnings(model, info)
        if (same := ways.setdefault(_as_sent(entry, roles), entry)).id != entry.id:
            raise BadInput(
                f"{same.title} and {entry.title} differ only in an effort that the model does not offer, so they would "
                "send the same requests. Remove one. Nothing was spent."
            )
    return list(dict.fromkeys(warnings))


async def _describe(model: str, credentials: Credentials) -> ModelInfo:
    try:
        provider = await connect(credentials)
    except ProviderError as error:
        raise _cannot_play(credentials, model, error) from None
    try:
        return await asyncio.wait_for(provider.model(model), CHECK_SECONDS)
    except (ProviderError, TimeoutError) as error:
        if isinstance(error, ProviderError) and not error.retryable:
            raise _cannot_play(credentials, model, error) from None
        return ModelInfo(model, model)
    finally:
        await provider.close()


def _as_sent(entry: Entry, roles: Sequence[tuple[ModelChoice, ModelInfo]]) -> str:
    """Its id, with the efforts that its models will really get."""
    others = {name: value for name, value in entry.traits.items() if not name.endswith("effort")}
    return short_hash([others, [fit_effort(info, model.effort) for model, info in roles]])


def _warnings(model: ModelChoice, info: ModelInfo) -> Iterable[str]:
    if info.vision is False:
        yield f"{model.public_agent} is text-only. Any run that shows it pictures ends at once, and counts as a loss."
    if (effort := fit_effort(info, model.effort)) != model.effort:
        yield f"{model.public_agent} does not offer the effort {model.effort}, so it gets {effort or 'none'}."


def _cannot_play(credentials: Credentials, model: str, error: ProviderError) -> InvalidCredentials:
    return InvalidCredentials(f"{credentials.provider}:{model} cannot play. {error} Nothing was spent.")
