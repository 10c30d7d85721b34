"""A run's own prompts, which its first event records."""

import re
from typing import Annotated, Self

from pydantic import AfterValidator, StringConstraints

from arcade.journal.values import Mode, Record, has_explorers, has_helpers, optional

API_KEY = re.compile(r"\bsk-(?:(?:ant|proj|or|svcacct)-[\w-]{8}|[A-Za-z0-9]{32})")
"""The forms of the big providers' keys, to keep one out of a file that is shared or journalled."""
MAX_PROMPT = 20_000
"""Characters."""


def is_prompt_file(text: str) -> bool:
    """Whether it is the name of a prompt's file, and so cannot be meant as the prompt."""
    return bool(re.fullmatch(r".{1,250}\.(md|txt)|\S{1,250}\.\w{1,10}", text.strip(), re.IGNORECASE))


def _prompt_text(text: str) -> str:
    if is_prompt_file(text):
        raise ValueError("it must be the prompt's text, and not the name of its file")
    if API_KEY.search(text):
        raise ValueError("it holds an API key, and prompts are public. Take the key out")
    return text.replace("\r\n", "\n")


PromptText = Annotated[
    str, StringConstraints(strip_whitespace=True, min_length=1, max_length=MAX_PROMPT), AfterValidator(_prompt_text)
]


class Prompts(Record):
    """Texts that replace parts of a model's system prompt. The puzzle's rules are always added."""

    lead: PromptText | None = optional()
    """The lead's instructions."""
    explorer: PromptText | None = optional()
    """Each explorer's instructions."""
    explorers: PromptText | None = optional()
    """What the lead is told about sending explorers."""
    helpers: PromptText | None = optional()
    """What both are told about Python helpers."""

    @staticmethod
    def is_used(name: str, mode: Mode) -> bool:
        return name == "lead" or (has_helpers(mode) if name == "helpers" else has_explorers(mode))

    def used_in(self, mode: Mode) -> Self:
        return type(self)(**{name: text for name, text in self if self.is_used(name, mode)})

    def __bool__(self) -> bool:
        return any(text for _, text in self)
