"""A run as one HTML file that replays offline. It carries the page's own modules, and links them by an import map."""

import base64
import json
import secrets
from collections.abc import Iterable, Iterator
from html import escape
from string import Template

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


def html_file(trace: Trace, review: Iterable[bytes], *, imported: bool) -> Iterator[bytes]:
    """In pieces, as `review` has its JSON. In place of a review, a JSON string may say why there is none."""
    before, after = (Template(part) for part in source("offline.html").split("$run"))
    icon = _data_url("image/svg+xml", source("icon.svg"))
    modules = _modules(trace.started.level.family, trace.started.scene["family"])
    head = before.substitute(
        # Modules inherit it from the script that imports them. Whoever wrote the trace cannot have known it.
        nonce=secrets.token_urlsafe(16),
        title=escape(trace.started.level.title),
        icon=icon,
        styles="".join(map(source, sheets_of(modules))).replace("../icon.svg", icon),
        config=page_config(),
        modules=script_json({"imports": modules}),
        entry=ENTRY,
    )
    yield head.encode(errors="replace")
    # So that no text can end the script element.
    yield from (piece.replace(b"<", rb"\u003c") for piece in _run_json(trace, review, imported=imported))
    yield after.substitute().encode()


def _run_json(trace: Trace, review: Iterable[bytes], *, imported: bool) -> Iterator[bytes]:
    yield f'{{"imported":{json.dumps(imported)},"events":['.encode()
    for number, line in enumerate(trace.lines()):
        yield f"{',' if number else ''}{line}".encode()
    yield b'],"pictures":{'
    for number, (name, picture) in enumerate(trace.pictures.items()):
        yield f'{"," if number else ""}"{name}":"{picture.data_url}"'.encode()
    yield b'},"review":'
    yield from review
    yield b"}"


def _modules(*families: str) -> dict[str, str]:
    """A data URL has no folder, so each import is rewritten to a bare name."""
    own = [renderer_of(family) for family in dict.fromkeys(families) if family in drawn_families()]
    return {name: _data_url("text/javascript", relinked(name)) for name in needed_by(ENTRY, *own, on_demand=True)}


def _data_url(media_type: str, text: str) -> str:
    return f"data:{media_type};base64,{base64.b64encode(text.encode()).decode()}"
