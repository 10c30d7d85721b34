"""A variant's prompts. A suite is a shared file, so it can read nothing but prompts in its own folder."""

import os
from pathlib import Path

from pydantic import ValidationInfo, ValidatorFunctionWrapHandler

from arcade.errors import BadInput
from arcade.journal.prompts import is_prompt_file
from arcade.levels.files import exists
from arcade.runs.prompt_files import read_prompt
from arcade.sweeps.suite.errors import nearest
from puzzles.core.notation import quoted


class FileText(str):
    """A prompt that remembers its file, to name the variants of a grid."""

    file: str


def prompt_of(value: object, check_text: ValidatorFunctionWrapHandler, info: ValidationInfo) -> object:
    """The validation context is the suite's folder. A visitor's suite has none, so its prompts are all texts."""
    folder = info.context
    try:
        if isinstance(folder, Path) and isinstance(value, os.PathLike):  # Only Python code can give one.
            name, path = Path(value).name, Path(value)
        elif isinstance(folder, Path) and isinstance(value, str) and _names_a_file(folder, name := value.strip()):
            path = _inside(folder, name)
        else:
            return check_text(value)
        text = FileText(check_text(read_prompt(path, name)))
    except BadInput as error:
        raise ValueError(str(error)) from None
    text.file = name
    return text


def _names_a_file(folder: Path, text: str) -> bool:
    return is_prompt_file(text) or len(text.split()) == 1 or (bool(text) and exists(str(folder / text)))


def _inside(folder: Path, name: str) -> Path:
    shown = quoted(name, 100)
    if "\\" in name:
        raise BadInput("write a path with / in place of \\, on Windows too.")
    root, path = (Path(os.path.realpath(one)) for one in (folder, folder / name))
    if name.startswith("~") or Path(name).is_absolute() or not path.is_relative_to(root):
        raise BadInput(f"{shown} must be a path inside the suite's own folder, because suites are shared.")
    if path.suffix.lower() not in (".md", ".txt") or any(part.startswith(".") for part in path.relative_to(root).parts):
        raise BadInput(f"{shown} must be a .md or .txt file that is not hidden.")
    if not os.path.isfile(path):  # noqa: PTH113 Path's own raises for a name that is too long.
        beside = {one.name.lower(): one.name for one in root.glob("*")}
        close = nearest(path.name, beside, 0.8) if path.parent == root else None
        fix = f"Did you mean {beside[close]}?" if close else "A path starts from the suite's own folder."
        raise BadInput(f"there is no file {shown}. {fix}")
    return path
