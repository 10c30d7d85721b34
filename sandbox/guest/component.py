"""The WebAssembly component's entry point. It is imported at build time, and each instance starts from that state."""

from __future__ import annotations

import builtins
import importlib
import os
import random
import sys

from sandbox.guest import script
from sandbox.guest.modules import STANDARD

# An instance has no files, so whatever the standard modules import on first use must be loaded now too.
LOADED_LATE = (
    "_colorize", "_pylong", "_strptime", "_suggestions", "annotationlib", "ast", "collections.abc", "copyreg", "csv",
    "encodings.ascii", "encodings.cp437", "encodings.latin_1", "encodings.raw_unicode_escape",
    "encodings.unicode_escape", "encodings.utf_16", "encodings.utf_32", "encodings.utf_8_sig", "gc", "inspect",
    "locale", "numbers", "pathlib", "socket", "threading", "timeit", "tokenize", "unicodedata", "warnings", "weakref",
)  # fmt: skip

for name in STANDARD + LOADED_LATE:
    importlib.import_module(name)
os.environ.clear()
vars(builtins).update(exit=sys.exit, quit=sys.exit)


class WitWorld:
    def modules(self) -> str:
        return " ".join(STANDARD)

    def run(self, job: str) -> str:
        random.seed()  # The build's seed is part of the starting state.
        return script.run(job.encode("latin-1"))
