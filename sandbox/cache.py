"""Where the sandboxes keep what can be made again."""

from pathlib import Path

from platformdirs import user_cache_path


def cache_folder() -> Path:
    return user_cache_path("agent-puzzle-arcade", appauthor=False)
