import os
from pathlib import Path

import pytest


@pytest.fixture(scope="session")
def corpus():
    if not (folder := os.environ.get("ARCADE_CORPUS")):
        pytest.skip("ARCADE_CORPUS does not name a folder of outside puzzles")
    return Path(folder)
