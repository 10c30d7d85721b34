"""Strips what mail programs and forums put around a board. Every line keeps its number."""

import re

from puzzles.files.rows import LOWER_WORD

_QUOTED_RUN = re.compile(r"^(?:[^\n]{0,200} wrote: *\n\n?)?(?:[ \t]{0,8}>[^\n]*(?:\n|\Z)){2,}", re.MULTILINE)
_MARKS = re.compile(r"[ \t]{0,8}>(?: ?>)*")
_ESCAPED_MARKS = re.compile(r"^(?:[ \t]{0,8}&gt;)+", re.MULTILINE)
_TAG = re.compile(r"\[/?(?:code|pre|quote|tt)(?:=[^\]\n]{0,80})?\]|</?(?:code|pre)>", re.IGNORECASE)


def unquoted(content: str) -> str:
    content = _TAG.sub("", content) if "[" in content or "<" in content else content
    if "&gt;" in content:
        content = _ESCAPED_MARKS.sub(lambda marks: marks[0].replace("&gt;", ">"), content)
    return _QUOTED_RUN.sub(_unquote, content) if ">" in content else content


def _unquote(run: re.Match[str]) -> str:
    lines = [line[marks.end() :] if (marks := _MARKS.match(line)) else "" for line in run[0].split("\n")]
    drawn = [line for line in lines if line.strip() and not LOWER_WORD.search(line)]
    if not drawn:
        return run[0]
    # Some programs put no space after the mark, and then a row's first space is floor.
    if all(line.startswith(" ") for line in drawn):
        lines = [line.removeprefix(" ") for line in lines]
    return "\n".join(lines)
