import pytest

from arcade.providers.protocol import Message, ToolSpec
from arcade.providers.registry import connect
from tests.support.provider import MODEL_IDS, PROVIDERS, FakeProvider

ACT = ToolSpec("act", "Play moves.", {"type": "object", "properties": {"moves": {"type": "string"}}})


@pytest.fixture(params=PROVIDERS)
def name(request):
    return request.param


@pytest.fixture
def server():
    with FakeProvider() as server:
        yield server


@pytest.fixture
async def provider(server, name):
    provider = await connect(server.credentials(name))
    yield provider
    await provider.close()


@pytest.fixture
def start(provider, name):
    """Opens a conversation that has been told of a board."""

    async def start(model_id=None, effort=None, pictures=()):
        model = await provider.model(model_id or MODEL_IDS[name])
        conversation = provider.start_conversation(model, "Solve the puzzle.", [ACT], effort)
        conversation.add([Message("The board.", pictures)])
        return conversation

    return start
