"""The wire format of each provider."""

from tests.support.provider.dialects.chat import Chat
from tests.support.provider.dialects.messages import Messages
from tests.support.provider.dialects.responses import Responses

DIALECTS = {"anthropic": Messages(), "openai": Responses(), "compatible": Chat()}
