"""Identifies a plug-in's code, so that results from before and after an edit are never pooled."""

import ast
import hashlib
import sys
from collections.abc import Collection, Iterator
from contextlib import suppress
from pathlib import Path

SUFFIXES = (".py", ".md", ".txt", ".j2", ".jinja")
"""Code and prompts. Results and caches that a plug-in writes must not change its identity."""


def code_hash(module: str, installed: Collection[Path]) -> str:
    """Of an imported module's top-level module or package, and of its neighbours that it imports, directly or not."""
    top = sys.modules[module.partition(".")[0]]
    folder = Path(next(iter(getattr(top, "__path__", [top.__file__ or ""])))).parent
    names, digest = [top.__name__], hashlib.sha256()
    # A regular install lies among other packages' files, and an editable one does not.
    is_regular = any(file in installed for file in _files(folder, top.__name__))
    for name in names:
        for file in _files(folder, name):
            if not is_regular or file in installed:
                digest.update((text := file.read_text(encoding="utf-8", errors="replace")).encode() + b"\0")
                names += sorted(set(_imports(text) if file.suffix == ".py" else ()) - set(names))
    return digest.hexdigest()[:8]


def _files(folder: Path, name: str) -> list[Path]:
    found = [folder / f"{name}.py", *sorted((folder / name).rglob("*"))]
    return [file for file in found if file.suffix in SUFFIXES and file.is_file()]


def _imports(source: str) -> Iterator[str]:
    with suppress(SyntaxError):
        for node in ast.walk(ast.parse(source)):
            if isinstance(node, ast.Import):
                yield from (alias.name.partition(".")[0] for alias in node.names)
            elif isinstance(node, ast.ImportFrom) and node.module and not node.level:
                yield node.module.partition(".")[0]
