"""Prints a fingerprint of each generated level named on the command line, in whichever Python runs it."""

import hashlib
import json
import sys
from importlib import import_module


def presets(family):
    return import_module(f"puzzles.families.{family}.generator").presets()


def make(level_id):
    family, _, rest = level_id.partition("/")
    name, _, seed = rest.partition("@")
    return next(preset for preset in presets(family) if preset.name == name).make(int(seed))


def fingerprint(level):
    return hashlib.sha256(json.dumps([level.description, level.par], sort_keys=True).encode()).hexdigest()[:12]


if __name__ == "__main__":
    print(json.dumps({level_id: fingerprint(make(level_id)) for level_id in sys.argv[1:]}))
