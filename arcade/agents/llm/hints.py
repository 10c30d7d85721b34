"""Passes a person's hints to the lead."""

from collections.abc import Sequence

from arcade.agents.llm.status import append_to_last
from arcade.providers.protocol import Message
from arcade.providers.registry import PROVIDERS, ProviderName


def hint_note(text: str) -> str:
    return f"The person who started the run sends you a hint. It may be wrong. Their words: {text}"


def with_hints(messages: Sequence[Message], hints: Sequence[str], provider: ProviderName) -> Sequence[Message]:
    """As the user's own message, since models distrust instructions inside a tool's result.

    Some compatible servers take no such message after a tool's result, so there the hints end the last one.
    """
    if not hints:
        return messages
    text = "\n\n".join(map(hint_note, hints))
    if not PROVIDERS[provider].is_generic or not messages:
        return [*messages, Message(text)]
    return append_to_last(messages, text)
