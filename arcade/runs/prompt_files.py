"""Prompts in files of this machine. A visitor's request never comes here."""

from pathlib import Path

from arcade.errors import BadInput
from arcade.journal.prompts import MAX_PROMPT
from arcade.levels.files import read_file
from puzzles.core.world import BadLevel
from puzzles.files.text import decode

MAX_BYTES = 4 * MAX_PROMPT + 4
"""What the longest prompt takes in any encoding."""


def read_prompt(path: Path, name: str) -> str:
    """`name` is what an error calls the file."""
    data = read_file(str(path), MAX_BYTES)
    try:
        text = decode(data).strip() if len(data) <= MAX_BYTES else None
    except BadLevel:
        raise BadInput(f"{name} is not plain text. Save the prompt as text in UTF-8.") from None
    if text is None or len(text) > MAX_PROMPT:
        raise BadInput(f"{name} is too long: a prompt may have {MAX_PROMPT:,} characters.")
    if not text:
        raise BadInput(f"{name} is empty.")
    return text
