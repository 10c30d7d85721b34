"""Turns a search function into a script that runs by itself in a sandbox, where this package does not exist.

The script holds the source, comments included, of just the definitions that the function needs. The modules involved
must use `from ... import name` without `as`, and must not give one name two meanings.
"""

import ast
import inspect
from collections import defaultdict
from collections.abc import Callable
from functools import cache
from importlib import import_module
from typing import NamedTuple

from puzzles.family import Strategy
from puzzles.world import Board


class Definition(NamedTuple):
    source: str
    uses: frozenset[str]


class Import(NamedTuple):
    module: str


def strategy(name: str, question: str, search: Callable[[Board], None]) -> Strategy:
    scope = _scope(search.__module__)
    needed = _needed(search.__name__, scope)
    imports: dict[str, list[str]] = defaultdict(list)
    definitions = []
    for key, value in scope.items():
        if key in needed and isinstance(value, Import):
            imports[value.module].append(key)
        elif key in needed and isinstance(value, Definition):
            definitions.append(f"\n{value.source}\n" if "\n" in value.source else value.source)
    header = [f"from {module} import {', '.join(sorted(keys))}" for module, keys in sorted(imports.items())]
    lines = [f"# {name}: {question}", *header, "", *definitions, f"{search.__name__}(board)\n"]
    return Strategy(name, question, "\n".join(lines).replace("\n\n\n", "\n\n"))


def _needed(entry: str, scope: dict[str, Definition | Import]) -> set[str]:
    needed, queue = {entry}, [entry]
    for key in queue:
        if isinstance(definition := scope[key], Definition):
            fresh = definition.uses.intersection(scope) - needed
            needed |= fresh
            queue += fresh
    return needed


@cache
def _scope(module: str) -> dict[str, Definition | Import]:
    """The top-level names of a module and of those of ours that it imports, each after what it depends on."""
    source = inspect.getsource(import_module(module))
    lines = source.splitlines()
    scope: dict[str, Definition | Import] = {}

    def bind(key: str, value: Definition | Import) -> None:
        if scope.setdefault(key, value) != value:
            raise ValueError(f"{key} would have two meanings in a script made from {module}")

    body = ast.parse(source).body
    for node, following in zip(body, [*body[1:], None], strict=True):
        match node:
            case ast.ImportFrom(module=str(origin)) if origin.startswith("puzzles."):
                for key, value in _scope(origin).items():
                    bind(key, value)
            case ast.ImportFrom(module=str(origin)):
                for alias in node.names:
                    bind(alias.name, Import(origin))
            case ast.FunctionDef(name=key) | ast.ClassDef(name=key) | ast.Assign(targets=[ast.Name(id=key)]):
                first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
                # A string after an assignment is its docstring.
                last = following.end_lineno if isinstance(following, ast.Expr) else node.end_lineno
                uses = frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
                bind(key, Definition("\n".join(lines[first - 1 : last]), uses))
    return scope
