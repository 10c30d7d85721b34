"""What the doctor asks a model. It is short, so that an expensive model can answer under the cap."""

import io
import random
import re
from collections.abc import Sequence

from PIL import Image

from puzzles.core.blobs import Picture

SYSTEM = "Be brief."
COUNT = "Count from one to thirty in words, then call act again with the same moves."
COUNT_ONLY = "Count from one to thirty in words."
COLOURS = {
    "red": (220, 0, 0),
    "green": (0, 170, 0),
    "blue": (0, 0, 230),
    "yellow": (255, 235, 0),
    "black": (0, 0, 0),
    "white": (255, 255, 255),
}
SQUARES = 4
CELL = 96
NAME_COLOURS = (
    f"Call no tool. Name the colours of the picture's {SQUARES} squares, from left to right, and say nothing else. "
    f"Each is one of: {', '.join(COLOURS)}."
)
TABLE_AGAIN = "Reply with the word ready."


def ask_for_moves(moves: str) -> str:
    return f"Call act with the moves {moves}."


def random_moves() -> str:
    return "".join(random.choices("udlr", k=5))


def random_colours() -> list[str]:
    """A guess is right once in 360 times."""
    return random.sample(list(COLOURS), SQUARES)


def squares(colours: Sequence[str]) -> Picture:
    image, margin, data = Image.new("RGB", (CELL * len(colours), CELL), "gray"), CELL // 8, io.BytesIO()
    for place, name in enumerate(colours):
        image.paste(COLOURS[name], (place * CELL + margin, margin, (place + 1) * CELL - margin, CELL - margin))
    image.save(data, "PNG")
    return Picture.read("The picture:", data.getvalue())


def colours_in(text: str) -> list[str]:
    return list(dict.fromkeys(re.findall(rf"\b(?:{'|'.join(COLOURS)})\b", text.lower())))


def table(tokens: int) -> str:
    """New each time, so that no earlier call has cached it.

    A call is reserved at a token for each byte. Digits between commas come near that, and prose is at a quarter.
    """
    rows = (",".join(random.choices("0123456789", k=20)) for _ in range(tokens // 40))
    return "\n".join(["Here is a table of test data.", *rows, TABLE_AGAIN])
