"""The modules that a helper is offered."""

from __future__ import annotations

from importlib.util import find_spec

STANDARD = (
    "array", "base64", "binascii", "bisect", "cmath", "collections", "colorsys", "contextlib", "copy", "dataclasses",
    "datetime", "decimal", "difflib", "enum", "fractions", "functools", "graphlib", "hashlib", "heapq", "io",
    "itertools", "json", "math", "operator", "pprint", "queue", "random", "re", "statistics", "string", "struct",
    "sys", "textwrap", "time", "traceback", "typing", "zlib",
)  # fmt: skip

EXTRA = ("numpy", "PIL", "scipy", "cv2", "skimage", "networkx", "sympy", "ortools", "z3")
"""Worth telling a model about, when an image has them."""


def present(names: tuple[str, ...]) -> list[str]:
    return [name for name in names if find_spec(name)]
