"""From a suite file's bytes to its TOML. No message quotes a line, since it might hold a key."""

import re
import tomllib
from typing import Any

from arcade.errors import BadInput
from arcade.journal.prompts import API_KEY
from arcade.sweeps.suite.errors import NO_KEYS, is_secret_name
from puzzles.core.world import BadLevel
from puzzles.files.limits import MEGABYTE
from puzzles.files.text import decode

MAX_SUITE_BYTES = MEGABYTE
MAX_KEY_PARTS = 32
"""Of a dotted key, which `tomllib` reads in quadratic time and memory."""

_LONG_KEY = re.compile(rf"""(?>\.[ \t]*(?:[\w-]+|"(?:[^"\\\n]|\\.)*"|'[^'\n]*')[ \t]*){{{MAX_KEY_PARTS}}}""")


def read_toml(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_SUITE_BYTES:
        raise BadInput(f"The file is too large: a suite may have {MAX_SUITE_BYTES // MEGABYTE} MB.")
    try:
        text = decode(data)
    except BadLevel:
        raise BadInput("The file is not plain text. A suite is a TOML file: save it as text in UTF-8.") from None
    if key := API_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise BadInput(f"line {line}: {NO_KEYS}")
    if _LONG_KEY.search(text):
        raise BadInput(f"The file has a key too deep to be a suite's: the limit is {MAX_KEY_PARTS} parts.")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        for number, setting in enumerate(text.split("\n"), 1):
            if "=" in setting and is_secret_name(setting.partition("=")[0].strip()):
                raise BadInput(f"line {number}: {NO_KEYS}") from None
        raise BadInput(f"The file is not valid TOML: {error}.") from None
    except (RecursionError, ValueError):
        raise BadInput("The file has a number too long, or brackets too deep, to be a suite.") from None
