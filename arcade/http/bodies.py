"""Request bodies that are not strict JSON: a file, or a model's tool arguments."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from litestar import Request
from litestar.datastructures import UploadFile
from litestar.exceptions import ClientException, HTTPException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge

from arcade.agents.tools.loose_json import BadJson, read_json
from arcade.errors import BadInput
from arcade.quotas import MEGABYTE

UPLOAD_SECONDS = 300


class ToolRequest(Request[Any, Any, Any]):
    """A harness may post a tool's arguments just as its model wrote them."""

    async def json(self) -> Any:
        try:
            value = read_json((await self.body()).decode())
            return read_json(value) if isinstance(value, str) else value
        except (BadJson, UnicodeDecodeError) as fault:
            raise BadInput(f"The call was not run ({fault}). The body is a JSON object of arguments.") from None


@asynccontextmanager
async def uploaded_file(request: Request[Any, Any, Any]) -> AsyncIterator[tuple[bytes, str]]:
    """The body itself, or the one file of a multipart form, with its name if it has one. It counts while it is held."""
    visitor, most = request.state.visitor, request.route_handler.resolve_request_max_body_size() or 0
    visitor.check("storage_mb")
    if request.content_length is None and visitor.quotas.settings:
        raise HTTPException("Send the file with a Content-Length.", status_code=411)
    # Litestar refuses a body that is too large for the route as soon as it is read.
    size = 0 if (request.content_length or 0) > most else request.content_length or 0
    with visitor.holding("upload_mb", size / MEGABYTE):
        try:
            async with asyncio.timeout(UPLOAD_SECONDS):
                file = await _read(request)
        except TimeoutError:
            raise HTTPException(f"The file did not arrive within {UPLOAD_SECONDS} s.", status_code=408) from None
        yield file


async def _read(request: Request[Any, Any, Any]) -> tuple[bytes, str]:
    if request.content_type[0] != "multipart/form-data":
        return await request.body(), ""
    try:
        parts = [part for _, part in (await request.form()).multi_items()]
    except RequestEntityTooLarge:
        raise
    except ClientException:
        raise BadInput("The form is cut off or badly encoded. Send it again, or send the file as the body.") from None
    if len(parts) != 1 or not isinstance(parts[0], UploadFile):
        raise BadInput("The form must hold one file and nothing else. Options go in the query.")
    return await parts[0].read(), parts[0].filename
