"""The reference of the Python API and the plug-in interfaces, from their signatures and docstrings."""

import ast
import inspect
from collections.abc import Iterator
from types import ModuleType
from typing import Any

from arcade import api, providers
from arcade.agents import plugin as agent_plugin
from docs.markdown import literal, table
from puzzles import plugin as family_plugin
from puzzles import testing

FOR_BUILT_IN_FAMILIES = {"decoder", "search", "world_search", "max_looks", "tentative", "scouts"}
"""Fields that are no promise to the author of a plug-in."""


def python() -> Iterator[str]:
    yield from ("# Python API", "Each is an attribute of `arcade`.")
    of_runs = "run", "arun", "Run", "load_trace", "verify", "review"
    yield from names(api, *of_runs, "sweep", "asweep", "Sweep", "tables", "training", "failures", "FailureReport")


def family_plugins() -> Iterator[str]:
    yield from ("# Family plug-ins", "Import these from `puzzles.plugin`, and the last from `puzzles.testing`.")
    yield from names(family_plugin, "simple_family", "SimpleWorld")
    yield from section(testing.conformance_test)
    yield "\n".join(f"- {rule.__doc__}" for rule in testing.RULES)


def agent_plugins() -> Iterator[str]:
    yield from ("# Agent plug-ins", "Import these from `arcade.agents.plugin`.")
    yield from names(agent_plugin, "Game", "Model")


def provider_plugins() -> Iterator[str]:
    yield from ("# Provider plug-ins", "Import these from `arcade.providers`.")
    yield from names(providers, "ProviderSpec", "Provider", "Conversation")


PYTHON_PAGES = python, family_plugins, agent_plugins, provider_plugins


def names(module: ModuleType, *first: str) -> Iterator[str]:
    for name in dict.fromkeys([*first, *module.__all__]):
        yield from section(getattr(module, name))


def section(definition: Any) -> Iterator[str]:
    node = ast.parse(inspect.getsource(definition)).body[0]
    assert isinstance(node, ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef)
    yield from (f"## {literal(node.name)}", ast.get_docstring(node) or "")
    if isinstance(node, ast.ClassDef):
        yield table(["Member", "Meaning"], members(node))
    else:
        yield f"```text\n{signature(node)}\n```"


def members(node: ast.ClassDef) -> Iterator[list[str]]:
    """The public fields and methods that are documented, or that a caller must give or implement."""
    for member, following in zip(node.body, [*node.body[1:], None], strict=True):
        match member:
            case ast.AnnAssign(target=ast.Name(id=name)) if name[0] != "_" and name not in FOR_BUILT_IN_FAMILIES:
                about = ast.literal_eval(following.value) if isinstance(following, ast.Expr) else ""
                yield [literal(ast.unparse(member)), about]
            case ast.FunctionDef(name=name) | ast.AsyncFunctionDef(name=name) if name[0] != "_":
                if (about := ast.get_docstring(member)) or ast.unparse(member.body[-1]) == "...":
                    yield [literal(signature(member)), about or ""]


def signature(node: ast.FunctionDef | ast.AsyncFunctionDef) -> str:
    returns = ast.unparse(node.returns) if node.returns else "None"
    if any(ast.unparse(decorator) == "property" for decorator in node.decorator_list):
        return f"{node.name}: {returns}"
    arguments = ast.unparse(node.args).removeprefix("self").removeprefix(", ")
    return f"{'async ' if isinstance(node, ast.AsyncFunctionDef) else ''}{node.name}({arguments}) -> {returns}"
