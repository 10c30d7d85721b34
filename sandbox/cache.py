"""Where the sandboxes cache what can be built again."""

import hashlib
import platform
import sys
from importlib.metadata import version
from pathlib import Path

from platformdirs import user_cache_path

_PACKAGE = Path(__file__).parent
GUEST_SOURCES = [_PACKAGE / "guest" / name for name in ("component.wit", "component.py", "modules.py", "script.py")]


def cache_folder() -> Path:
    return user_cache_path("agent-puzzle-arcade", appauthor=False)


def wasm_build_path() -> Path:
    """Where the WebAssembly interpreter for these versions and sources is, or will be."""
    digest = hashlib.sha256(f"{version('wasmtime')} {version('componentize-py')} {sys.platform}".encode())
    for source in (*GUEST_SOURCES, _PACKAGE / "wasm" / "engine.py"):
        digest.update(source.read_bytes())
    return cache_folder() / "wasm" / f"python-{platform.machine()}-{digest.hexdigest()[:16]}.cwasm"
