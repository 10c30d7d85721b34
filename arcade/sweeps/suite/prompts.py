"""A variant's prompts. A suite is a shared file, so it can read nothing but prompts in its own folder."""

import os
from pathlib import Path

from pydantic import ValidationInfo

from arcade.errors import BadInput
from arcade.journal.values import Prompts, is_prompt_file
from arcade.runs.prompt_files import read_prompt
from arcade.sweeps.suite.errors import NO_KEYS, nearest
from arcade.sweeps.suite.parse import API_KEY
from puzzles.core.notation import quoted


class FileText(str):
    """A prompt that remembers its file, to name the variants of a grid."""

    file: str


def prompt_of(value: object, info: ValidationInfo) -> object:
    """The validation context is the suite's folder. A visitor's suite has none, so its prompts are all texts."""
    folder = info.context
    try:
        if isinstance(folder, Path) and isinstance(value, os.PathLike):  # Only Python code can give one.
            return _read(Path(value), Path(value).name)
        if isinstance(folder, Path) and isinstance(value, str) and (is_prompt_file(value) or len(value.split()) == 1):
            return _read(_inside(folder, value.strip()), value.strip())
    except BadInput as error:
        raise ValueError(str(error)) from None
    return Prompts.model_validate({"lead": value}).lead


def _inside(folder: Path, name: str) -> Path:
    shown = quoted(name, 100)
    if "\\" in name:
        raise BadInput("write a path with / in place of \\, on Windows too.")
    root, path = (Path(os.path.realpath(one)) for one in (folder, folder / name))
    if name.startswith("~") or Path(name).is_absolute() or not path.is_relative_to(root):
        raise BadInput(f"{shown} must be a path inside the suite's own folder, because suites are shared.")
    if not is_prompt_file(path.name) or any(part.startswith(".") for part in path.relative_to(root).parts):
        raise BadInput(f"{shown} must be a .md or .txt file that is not hidden.")
    if not os.path.isfile(path):  # noqa: PTH113 Path's own raises for a name that is too long.
        beside = {one.name.lower(): one.name for one in root.glob("*")}
        close = nearest(path.name, beside, 0.8) if path.parent == root else None
        fix = f"Did you mean {beside[close]}?" if close else "A path starts from the suite's own folder."
        raise BadInput(f"there is no file {shown}. {fix}")
    return path


def _read(path: Path, name: str) -> FileText:
    text = FileText(read_prompt(path, name))
    if API_KEY.search(text):
        raise BadInput(f"{name}: {NO_KEYS}")
    text.file = name
    return text
