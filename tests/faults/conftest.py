import pytest

from tests.support.postgres import Postgres, postgres_programs


@pytest.fixture(scope="module")
def cluster(missing):
    if not postgres_programs():
        missing("PostgreSQL is not installed.")
    with Postgres() as cluster:
        yield cluster
