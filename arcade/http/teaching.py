"""The route that lets a class watch searches."""

from typing import Annotated, Any, cast

from litestar import Request, Response, get
from litestar.params import Parameter

from arcade.http.levels import LevelId
from arcade.levels.comparisons import comparison_json
from arcade.levels.memo import Memo
from arcade.runs.house import House
from puzzles.recording import Comparison

REMEMBERED = 12
"""Enough for a lesson that a whole class follows. An answer can be two megabytes."""


@get("/api/searches", summary="Get every step of four searches of a small level")
async def searches(
    request: Request[Any, Any, Any],
    level: LevelId,
    house: House,
    prune: Annotated[bool, Parameter(description="Whether the searches keep off dead squares.")] = True,
) -> Response[Comparison]:
    found = await house.library.find(level)
    memo: Memo[bytes] = request.app.state.setdefault("comparisons", Memo(REMEMBERED))
    encoded = await memo.get((level, prune), lambda: house.workers.run(comparison_json, found, prune))
    # Bytes are sent as they are, so the event loop never walks the nodes.
    return Response(cast("Comparison", encoded))


ROUTES = [searches]
