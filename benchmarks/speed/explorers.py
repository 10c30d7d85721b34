"""The wall time of four explorers, beside that of one."""

from benchmarks.speed.model import GIVE_UP, PACE, REPORT, Call, Request, explore, serve_model
from benchmarks.speed.product import arcade_run
from benchmarks.speed.table import Row

LATENCY = 1
EXPLORER_TURNS = 4


async def seconds_exploring(explorers: int) -> float:
    """From the reply that sends them to the lead's next request. The lead's own waits would flatter the ratio."""

    def script(request: Request) -> list[Call]:
        if request.by_explorer:
            return [PACE if request.turn < EXPLORER_TURNS else REPORT]
        return [explore(explorers) if request.turn == 1 else GIVE_UP]

    async with serve_model(script, LATENCY) as model:
        await arcade_run(model, "anthropic", "explorers")
    (_, sent), *theirs, (back, _) = model.calls
    if len(theirs) != explorers * EXPLORER_TURNS:
        raise SystemExit(f"{explorers} explorers made {len(theirs)} calls.")
    return back - sent


async def explorers() -> list[Row]:
    one, four = await seconds_exploring(1), await seconds_exploring(4)
    return [
        Row(
            f"Four explorers, {LATENCY} s model latency",
            f"{four:.2f} s, {four / one:.3f} times",
            f"one explorer: {one:.2f} s",
            "1.15 times or less",
            four / one <= 1.15,
        )
    ]
