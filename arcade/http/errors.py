"""Every failure as `{status_code, detail}`, where `detail` is a sentence to show."""

import logging
from typing import Any

from litestar import MediaType, Request, Response
from litestar.exceptions import HTTPException, MethodNotAllowedException, NotFoundException
from litestar.exceptions.http_exceptions import RequestEntityTooLarge
from pydantic import ValidationError

from arcade.errors import BadInput, Conflict, NotFound, NotOwner, OverLimit, SessionFailed, StorageError
from arcade.http.validation import FieldProblem, refusal_of
from arcade.providers.credentials import InvalidCredentials
from arcade.providers.protocol import ProviderError
from arcade.web_assets import page_html
from puzzles.core.world import BadLevel, FamilyError
from puzzles.files import UnclearFamily

STATUSES = {
    NotFound: 404,
    Conflict: 409,
    NotOwner: 403,
    BadInput: 400,
    FamilyError: 500,
    BadLevel: 400,
    InvalidCredentials: 400,
    SessionFailed: 503,
    StorageError: 503,
}

log = logging.getLogger(__name__)


def error_response(request: Request[Any, Any, Any], error: Exception) -> Response[Any]:
    if isinstance(error, NotFoundException) and request.headers.get("accept", "").startswith("text/html"):
        return Response(page_html(), status_code=404, media_type=MediaType.HTML)  # The page says so itself.
    status = next((status for kind, status in STATUSES.items() if isinstance(error, kind)), None)
    detail = str(error)
    headers: dict[str, str] | None = None
    fields: list[FieldProblem] = []
    if isinstance(error, ProviderError):
        status = 502 if error.retryable else 400
    elif isinstance(error, OverLimit):
        status, headers = (413, None) if error.wait is None else (429, {"Retry-After": str(error.wait)})
    elif isinstance(error, NotFoundException):
        status, detail = 404, "There is nothing at this address."  # Litestar's own words can name a path on disk.
    elif isinstance(error, RequestEntityTooLarge):
        limit = request.route_handler.resolve_request_max_body_size() or 0
        size = f"{limit >> 20} MB" if limit >> 20 else f"{limit:,} bytes"
        status, detail = 413, f"The body is too large: the limit is {size}."
    elif _is_invalid(error) and (refusal := refusal_of(request, error)):
        status, (detail, fields) = 400, refusal
    elif isinstance(error, MethodNotAllowedException):
        status, detail, headers = 405, f"This address takes no {request.method} request.", error.headers
    elif isinstance(error, HTTPException):
        status, detail, headers = error.status_code, error.detail, error.headers
    elif isinstance(error, RecursionError):
        status, detail = 400, "The body is nested too deeply."
    elif status is None:
        log.error("%s %s failed", request.method, request.scope.get("path_template"), exc_info=error)
        status, detail = 500, "The arcade hit an error of its own. The log has the details."
    fault = error.fault if isinstance(error, ProviderError | UnclearFamily) else None
    more = {"fault": fault} if fault else {"fields": fields} if fields else {}
    return Response({"status_code": status, "detail": detail, **more}, status_code=status, headers=headers)


def _is_invalid(error: Exception) -> bool:
    if isinstance(error, ValidationError):
        return error.title == "RunConfig"  # A fork's is checked once its parent is known.
    return isinstance(error, HTTPException) and error.status_code == 400
