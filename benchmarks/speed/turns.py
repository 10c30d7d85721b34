"""The time between model calls, beside Inspect AI and a bare SDK loop."""

import json
from importlib.metadata import version
from importlib.util import find_spec
from statistics import median

from arcade.providers.registry import ProviderName
from benchmarks.speed.model import GIVE_UP, PACE, Call, Json, Request, serve_model
from benchmarks.speed.product import arcade_run, python, scratch
from benchmarks.speed.table import Row, ms

PROTOCOLS: dict[ProviderName, str] = {"anthropic": "Anthropic", "compatible": "Chat Completions"}
SHORT, LONG = 50, 500
ROUNDS = 3
FLAT_SECONDS = 0.001
OWN_GROWTH = 1.5
"""The SDK's typed call slows with the history, so the share alone would let the arcade slow as much."""


async def arcade_gaps(provider: ProviderName, turns: int) -> tuple[list[float], Json]:
    """Also gives the first request, for the peers to start from."""
    first: Json = {}

    def script(request: Request) -> list[Call]:
        if request.turn == 1:
            first.update(request.body)
        return [PACE if request.turn < turns else GIVE_UP]

    async with serve_model(script) as model:
        await arcade_run(model, provider, "solo")
    return model.gaps, first


async def peer_gaps(peer: str, provider: ProviderName, turns: int, first: Json) -> list[float]:
    with scratch() as folder:
        (folder / "first.json").write_text(json.dumps(first))
        async with serve_model(lambda _: [PACE]) as model:
            await python("-m", "benchmarks.speed.peers", peer, provider, model.url(provider), str(turns), str(folder))
    if len(model.calls) != turns:
        raise SystemExit(f"{peer} made {len(model.calls)} calls, not {turns}.")
    return model.gaps


async def against_inspect(provider: ProviderName) -> Row:
    ours: list[float] = []
    peers: dict[str, list[float]] = {"sdk": []} | ({"inspect": []} if find_spec("inspect_ai") else {})
    for _ in range(ROUNDS):  # They take turns, so that a busy machine slows all alike.
        gaps, first = await arcade_gaps(provider, SHORT)
        ours += gaps
        for peer, theirs in peers.items():
            theirs += await peer_gaps(peer, provider, SHORT, first)
    measure = f"Between model calls, {SHORT} turns, {PROTOCOLS[provider]}"
    bare, target = f"bare SDK: {ms(median(peers['sdk']))}", "0.5 of Inspect's or less"
    if "inspect" not in peers:
        return Row(measure, ms(median(ours)), f"Inspect AI is not installed; {bare}", target, None)
    ratio = median(ours) / median(peers["inspect"])
    beside = f"Inspect AI {version('inspect-ai')}: {ms(median(peers['inspect']))}; {bare}"
    return Row(measure, f"{ms(median(ours))}, {ratio:.2f} of Inspect's", beside, target, ratio <= 0.5)


async def turns() -> list[Row]:
    return [await against_inspect(provider) for provider in PROTOCOLS]


async def flat() -> list[Row]:
    ours, first = await arcade_gaps("anthropic", LONG)
    bare = await peer_gaps("sdk", "anthropic", LONG, first)
    (early, late), (bare_early, bare_late) = ((median(gaps[:SHORT]), median(gaps[-SHORT:])) for gaps in (ours, bare))
    before, after = early - bare_early, late - bare_late
    return [
        Row(
            f"The first and the last {SHORT} of {LONG} turns",
            f"{ms(early)} and {ms(late)}; over the SDK, {ms(before)} and {ms(after)}",
            f"bare SDK: {ms(bare_early)} and {ms(bare_late)}",
            "our share stays flat",
            after <= before + FLAT_SECONDS and late <= early * OWN_GROWTH,
        )
    ]
