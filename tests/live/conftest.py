import pytest

from arcade.live.browser.installation import chromium_problem, find_chromium
from arcade.settings import Settings
from tests.support import browsers


@pytest.fixture(scope="session")
def chromium(missing):
    """The program that web tasks use."""
    problem = chromium_problem(Settings())
    return missing(problem) if problem else find_chromium(Settings())


@pytest.fixture
def own_browsers(chromium):
    """For a test that counts or signals processes: `tests.support.browsers` finds only those that it starts."""
    browsers.of_earlier_tests.update(browsers.drivers())
