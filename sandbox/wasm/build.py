"""Builds the WebAssembly interpreter into the cache, printing a line at each step.

`python -m sandbox.wasm.build` does so ahead of the first use.
"""

import os
import shutil
import sys
import threading
from pathlib import Path

from componentize_py import script  # type: ignore[import-untyped]
from filelock import FileLock, Timeout
from wasmtime import WasmtimeError
from wasmtime.component import Component

from sandbox.cache import GUEST_SOURCES, wasm_build_path
from sandbox.wasm.engine import new_engine


def build(target: Path) -> None:
    target.parent.mkdir(parents=True, exist_ok=True)
    lock = FileLock(target.parent / "build.lock")
    try:
        lock.acquire(blocking=False)
    except Timeout:
        print("Waiting for another process to build the WebAssembly sandbox.", flush=True)
        lock.acquire()
    # One name under the lock, so that each build clears up after any that was killed.
    scratch = target.parent / "scratch"
    try:
        if not _loads(target):
            shutil.rmtree(scratch, ignore_errors=True)
            print("Building the WebAssembly sandbox, once: packing Python (step 1 of 2).", flush=True)
            component = _componentize(scratch)
            print("Building the WebAssembly sandbox, once: compiling (step 2 of 2).", flush=True)
            _compile(component).replace(target)
    finally:
        shutil.rmtree(scratch, ignore_errors=True)
        lock.release()


def _loads(target: Path) -> bool:
    """False too for a file that is damaged, or was compiled for another processor."""
    try:
        Component.deserialize_file(new_engine(), str(target))
    except WasmtimeError:
        return False
    return True


def _componentize(scratch: Path) -> Path:
    # A copy, so that the guest's `sandbox` package holds nothing of the host's side.
    sources, component = scratch / "sources", scratch / "python.wasm"
    guest = sources / "sandbox" / "guest"
    guest.mkdir(parents=True)
    for source in GUEST_SOURCES:
        shutil.copy(source, guest)
    (sources / "app.py").write_text("from sandbox.guest.component import WitWorld\n")
    # An empty environment keeps componentize-py from searching the real one for packages.
    (scratch / "lib" / "site-packages").mkdir(parents=True)
    os.environ.update(VIRTUAL_ENV=str(scratch), TMPDIR=str(scratch), TMP=str(scratch))
    sys.argv = ["componentize-py", "--quiet", "--wit-path", str(guest / "component.wit")]
    sys.argv += ["componentize", "app", "--python-path", str(sources), "--output", str(component)]
    script()
    return component


def _compile(component: Path) -> Path:
    compiled = component.with_suffix(".cwasm")
    with compiled.open("wb") as file:
        file.write(Component.from_file(new_engine(), component).serialize())
        file.flush()
        os.fsync(file.fileno())
    return compiled


def _exit_with_parent() -> None:
    os.read(0, 1)
    os._exit(1)


if __name__ == "__main__":
    if len(sys.argv) > 1:  # The service names the target, and holds standard input open for as long as it lives.
        threading.Thread(target=_exit_with_parent, daemon=True).start()
        build(Path(sys.argv[1]))
    else:
        build(wasm_build_path())
