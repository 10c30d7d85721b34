"""From a suite file's bytes to its TOML. No message quotes a line, since it might hold a key."""

import re
import tomllib
from itertools import chain
from typing import Any

from arcade.errors import BadInput
from arcade.sweeps.suite.errors import NO_KEYS, is_secret_name
from puzzles.core.world import BadLevel
from puzzles.files.limits import MEGABYTE
from puzzles.files.text import decode

MAX_SUITE_BYTES = MEGABYTE

_API_KEY = re.compile(r"\bsk-(?:(?:ant|proj|or|svcacct)-[\w-]{8}|[A-Za-z0-9]{32})")
_PLACE = re.compile(r"(.*) \(at (?:line (\d+), column (\d+)|end of document)\)", re.DOTALL)
_ASSIGNMENT = re.compile(r"\s*(?:export )?([A-Za-z_][\w-]{0,40})\s*[=:]")
_STRING_OR_COMMENT = re.compile(r""""[^"]*"|'[^']*'|#.*""")
# What a line looks like once its strings are emptied, and the likely fix.
_SLIPS = (
    (r"[\u2018\u2019\u201c-\u201e]", 'Replace the curly quotes with straight ones: "like this".'),
    (r"^\s*(```|~~~)", "Remove this line of Markdown."),
    (r"^\s*\[+\s*models\.[^\"]*:", 'Put the agent in quotes, as in [models."anthropic:claude-haiku-5-5"].'),
    (r"[$\u20ac\u00a3]|\d\s*(?i:usd|dollars)", "Write the number alone, as in 5.00. It is in US dollars."),
    (r"^\s*([\w-]+|\"\")\s*:|^\s*\{", 'A suite is TOML, not YAML or JSON. Write key = "value".'),
    (r"=\s*(\d+(,\d+)+|\.\d+|\d+\.)\s*$", "Write a number as 0.50 or 500000, with no comma."),
    (r"^\s*(//|;)", "A comment starts with #."),
    (r"\"\"\s*\"\"", "Put a comma between the items."),
    (r"=\s*\"\"\s*,", 'Put a list in square brackets: ["one", "two"].'),
    (r"^[^\"]*(\"\"[^\"]*)*\"[^\"]*$", "Close the quotes."),
    (r"(=|=\s*\[|,)\s*[A-Za-z][^=]*$", 'Put text in quotes: "like this".'),
)
# By some words of the parser's own message.
_USUAL_FIXES = {
    "Unclosed array": "A comma or a ] is missing, here or on the line before.",
    "Unclosed inline table": "A comma or a } is missing. What stands in braces goes on one line.",
    "declaration": "A table's line is its name in square brackets, as in [limits].",
    "Unterminated string": "Close the quotes, here or on a line before.",
    "character '": "Remove the control character, or close the quotes.",
}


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
        raise BadInput(_explain(str(error), text.rstrip().split("\n"))) from None
    except (RecursionError, ValueError):
        raise BadInput("The file has a number too long, or brackets too deep, to be a suite.") from None


def _explain(error: str, lines: list[str]) -> str:
    place = _PLACE.fullmatch(error)
    why = place[1][:200] if place else error[:200]
    number = min(int(place[2]), len(lines)) if place and place[2] else len(lines)
    line = lines[number - 1][:2_000]
    key = _ASSIGNMENT.match(line)
    if key and is_secret_name(key[1]):
        return f"line {number}: {NO_KEYS}"
    return f"line {number}{f' ({key[1]})' if key else ''} is not valid TOML. {_fix(why, line)}"


def _fix(why: str, line: str) -> str:
    if why.startswith(("Cannot overwrite", "Cannot declare", "Duplicate")):
        return "It is given twice: keep one."
    if "\\" in line.partition("#")[0]:
        return "Write a path with / in place of \\, on Windows too."
    bare = _STRING_OR_COMMENT.sub(lambda found: "" if found[0].startswith("#") else '""', line)
    fixes = (fix for slip, fix in _SLIPS if re.search(slip, bare))
    usual = (fix for words, fix in _USUAL_FIXES.items() if words in why)
    return next(chain(fixes, usual), 'Write each setting on a line of its own, as key = "text" or key = 5.')
