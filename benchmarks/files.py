"""How reading a file grows with its size, and how soon one that is over a limit is refused.

python benchmarks/files.py
"""

import sys
import time
import tracemalloc
from collections.abc import Callable
from contextlib import suppress
from io import BytesIO

from PIL import Image

from puzzles.core.world import BadLevel
from puzzles.files import MAX_FILE_BYTES, limits, read_collection

SMALL, LARGE = 1_000, 10_000
MAX_RATIO = 20
"""Ten times the file should cost ten times as much. Quadratic growth would cost a hundred."""

ROWS = ["##########", "#@ $   . #", *["#  #     #"] * 6, "# $    . #", "##########"]
BOARD = "\n".join(ROWS) + "\n"
XML_ROWS = "".join(f"<L>{row}</L>\n" for row in ROWS)
MAZE = "#########\n#S      #\n" + "# ##### #\n" * 5 + "#      E#\n#########\n"


def slc(count: int) -> str:
    levels = "".join(f'<Level Id="{n}">\n{XML_ROWS}</Level>\n' for n in range(count))
    return f"<SokobanLevels><LevelCollection>\n{levels}</LevelCollection></SokobanLevels>"


SHAPES: dict[str, Callable[[int], str]] = {
    "Sokoban text": lambda count: "".join(f"; {n}\n{BOARD}\n" for n in range(count)),
    "Sokoban run lengths": lambda count: "10#|#@-$3-.-#|6(#2-#5-#|)#-$4-.-#|10#\nTitle: Room\n\n" * count,
    "Sokoban .slc": slc,
    "Mazes": lambda count: f"{MAZE}\n" * count,
    "Klotski": lambda count: "Donkey\nHAAI\nHAAI\nJBBK\nJNOK\nP..Q\ngoal: A 3 1\n\n" * count,
    "TextArena's letters": lambda count: f"{BOARD}\n".translate(str.maketrans("@$. ", "PXO_")) * count,
    "Mazes of 0 and 1": lambda count: f"{MAZE}\n".translate(str.maketrans("# ", "10")) * count,
    "One huge row": lambda count: BOARD + "\n" + "#@$ " * 100 * count + "#",
    "One huge title": lambda count: "word " * 100 * count + "\n" + BOARD,
    "Blank lines": lambda count: "\n" * 90 * count + BOARD,
    "Comment lines": lambda count: "Comment: never ended\n" * 10 * count + BOARD,
    "A board in shreds": lambda count: "#  $ #\n\n" * count + BOARD,
}
TOO_MUCH: dict[str, Callable[[], bytes]] = {
    "bytes": lambda: bytes(MAX_FILE_BYTES + 1),
    "text": lambda: b"#" * (limits.MAX_TEXT_BYTES + 1),
    "lines": lambda: b"#\n" * (limits.MAX_LINES + 1),
    "levels": lambda: b"#####\n#@$.#\n#####\n\n" * (limits.MAX_LEVELS + 1),
    "cells": lambda: (b"#@" + b"#" * 999 + b"\n" + (b"#" * 1001 + b"\n") * 999 + b"\n") * 6,
    "run lengths": lambda: b"999(999#|)#@#\n\n" * 1000,
    "XML entities": lambda: b'<!DOCTYPE a [<!ENTITY a "aa"><!ENTITY b "&a;&a;">]><SokobanLevels>&b;</SokobanLevels>',
    "pixels": lambda: encoded(Image.new("1", (12_000, 12_000)), "PNG"),
}


def encoded(image: Image.Image, kind: str) -> bytes:
    data = BytesIO()
    image.save(data, kind)
    return data.getvalue()


def seconds(data: bytes) -> float:
    """Processor time, which other work on the machine disturbs less than the clock."""
    began = time.process_time()
    with suppress(BadLevel):
        read_collection(data, "benchmark")
    return time.process_time() - began


def megabytes(data: bytes) -> float:
    tracemalloc.start()
    read_collection(data, "benchmark")
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / limits.MEGABYTE


def refusal(data: bytes) -> float:
    began = time.process_time()
    with suppress(BadLevel):
        read_collection(data, "benchmark")
        raise SystemExit("A file that is over a limit was read.")
    return time.process_time() - began


def main() -> int:
    seconds(BOARD.encode())  # Loads the libraries.
    print(f"{'':22}{SMALL:>10,}{LARGE:>10,}{'ratio':>7}{SMALL:>11,}{LARGE:>11,}{'ratio':>7}")
    worst = 0.0
    for shape, write in SHAPES.items():
        small, large = write(SMALL).encode(), write(LARGE).encode()
        brief, long = min(seconds(small) for _ in range(3)), seconds(large)
        light, heavy = megabytes(small), megabytes(large)
        worst = max(worst, long / brief, heavy / light)
        times = f"{brief:8.3f} s{long:8.3f} s{long / brief:7.1f}"
        print(f"{shape:22}{times}{light:8.1f} MB{heavy:8.1f} MB{heavy / light:7.1f}", flush=True)
    photo = encoded(Image.effect_noise((1020, 768), 60).convert("RGB").resize((8160, 6144)), "JPEG")
    print(f"A 50-megapixel JPEG of {len(photo) / limits.MEGABYTE:.0f} MB: {seconds(photo):.2f} s")
    for limit, make in TOO_MUCH.items():
        print(f"Refused for its {limit}: {refusal(make()):.3f} s")
    print(f"The worst ratio is {worst:.1f}; the target is at most {MAX_RATIO}.")
    return 0 if worst <= MAX_RATIO else 1


if __name__ == "__main__":
    sys.exit(main())
