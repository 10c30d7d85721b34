import gc
import os
import signal

import pytest
from hypothesis import settings

GC_THRESHOLD = 20_000
"""New objects between collections. The default of 700 slows imports and long runs."""

settings.register_profile("seeded", derandomize=True, deadline=None, max_examples=30, database=None)
settings.load_profile("seeded")

# No test may meet a real key, or a real installation's data.
for name in list(os.environ):
    if name.startswith(("ANTHROPIC_", "OPENAI_")) or name in (
        "ARCADE_COMPATIBLE_KEY",
        "ARCADE_DATA",
        "ARCADE_DATABASE_URL",
    ):
        del os.environ[name]

# A shell starts background jobs with Ctrl-C ignored, and the processes that tests interrupt would inherit that.
signal.signal(signal.SIGINT, signal.default_int_handler)


def pytest_addoption(parser):
    parser.addoption("--delay-ms", type=int, default=0, help="Delay each answer to the page at random, up to this.")


def pytest_configure():
    gc.set_threshold(GC_THRESHOLD)


def pytest_collection_finish():
    """What is imported by now stays, so no garbage collection need walk it."""
    gc.freeze()


@pytest.fixture(scope="session")
def missing():
    """Call with what is lacking: it skips the test, or fails it in CI, where everything must be there."""
    return pytest.fail if os.environ.get("CI") else pytest.skip
