"""Turns a search function into a script that runs by itself in a sandbox, where this package does not exist.

The script holds the source, comments included, of just the definitions that the function needs. The modules involved
must use `from ... import name` without `as`, and must not give one name two meanings.
"""

import ast
import inspect
from collections import defaultdict
from dataclasses import replace
from functools import cache
from importlib import import_module
from typing import NamedTuple

from puzzles.core.family import Strategy
from puzzles.planner.plan import PixelDecoder, Search, print_plan


class Definition(NamedTuple):
    source: str
    uses: frozenset[str]


class Import(NamedTuple):
    module: str


Scope = dict[str, Definition | Import]


def bundle(name: str, question: str, search: Search, decoder: PixelDecoder | None = None) -> Strategy:
    scope: Scope = {}
    for function in [search, *([decoder] if decoder else []), print_plan]:
        _bind(scope, _needed(function.__name__, function.__module__))
    imports: dict[str, list[str]] = defaultdict(list)
    definitions = []
    for key, value in scope.items():
        if isinstance(value, Import):
            imports[value.module].append(key)
        else:
            definitions.append(f"\n{value.source}\n" if "\n" in value.source else value.source)
    header = [f"from {module} import {', '.join(sorted(keys))}" for module, keys in sorted(imports.items())]
    plan = f"{decoder.__name__}(board, {search.__name__})" if decoder else f"{search.__name__}(board)"
    lines = [f"# {name}: {question}", *header, "", *definitions, f"print_plan({plan})\n"]
    return Strategy(name, question, "\n".join(lines).replace("\n\n\n", "\n\n"), search)


@cache
def with_decoder(decoder: PixelDecoder, plain: Strategy) -> Strategy:
    """The same search, for a `board` that is only a picture."""
    assert plain.search, "Only a bundled script can be given a decoder."
    return replace(plain, script=bundle(plain.name, plain.question, plain.search, decoder).script)


def with_arguments(strategy: Strategy, **arguments: object) -> Strategy:
    """The same search, with keyword arguments written into its script."""
    assert strategy.search, "Only a bundled script can be given arguments."
    name = strategy.search.__name__
    definitions, _, call = strategy.script.rstrip().rpartition("\n")
    written = "".join(f", {key}={value!r}" for key, value in arguments.items())
    binding = f"from functools import partial\n{name} = partial({name}{written})"
    return replace(strategy, script=f"{definitions}\n{binding}\n{call}\n")


def _bind(scope: Scope, more: Scope) -> None:
    for key, value in more.items():
        if scope.setdefault(key, value) != value:
            raise ValueError(f"{key} would have two meanings in one script")


def _needed(entry: str, module: str) -> Scope:
    """One name of a module and all that it uses, in dependency order."""
    scope = _scope(module)
    needed, queue = {entry}, [entry]
    for key in queue:
        if isinstance(definition := scope.get(key), Definition):
            fresh = definition.uses - needed
            needed |= fresh
            queue += fresh
    return {key: value for key, value in scope.items() if key in needed}


@cache
def _scope(module: str) -> Scope:
    """A module's top-level names, and all that its imports from `puzzles` need, in dependency order."""
    source = inspect.getsource(import_module(module))
    lines = source.splitlines()
    scope: Scope = {}
    body = ast.parse(source).body
    for node, following in zip(body, [*body[1:], None], strict=True):
        match node:
            case ast.ImportFrom(module=str(origin)) if origin.startswith("puzzles."):
                for alias in node.names:
                    _bind(scope, _needed(alias.name, origin))
            case ast.ImportFrom(module=str(origin)):
                _bind(scope, {alias.name: Import(origin) for alias in node.names})
            case ast.FunctionDef(name=key) | ast.ClassDef(name=key) | ast.Assign(targets=[ast.Name(id=key)]):
                first = min(part.lineno for part in [node, *getattr(node, "decorator_list", [])])
                # A string after an assignment is its docstring.
                last = following.end_lineno if isinstance(following, ast.Expr) else node.end_lineno
                uses = frozenset(part.id for part in ast.walk(node) if isinstance(part, ast.Name))
                _bind(scope, {key: Definition("\n".join(lines[first - 1 : last]), uses)})
    return scope
