"""Code outside a family's folder asks the registry, and never names that family or a metric of its own."""

import ast
import re
from pathlib import Path

import pytest

from puzzles.registry import FAMILIES, pure_families

ROOT = Path(__file__).parents[2]
FOLDERS = {name.partition("-")[0] for name in pure_families()}
"""A variant, such as `maze-fog`, is in the folder of the family that it varies."""
ORDINARY_WORDS = {"escape"}
"""These name a family only as a whole string, or in an id or a module's path."""


def code_of(node):
    """The identifiers and strings of code, without its docstrings, help texts and examples."""
    match node:
        case ast.Expr(value=ast.Constant()) | ast.keyword(arg="help" | "examples"):
            return
        case ast.Constant(value=str(text)):
            yield re.sub(r"(?:such as|as in) \S+/\S+", "", text)
        case ast.Name(id=name) | ast.Attribute(attr=name) | ast.FunctionDef(name=name) | ast.ClassDef(name=name):
            yield name if name not in ORDINARY_WORDS else ""
        case ast.ImportFrom(module=str(module), names=names):
            yield from (f"{module}.{one.name}" for one in names)
        case ast.Import(names=names):
            yield from (one.name for one in names)
    for child in ast.iter_child_nodes(node):
        yield from code_of(child)


def mentions(source, families):
    words = {word for name in families for word in (name, *FAMILIES[name].metrics)} - {"moves"}
    patterns = [rf"^{word}(?:/|$)|families\.{word}" if word in ORDINARY_WORDS else word for word in words]
    pattern = re.compile("|".join(patterns), re.IGNORECASE)
    if not any(word in source.lower() for word in words):
        return []
    return [text for text in code_of(ast.parse(source)) if pattern.search(text)]


def test_no_code_outside_a_familys_folder_names_it():
    found = {}
    for path in (path for package in ("arcade", "puzzles", "sandbox") for path in (ROOT / package).rglob("*.py")):
        file = path.relative_to(ROOT)
        others = [name for name in FOLDERS if not file.is_relative_to(f"puzzles/families/{name}")]
        found[str(file)] = mentions(path.read_text(), others)
    assert len(found) > 100
    assert {file: texts for file, texts in found.items() if texts} == {}


@pytest.mark.parametrize(
    ("source", "names_one"),
    [
        ("from puzzles.families import escape", True),
        ("import puzzles.families.maze.world", True),
        ('lazily("puzzles.families.escape.world:Escape")', True),
        ('level.family == "escape"', True),
        ('FEATURED = "sokoban/loading-dock"', True),
        ('Literal["moves", "pushes"]', True),
        ("def read_jigsaw(): ...", True),
        ('"""A maze, for example."""', False),
        ('Option(help="Only Sokoban has pushes.")', False),
        ('raise BadInput("Name a level, such as maze/15x15@1.")', False),
        ("re.escape(text)", False),
    ],
)
def test_a_name_in_code_is_found_and_one_in_an_example_is_not(source, names_one):
    assert bool(mentions(source, FOLDERS)) == names_one
