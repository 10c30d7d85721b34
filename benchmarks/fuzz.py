"""Fuzzes one parser with atheris: `python -m benchmarks.fuzz levels|moves|traces CORPUS -max_total_time=180`.

Any exception but the parser's own refusal is a finding. libFuzzer saves its input, and takes the other arguments.
"""

import io
import json
import random
import sys
from collections.abc import Iterator
from contextlib import suppress
from importlib import import_module
from io import BytesIO
from pathlib import Path
from typing import Any

from PIL import ExifTags, Image

atheris = import_module("atheris")
with atheris.instrument_imports(include=["puzzles", "arcade"]):
    from arcade.errors import BadTrace
    from arcade.journal.totals import RunTotals
    from arcade.traces.export import write_atif_archive
    from arcade.traces.file import read_trace
    from arcade.traces.verify import verify
    from puzzles.core.resources import read_catalog
    from puzzles.core.workspace import Workspace
    from puzzles.core.world import BadLevel
    from puzzles.files import read_collection
    from puzzles.registry import FAMILIES, pure_families

    # These load on first use, which would be too late to be instrumented.
    FORMATS = [
        load() for family in pure_families().values() for load in (family.text_format, family.photo_format) if load
    ]
    WORLDS = [family.build(family.levels()[1], "seed") for family in pure_families().values()]

ROOT = Path(__file__).parents[1]
ODD_VALUES: list[object] = [None, True, 0, -1, 2, 99, 2**31, 2**63, 10**400, 0.5, 1e308, [], {}, [[]]]
ODD_VALUES += ["", "\0", "lead", "explorer-9"]
ODD_VALUES += ["0001-01-01T00:00:00+23:00", "9999-12-31T23:59:59-23:00", "0" * 64, "\N{SUPERSCRIPT TWO}", *FAMILIES]


def levels(data: bytes) -> None:
    with suppress(BadLevel):
        for entry in read_collection(data, "fuzz.txt").entries[:5]:
            if level := entry.level:
                world = FAMILIES[level.family].build(level, "seed")
                json.dumps([level.title, world.scene(world.start), world.render_text(world.start)])
                world.observe(world.start).text.encode()


def moves(data: bytes) -> None:
    for world in WORLDS:
        played = Workspace(world, world.start).play(data.decode(errors="replace"))
        assert not played.moves or tuple(world.parse(world.format_moves(played.moves))) == played.moves


def traces(data: bytes) -> None:
    with suppress(BadTrace):
        trace = read_trace(data)
        verify(trace)
        RunTotals(trace.events).latest.timestamp()
        write_atif_archive(trace, io.BytesIO())
        assert read_trace(trace.as_file()).events == trace.events


def _places(value: Any) -> Iterator[tuple[Any, Any]]:
    for key in value if isinstance(value, dict) else range(len(value)) if isinstance(value, list) else ():
        yield value, key
        if key not in ("tools", "blobs"):
            yield from _places(value[key])


def change_a_value(data: bytes, longest: int, seed: int) -> bytes:
    """Changing bytes alone seldom gets past the JSON parser, and so never reaches the rules."""
    chance = random.Random(seed)
    with suppress(ValueError, IndexError, TypeError):
        events = [json.loads(line) for line in data.splitlines()]
        holder, key = chance.choice(list(_places(chance.choice([events[0], chance.choice(events)]))))
        match chance.randrange(6):
            case 0:
                del holder[key]
            case 1:
                events.insert(chance.randrange(1, len(events)), dict(events.pop(chance.randrange(1, len(events)))))
                events = [event | {"seq": seq} for seq, event in enumerate(events, 1)]
            case 2 if isinstance(holder[key], str):
                holder[key] = atheris.Mutate(holder[key].encode()[:999] or b" ", 999).decode(errors="replace")
            case 3:
                raise ValueError
            case _:
                holder[key] = chance.choice(ODD_VALUES)
        return "\n".join(map(json.dumps, events)).encode()[:longest]
    return bytes(atheris.Mutate(data, longest))


def seeds(target: str) -> Iterator[bytes]:
    if target == "levels":
        for family in ("sokoban", "maze", "klotski"):
            catalog = read_catalog(f"puzzles.families.{family}")
            yield from (f"; {name}\n{one['board']}".encode() for name, one in catalog["levels"].items())
        for kind in ("JPEG", "PNG", "WEBP"):
            photo, exif = BytesIO(), Image.Exif()
            exif[ExifTags.Base.Orientation] = 6
            Image.radial_gradient("L").convert("RGB").save(photo, kind, exif=exif, quality=5)
            yield photo.getvalue()
        yield b"Title: Packed\n5#|#@$.#|5#\nSolution: R"
        yield b'<SokobanLevels><Level Id="1"><L>#####</L><L>#@$.#</L><L>#####</L></Level></SokobanLevels>'
    elif target == "moves":
        yield from (b"3r2(dl)", b"up, left", b"B:dl A:r", b"T1:0,1 T2:tray", b"10,10>200,200")
    else:
        for file in ROOT.glob("tests/fixtures/*/*.jsonl"):
            # A built-in level is compared with the known one, which would hide the rest from a changed description.
            yield from (file.read_bytes(), file.read_bytes().replace(b'"level":{"id":"', b'"level":{"id":"own-'))


if __name__ == "__main__":
    target, corpus = sys.argv.pop(1), Path(sys.argv[1])
    corpus.mkdir(parents=True, exist_ok=True)
    for number, sample in enumerate(seeds(target)):
        (corpus / f"seed-{number}").write_bytes(sample)
    mutator = change_a_value if target == "traces" else None
    atheris.Setup(sys.argv, {"levels": levels, "moves": moves, "traces": traces}[target], custom_mutator=mutator)
    atheris.Fuzz()
