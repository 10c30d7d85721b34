"""A file in a request."""

from typing import Any

from litestar import Request
from litestar.datastructures import UploadFile

from arcade.errors import BadInput


async def uploaded_file(request: Request[Any, Any, Any]) -> tuple[bytes, str]:
    """The body itself, or the one file of a multipart form, with its name if it has one."""
    if request.content_type[0] != "multipart/form-data":
        return await request.body(), ""
    parts = [part for _, part in (await request.form()).multi_items()]
    if len(parts) != 1 or not isinstance(parts[0], UploadFile):
        raise BadInput("The form must hold one file and nothing else. Options go in the query.")
    return await parts[0].read(), parts[0].filename
