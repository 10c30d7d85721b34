"""How much of the input repeats the start of the request before, and so can come from a provider's cache."""

import json
from itertools import pairwise
from os.path import commonprefix

from arcade.providers.registry import ProviderName
from benchmarks.speed.model import GIVE_UP, MODELS, PACE, PUBLISH, Call, Request, serve_model
from benchmarks.speed.product import arcade_run
from benchmarks.speed.table import Row

TURNS = 20


def input_of(request: Request) -> str:
    """In the order in which providers cache it."""
    return json.dumps([*map(request.body.get, ("tools", "system", "instructions")), request.history])


async def repeated_share(provider: ProviderName) -> float:
    inputs: list[str] = []

    def script(request: Request) -> list[Call]:
        inputs.append(input_of(request))
        return [PUBLISH, PACE] if len(inputs) < TURNS else [GIVE_UP]

    async with serve_model(script) as model:
        await arcade_run(model, provider, "team")
    return sum(len(commonprefix(pair)) for pair in pairwise(inputs)) / sum(map(len, inputs))  # noqa: RUF071


async def prefix() -> list[Row]:
    shares = {provider: await repeated_share(provider) for provider in MODELS}
    ours = ", ".join(f"`{provider}` {share:.1%}" for provider, share in shares.items())
    measure = f"Input that repeats the previous request's prefix, {TURNS} turns"
    return [Row(measure, ours, "", "85% or more", min(shares.values()) >= 0.85)]
