"""A run's events with its pictures, and the JSON Lines file that holds both."""

import asyncio
import base64
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from pydantic import ValidationError

from arcade.errors import BadTrace
from arcade.journal.events import EVENT, FORMAT, Event, Observed, Prompted, RunFinished, RunStarted
from arcade.journal.format1 import upgrade
from arcade.storage.store import Store
from arcade.validation import explain
from puzzles.core.blobs import Blob, read_blob
from puzzles.core.world import Level

MAX_TRACE_BYTES = 256 * 2**20
MAX_EVENTS = 1_500_000
USE_JSON_LINES = "Use the run's JSON Lines file (.jsonl), which its Share menu and arcade export give."


@dataclass(frozen=True)
class Trace:
    events: Sequence[Event]
    """The first is `run_started`."""
    pictures: Mapping[str, Blob]

    @property
    def started(self) -> RunStarted:
        first = self.events[0]
        assert isinstance(first, RunStarted)
        return first

    @property
    def finished(self) -> RunFinished:
        last = self.events[-1]
        if not isinstance(last, RunFinished):
            why = "the trace stops here, before its run has ended. It is cut off, or was saved too early."
            raise BadTrace(why, last.seq)
        return last

    @property
    def seed(self) -> str:
        end = self.finished
        if end.secret_seed is None:
            why = "it has no seed: runs that share it had not ended. Export the run again once they have."
            raise BadTrace(why, end.seq)
        return end.secret_seed

    @property
    def level(self) -> Level:
        record = self.started.level
        sealed = tuple(self.pictures[name] for name in record.sealed if name in self.pictures)
        return Level(record.id, record.family, record.title, "", record.description, sealed, record.par)

    def pictures_named_by(self, event: Event) -> list[str]:
        match event:
            case RunStarted():
                return [value for value in event.scene.values() if is_hash(value)]
            case Prompted():
                return [picture.hash for message in event.messages for picture in message.pictures]
            case Observed():
                return [picture.hash for picture in event.pictures]
            case RunFinished(secret_seed=str()):
                return list(self.started.level.sealed)
        return []

    def as_file(self) -> bytes:
        return "".join(self._lines()).encode()

    def _lines(self) -> Iterator[str]:
        """Each picture is embedded in the first event that names it."""
        written: set[str] = set()
        for event in self.events:
            names = [name for name in self.pictures_named_by(event) if name not in written]
            written.update(names)
            blobs = {name: self.pictures[name].data_url for name in names}
            yield event.model_copy(update={"blobs": blobs}).line() + "\n"


def is_hash(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 64 and not value.strip("0123456789abcdef")


async def load_trace(store: Store, run: str, *, sealed: bool = False) -> Trace:
    """A stored run so far. `sealed` adds the pictures that no player may see yet."""
    lines = await store.lines((await store.summary(run)).id)
    blobs = await store.pictures(run, sealed=sealed)

    def build() -> Trace:
        version = _format_of(lines[0])
        events = [_read_event(line, number, version) for number, line in enumerate(lines, 1)]
        return Trace(events, {name: read_blob("Picture", data) for name, data in blobs.items()})

    return await asyncio.to_thread(build)


def read_trace(data: bytes) -> Trace:
    """Read a file. This checks its form only: see `verify` for the rest."""
    if len(data) > MAX_TRACE_BYTES:
        raise BadTrace(f"The trace is too large: the limit is {MAX_TRACE_BYTES >> 20} MB.")
    if data.startswith(b"PK\x03\x04"):
        raise BadTrace(f"This is a ZIP archive, such as an ATIF export, and cannot be imported. {USE_JSON_LINES}")
    try:
        text = data.decode(json.detect_encoding(data))
    except UnicodeError:
        raise BadTrace("The file is not Unicode text, so it is no trace.") from None
    _refuse_other_files(text)
    lines = [line for line in re.split(r"[\r\n]+", text, maxsplit=MAX_EVENTS + 1) if line.strip()]
    if len(lines) > MAX_EVENTS:
        raise BadTrace(f"The trace is too large: the limit is {MAX_EVENTS:,} events.")
    if not lines:
        raise BadTrace("The file is empty.")
    events: list[Event] = []
    pictures: dict[str, Blob] = {}
    version = _format_of(lines[0])
    for number, line in enumerate(lines, 1):
        event = _read_event(line, number, version)
        if event.seq != number:
            raise BadTrace(f"it is missing or out of order: event {event.seq} stands in its place.", number)
        if isinstance(event, RunStarted) != (number == 1):
            raise BadTrace("a trace has one event that starts its run, and it comes first.", number)
        pictures |= {name: _read_picture(name, url, number) for name, url in event.blobs.items()}
        events.append(event.model_copy(update={"blobs": {}}) if event.blobs else event)
    return Trace(events, pictures)


def _refuse_other_files(text: str) -> None:
    if re.match(r"\s*<(!doctype html|html|!--)", text, re.IGNORECASE):
        raise BadTrace(f"This is a web page, such as an HTML replay: open it in a browser. {USE_JSON_LINES}")
    # In a trace, such words could stand only inside a text, where their quotes are escaped.
    if re.search(r'"schema_version"\s*:\s*"ATIF', text):
        raise BadTrace(f"This is an ATIF file, which is for other trace viewers. {USE_JSON_LINES}")
    if text.strip() and '"seq"' not in text:
        raise BadTrace(f"This file is not a trace. {USE_JSON_LINES}")


def _format_of(first_line: str) -> int:
    found = re.search(r'"format"\s*:\s*(\d{1,9})', first_line)
    if found and int(found[1]) > FORMAT:
        raise BadTrace(
            f"The trace is in format {found[1]}, which is newer than this release reads ({FORMAT}). Upgrade to open it."
        )
    return int(found[1]) if found else FORMAT


def _read_event(line: str, number: int, version: int) -> Event:
    try:
        return upgrade(line) if version == 1 else EVENT.validate_json(line)
    except ValueError as error:
        if isinstance(error, ValidationError) and error.errors()[0]["type"] != "json_invalid":
            raise BadTrace(f"it is not a valid event ({explain(error, skip=1)}).", number) from None
        why = "its line is not one whole JSON object. The file is cut off, reformatted or no trace."
        raise BadTrace(why, number) from None


def _read_picture(name: str, url: str, seq: int) -> Blob:
    try:
        picture = read_blob("Picture", base64.b64decode(url.partition(",")[2], validate=True))
    except ValueError:
        raise BadTrace("it carries a picture that cannot be read.", seq) from None
    if picture.hash != name:
        raise BadTrace("it carries a picture that does not match its hash.", seq)
    return picture
