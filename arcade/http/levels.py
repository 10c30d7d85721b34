"""Routes that list, preview, measure and take in levels."""

import asyncio
import secrets
from typing import Annotated, Any, Literal

from litestar import Request, get, post
from litestar.params import Parameter

from arcade.errors import BadInput
from arcade.http.uploads import uploaded_file
from arcade.journal.events import Record
from arcade.runs.house import House
from puzzles.files import MAX_FILE_BYTES
from puzzles.registry import FAMILIES
from puzzles.solving import Metric
from puzzles.world import Level

LevelId = Annotated[str, Parameter(max_length=200, description="`family/NAME` or `family/PRESET@SEED`.")]
FORM_BYTES = 10_000
"""What a multipart form may add to its file."""


class LevelCard(Record):
    id: str
    family: str
    title: str
    blurb: str
    par: dict[str, int]
    """The shortest solutions that are known already, by metric."""


class Preview(LevelCard):
    rules: str
    scene: dict[str, Any]
    pictures: dict[str, str]
    """Data URLs, by the hashes that the scene names."""


class Par(Record):
    metric: Metric
    status: Literal["solved", "unsolvable", "unknown"]
    par: int | None
    """Null unless a shortest solution was proved."""


class UploadedLevel(LevelCard):
    number: int
    line: int
    warnings: tuple[str, ...]


class Problem(Record):
    number: int
    line: int
    title: str
    cause: str


class Upload(Record):
    family: str
    ids: list[str]
    levels: list[UploadedLevel]
    problems: list[Problem]


def _card(level: Level) -> dict[str, Any]:
    return {name: getattr(level, name) for name in LevelCard.model_fields}


@get("/api/levels", summary="List the built-in levels, easiest first within a family", sync_to_thread=True)
def list_levels() -> list[LevelCard]:
    return [LevelCard(**_card(level)) for family in FAMILIES.values() for level in family.levels()]


@get("/api/preview", summary="Get a level's rules and opening scene")
async def preview(level: LevelId, house: House) -> Preview:
    return await asyncio.to_thread(_preview, await house.library.find(level))


def _preview(level: Level) -> Preview:
    family = FAMILIES[level.family]
    # A seed that anyone knew would let them undo the shuffle, and see a picture that the level withholds.
    world = family.build(level, secrets.token_hex(16))
    pictures = {one.hash: one.data_url for one in world.scene_pictures}
    return Preview(**_card(level), rules=family.rules, scene=world.scene(world.start), pictures=pictures)


@get("/api/par", summary="Work out the length of a level's shortest solution")
async def par(level: LevelId, house: House, metric: Metric = "moves") -> Par:
    answer = await house.library.par(await house.library.find(level), metric)
    return Par(metric=metric, status=answer.status, par=answer.length if answer.optimal else None)


@post(
    "/api/levels",
    summary="Upload a level file or a photograph",
    description="The body is the file itself, or a multipart form that holds one file.",
    request_max_body_size=MAX_FILE_BYTES + FORM_BYTES,
)
async def upload(
    request: Request[Any, Any, Any],
    house: House,
    name: Annotated[str, Parameter(max_length=300, description="The file's name.")] = "",
    family: Annotated[str | None, Parameter(description="Needed only when the file does not show it.")] = None,
    size: Annotated[int, Parameter(ge=2, le=6, description="Tiles along each side of a photograph.")] = 3,
    reference: Annotated[bool, Parameter(description="Whether players see the finished photograph.")] = True,
) -> Upload:
    data, file_name = await uploaded_file(request)
    collection = await house.library.add(data, name or file_name, family=family or None, size=size, reference=reference)
    levels = [
        UploadedLevel(**_card(one.level), number=one.number, line=one.line, warnings=one.warnings)
        for one in collection.entries
        if one.level
    ]
    problems = [
        Problem(number=one.number, line=one.line, title=one.title, cause=one.problem)
        for one in collection.entries
        if one.problem
    ]
    if not levels:
        causes = " ".join(one.complaint for one in collection.entries[:5])
        raise BadInput(f"No level in the file can be played. {causes}")
    return Upload(family=collection.family, ids=[level.id for level in levels], levels=levels, problems=problems)


ROUTES = [list_levels, preview, par, upload]
