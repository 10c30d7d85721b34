"""Routes that list, preview and measure levels."""

from collections.abc import Callable
from functools import cache
from typing import Annotated, Any, Literal

from litestar import Response, get
from litestar.handlers import HTTPRouteHandler
from litestar.params import Parameter

from arcade.http.downloads import encoded_response
from arcade.journal.values import Record
from arcade.levels.cards import LevelCard, SearchedCard, card_of, searched_card_of
from arcade.quotas import Visitor
from arcade.runs.runtime import Runtime
from puzzles.core.solver import Metric
from puzzles.registry import FAMILIES

LevelId = Annotated[str, Parameter(max_length=200, description="`family/NAME` or `family/PRESET@SEED`.")]
MetricName = Annotated[Metric, Parameter(max_length=40, description="One of the family's `metrics`.")]


class Preview(SearchedCard):
    rules: str
    scene: dict[str, Any]
    """A live level has none until a run starts, so this holds only `family` and `live`."""
    starts_solved: bool
    pictures: dict[str, str]
    """Data URLs, by the hashes that the scene names."""


class Par(Record):
    metric: Metric
    status: Literal["solved", "unsolvable", "unknown"]
    par: int | None
    """Null unless a shortest solution was proved."""
    lower_bound: int | None = None
    """No solution is shorter. Null when there is none, or nothing is proved."""
    upper_bound: int | None = None
    """The length of the shortest solution found. Both bounds equal `par` when that is proved."""


@get("/api/levels", summary="List the built-in levels, easiest first within a family", sync_to_thread=True)
def list_levels() -> list[LevelCard]:
    return [LevelCard(**card_of(level)) for family in FAMILIES.values() for level in family.levels()]


@get("/api/preview", summary="Get a level's rules and opening scene")
async def preview(level: LevelId, runtime: Runtime, visitor: Visitor) -> Response[Preview]:
    found = await runtime.levels.find(visitor, level)
    card = searched_card_of(found, await runtime.levels.proved(found))
    return await encoded_response(visitor, await runtime.levels.preview(visitor, found, card))


@get(
    "/api/par",
    summary="Work out the length of a level's shortest solution",
    description="It stores what its search proves, and never returns a solution. Where a family has a `secret_layout`, "
    "the answer is `unknown`, and each run's review has that run's par. A live level has no par.",
)
async def par(level: LevelId, runtime: Runtime, visitor: Visitor, metric: MetricName = "moves") -> Par:
    answer = await runtime.levels.par(visitor, await runtime.levels.find(visitor, level), metric)
    length = answer.length if answer.optimal else None
    return Par(
        metric=metric, status=answer.status, par=length, lower_bound=answer.lower_bound, upper_bound=answer.length
    )


def _schema_route(name: str, schema: Callable[[], dict[str, Any]]) -> HTTPRouteHandler:
    @get(f"/api/{name}.schema.json", summary=f"Get the JSON Schema of a {name} file", sync_to_thread=True)
    def get_schema() -> dict[str, Any]:
        return schema()

    return get_schema


def schema_routes() -> list[HTTPRouteHandler]:
    return [
        _schema_route(name, cache(schema))
        for family in FAMILIES.values()
        for name, schema in family.json_schemas.items()
    ]
