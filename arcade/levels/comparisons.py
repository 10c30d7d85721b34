"""A level's searches as JSON. It is a module of its own so that a worker process loads little to run it."""

import json

from puzzles.core.world import Level
from puzzles.teaching.recording import compare


def comparison_json(level: Level, prune: bool) -> bytes:
    return json.dumps(compare(level, prune), default=vars, separators=(",", ":")).encode()
