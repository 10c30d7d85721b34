"""A run as one HTML file that replays offline. It carries the page's own modules, and links them by an import map."""

import base64
import secrets
from html import escape
from string import Template

from pydantic import BaseModel

from arcade.traces.trace import Trace
from arcade.web_assets import (
    drawn_families,
    needed_by,
    page_config,
    relinked,
    renderer_of,
    script_json,
    sheets_of,
    source,
)

ENTRY = "offline.js"


def html_file(trace: Trace, review: BaseModel | str, *, imported: bool) -> bytes:
    """In place of a review, a sentence may say why there is none."""
    run = {
        "events": [event.model_dump(mode="json") for event in trace.events],
        "pictures": {name: picture.data_url for name, picture in trace.pictures.items()},
        "review": review if isinstance(review, str) else review.model_dump(mode="json"),
        "imported": imported,
    }
    icon = _data_url("image/svg+xml", source("icon.svg"))
    modules = _modules(trace.started.scene["family"])
    page = Template(source("offline.html")).substitute(
        # Modules inherit it from the script that imports them. Whoever wrote the trace cannot have known it.
        nonce=secrets.token_urlsafe(16),
        title=escape(trace.started.level.title),
        icon=icon,
        styles="".join(map(source, sheets_of(modules))).replace("../icon.svg", icon),
        config=page_config(),
        modules=script_json({"imports": modules}),
        entry=ENTRY,
        run=script_json(run),
    )
    return page.encode(errors="replace")


def _modules(family: str) -> dict[str, str]:
    """A data URL has no folder, so each import is rewritten to a bare name."""
    own = [renderer_of(family)] if family in drawn_families() else []
    return {name: _data_url("text/javascript", relinked(name)) for name in needed_by(ENTRY, *own, on_demand=True)}


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"
