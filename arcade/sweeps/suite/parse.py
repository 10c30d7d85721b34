"""From a suite file's bytes to its TOML. No message quotes a line, since it might hold a key."""

import re
import tomllib
from typing import Any

from arcade.errors import BadInput
from arcade.sweeps.suite.errors import NO_KEYS, is_secret_name
from puzzles.core.world import BadLevel
from puzzles.files.limits import MEGABYTE
from puzzles.files.text import decode

MAX_SUITE_BYTES = MEGABYTE

_API_KEY = re.compile(r"\bsk-(?:(?:ant|proj|or|svcacct)-[\w-]{8}|[A-Za-z0-9]{32})")


def read_toml(data: bytes) -> dict[str, Any]:
    if len(data) > MAX_SUITE_BYTES:
        raise BadInput(f"The file is too large: a suite may have {MAX_SUITE_BYTES // MEGABYTE} MB.")
    try:
        text = decode(data)
    except BadLevel:
        raise BadInput("The file is not plain text. A suite is a TOML file: save it as text in UTF-8.") from None
    if key := _API_KEY.search(text):
        line = text.count("\n", 0, key.start()) + 1
        raise BadInput(f"line {line}: {NO_KEYS}")
    try:
        return tomllib.loads(text)
    except tomllib.TOMLDecodeError as error:
        for number, setting in enumerate(text.split("\n"), 1):
            if "=" in setting and is_secret_name(setting.partition("=")[0].strip()):
                raise BadInput(f"line {number}: {NO_KEYS}") from None
        raise BadInput(f"The file is not valid TOML: {error}.") from None
    except (RecursionError, ValueError):
        raise BadInput("The file has a number too long, or brackets too deep, to be a suite.") from None
