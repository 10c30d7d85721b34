"""Where the built interpreter is cached."""

import hashlib
import platform
import sys
from importlib.metadata import version
from pathlib import Path

from sandbox.cache import cache_folder

_PACKAGE = Path(__file__).parents[1]
GUEST_SOURCES = [_PACKAGE / "guest" / name for name in ("component.wit", "component.py", "modules.py", "script.py")]


def cached_path() -> Path:
    """Where the build for these versions and sources is, or will be."""
    digest = hashlib.sha256(f"{version('wasmtime')} {version('componentize-py')} {sys.platform}".encode())
    for source in (*GUEST_SOURCES, _PACKAGE / "wasm" / "engine.py"):
        digest.update(source.read_bytes())
    return cache_folder() / "wasm" / f"python-{platform.machine()}-{digest.hexdigest()[:16]}.cwasm"
