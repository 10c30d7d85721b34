import pytest

from sandbox.docker.ownership import INSTALLATION_LABEL
from tests.support.docker_relay import DockerRelay
from tests.support.sandboxes import docker_api, new_installation, sandbox_kind  # noqa: F401


@pytest.fixture
def installation():
    return new_installation()


@pytest.fixture
def containers(docker_api, installation):  # noqa: F811
    """Call for the ids of this test's containers, running or not."""
    only = {"label": f"{INSTALLATION_LABEL}={installation}"}
    return lambda **also: {found["Id"] for found in docker_api.containers(all=True, filters=only | also)}


@pytest.fixture
async def relay(docker_api, monkeypatch, missing):  # noqa: F811
    """Sandboxes opened in this test reach the engine through it."""
    path = getattr(docker_api.get_adapter(docker_api.base_url), "socket_path", None)
    if path is None:
        missing("The relay needs an engine on a Unix socket.")
    async with DockerRelay(path) as relay:
        monkeypatch.setenv("DOCKER_HOST", relay.address)
        yield relay


@pytest.fixture
def no_engine(monkeypatch, tmp_path):
    monkeypatch.setenv("DOCKER_HOST", f"unix://{tmp_path}/none")
