import pytest

from arcade.live.browser.installation import chromium_problem, find_chromium
from arcade.settings import Settings


@pytest.fixture(scope="session")
def chromium(missing):
    """The program that web tasks use."""
    problem = chromium_problem(Settings())
    return missing(problem) if problem else find_chromium(Settings())
