"""A run's events with its pictures. Both may be read from a file or a database as they are needed."""

import re
from abc import abstractmethod
from collections.abc import Callable, Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import islice
from typing import Any

from pydantic import ValidationError

from arcade.errors import BadTrace
from arcade.journal.events import EVENT, FORMAT, Event, Moved, Observed, Prompted, RunFinished, RunStarted
from arcade.journal.format1 import upgrade
from arcade.validation import explain
from puzzles.core.blobs import Blob, read_blob
from puzzles.core.world import Level

NAMING_PICTURES = frozenset({"run_started", "prompted", "observed", "moved", "run_finished"})
"""The types of the events that can name a picture."""
_validate_event = EVENT.validator.validate_json


class EventStream(Sequence[Event]):
    """Events that are read again for each pass over them. Only the first and the last are quick to index."""

    def __init__(self, first: Event, last: Event) -> None:
        self._ends = {0: first, last.seq - 1: last}
        self._length = last.seq

    @abstractmethod
    def lines(self) -> Iterator[str]:
        """Each event as it is stored."""

    def __iter__(self) -> Iterator[Event]:
        return map(read_event, self.lines(), range(1, self._length + 1))

    def __len__(self) -> int:
        return self._length

    def __getitem__(self, index: Any) -> Any:
        at = range(self._length)[index]
        if isinstance(at, range):
            return list(self)[index]
        return self._ends[at] if at in self._ends else next(islice(self, at, None))


class LazyPictures(Mapping[str, Blob]):
    """By hash. Each is read when it is asked for."""

    def __init__(self, names: Collection[str], read: Callable[[str], bytes]) -> None:
        self._names = names
        self._read = read

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __getitem__(self, name: str) -> Blob:
        if name not in self._names:
            raise KeyError(name)
        return read_blob("Picture", self._read(name))

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


@dataclass(frozen=True)
class Trace:
    events: Sequence[Event]
    """The first is `run_started`. They may be an `EventStream`, so iterate over them, and do not slice them."""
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

    @cached_property
    def level(self) -> Level:
        record = self.started.level
        sealed = tuple(self.pictures[name] for name in record.sealed if name in self.pictures)
        return Level(record.id, record.family, record.title, "", record.description, sealed, record.par)

    def pictures_named_by(self, event: Event) -> list[str]:
        match event:
            case Prompted():
                return [picture.hash for message in event.messages for picture in message.pictures]
            case Observed():
                return [picture.hash for picture in event.pictures]
            case Moved(scene_hash=str(), patch={"screenshot": str(name)}):
                return [name]
            case RunStarted():
                return [value for value in event.scene.values() if is_hash(value)]
            case RunFinished(secret_seed=str()):
                return list(self.started.level.sealed)
        return []

    def in_memory(self) -> "Trace":
        return Trace(list(self.events), dict(self.pictures))

    def lines(self) -> Iterator[str]:
        """Each event as it is stored."""
        return self.events.lines() if isinstance(self.events, EventStream) else (one.line() for one in self.events)

    def file_lines(self) -> Iterator[bytes]:
        """As JSON Lines. Each picture is embedded in the first event that names it."""
        written: set[str] = set()
        for seq, line in enumerate(self.lines(), 1):
            if len(written) < len(self.pictures) and (seq in (1, len(self.events)) or 'hash"' in line):
                event = read_event(line, seq)
                names = [name for name in self.pictures_named_by(event) if name not in written]
                written.update(names)
                blobs = {name: self.pictures[name].data_url for name in names}
                yield event.model_copy(update={"blobs": blobs}).line().encode() + b"\n"
            else:
                yield line.encode() + b"\n"

    def as_file(self) -> bytes:
        return b"".join(self.file_lines())


def is_hash(value: Any) -> bool:
    return isinstance(value, str) and len(value) == 64 and not value.strip("0123456789abcdef")


def read_event(line: str, number: int, version: int = FORMAT) -> Event:
    try:
        event: Event = upgrade(line) if version == 1 else _validate_event(line)
    except ValueError as error:
        if isinstance(error, ValidationError) and error.errors()[0]["type"] != "json_invalid":
            raise BadTrace(f"it is not a valid event ({explain(error, skip=1)}).", number) from None
        why = "its line is not one whole JSON object. The file is cut off, reformatted or no trace."
        raise BadTrace(why, number) from None
    return event


def format_of(first_line: str) -> int:
    found = re.search(r'"format"\s*:\s*(\d{1,9})', first_line)
    if found and int(found[1]) > FORMAT:
        raise BadTrace(
            f"The trace is in format {found[1]}, which is newer than this release reads ({FORMAT}). Upgrade to open it."
        )
    return int(found[1]) if found else FORMAT
