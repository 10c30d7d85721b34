"""Routes for the builder page. They store nothing, and none of them reads a run or its secret seed."""

import asyncio
from collections.abc import Callable
from functools import partial
from typing import Annotated, Any, TypeVar

from litestar import Request, get, post
from litestar.params import Parameter

from arcade import pools
from arcade.errors import BadInput, NotFound
from arcade.http.bodies import spooled_upload
from arcade.http.routes.levels import LevelId
from arcade.quotas import MEGABYTE, Visitor
from arcade.runs.runtime import Runtime
from puzzles.core.notation import quoted
from puzzles.files.editing import DraftCheck, DraftFormat, DraftText, Editor
from puzzles.files.formats import text_formats
from puzzles.registry import family_of, is_upload

T = TypeVar("T")

MAX_DRAFT_BYTES = MEGABYTE
"""More than a level may have, so that a draft which has grown too large can still be opened and cut down."""
DRAFT_SECONDS = 30

FamilyName = Annotated[str, Parameter(max_length=80, description="A family that has a builder.")]


def _editor(family: str) -> Editor:
    found = text_formats().get(family)
    if not found or not found.editor:
        raise NotFound(f"There is no builder for {quoted(family)} levels.")
    return found.editor()


async def _with_body(
    request: Request[Any, Any, Any], visitor: Visitor, pool: pools.Pool, job: Callable[[bytes], T]
) -> T:
    async with spooled_upload(request) as (file, _), pool.slot(visitor):
        data = await asyncio.to_thread(file.read_bytes)
        try:
            return await asyncio.wait_for(pool.workers.run(partial(job, data)), DRAFT_SECONDS)
        except TimeoutError:
            raise BadInput(f"The draft could not be checked in {DRAFT_SECONDS} s. Make it smaller.") from None


@get("/api/builder/{family:str}", summary="Get the format of a family's drafts", sync_to_thread=True)
def draft_format(family: FamilyName) -> DraftFormat:
    return _editor(family).describe()


@get(
    "/api/builder/{family:str}/source",
    summary="Get the file of a built-in or fresh level",
    description="It holds no run's secrets. An uploaded level is refused, since its author may have fixed its answers.",
)
async def draft_source(family: FamilyName, level: LevelId, runtime: Runtime, visitor: Visitor) -> DraftText:
    editor = await asyncio.to_thread(_editor, family)
    if is_upload(level):
        raise BadInput("An uploaded level can be edited only from its file. Import that file.")
    found = await runtime.levels.find(visitor, level)
    if family not in (found.family, family_of(found).base):
        raise BadInput(f"{quoted(level, 60)} is a level of another family.")
    return editor.source(found)


@post(
    "/api/builder/{family:str}/read",
    summary="Read a file as a draft, whatever its faults",
    description="The body is the file itself, in any encoding that an upload may have.",
    request_max_body_size=MAX_DRAFT_BYTES,
    status_code=200,
)
async def read_draft(request: Request[Any, Any, Any], family: FamilyName, visitor: Visitor) -> DraftText:
    editor = await asyncio.to_thread(_editor, family)
    return await _with_body(request, visitor, pools.LEVELS, editor.read)


@post(
    "/api/builder/{family:str}/check",
    summary="Check a draft: its faults, what cannot be reached, and a shortest solution",
    description="The body is the file itself. A draft with faults is answered with them, and is not refused.",
    request_max_body_size=MAX_DRAFT_BYTES,
    status_code=200,
)
async def check_draft(request: Request[Any, Any, Any], family: FamilyName, visitor: Visitor) -> DraftCheck:
    editor = await asyncio.to_thread(_editor, family)
    return await _with_body(request, visitor, pools.PARS, editor.check)
