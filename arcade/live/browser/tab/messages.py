"""What the extension sends. See `web/extension/types.d.ts`. Most comes from a web page, so all is bounded."""

from typing import Annotated, Literal, Self

from pydantic import Base64Bytes, Field, field_validator, model_validator

from arcade.journal.values import Record
from arcade.live.browser.actions import MAX_POINTS
from arcade.live.browser.tree import Pixels, Reading
from puzzles.core.blobs import Picture

MAX_MESSAGE_BYTES = 8 * 2**20
MAX_GOAL = MAX_QUOTE = 4_000
MAX_REMARKS, MAX_TOOLS = 10, 30
LONG_SIDE, SHORT_SIDE = 1280, 768
"""Of a screenshot. Providers rescale a larger one, which would shift the agent's coordinates."""

Sentence = Annotated[str, Field(max_length=MAX_QUOTE)]
Ending = Literal["stopped", "tab_closed", "cancelled", "crashed", "hung", "broken"]


class Remark(Record):
    """Something that happened beside an action, such as a dialog."""

    text: Sentence
    """In the extension's own words."""
    quote: Sentence
    """In the page's."""


class PageTool(Record):
    name: str = Field(max_length=128)
    description: str = Field(max_length=500)
    input_schema: str = Field(max_length=2_000)


class Look(Record):
    reading: Reading | None
    """None where nothing may be read."""
    tools: list[PageTool] = Field(max_length=MAX_TOOLS)
    screenshot: Base64Bytes = Field(repr=False)
    remarks: list[Remark] = Field(max_length=MAX_REMARKS)

    @field_validator("screenshot")
    @classmethod
    def _is_a_small_picture(cls, data: bytes) -> bytes:
        picture = Picture.read("", data)
        shorter, longer = sorted((picture.width, picture.height))
        if longer > LONG_SIDE or shorter > SHORT_SIDE:
            raise ValueError(f"it must fit in {LONG_SIDE} by {SHORT_SIDE} pixels")
        return data


class TabActed(Record):
    narration: Sentence
    path: list[tuple[Pixels, Pixels]] = Field(max_length=MAX_POINTS)
    remarks: list[Remark] = Field(max_length=MAX_REMARKS)


class Answer(Record):
    """To the request with this id: a `look`, or else how an action went."""

    id: int
    look: Look | None = None
    begun: Sentence | None = None
    """The narration of an action that is about to be done. `acted` follows."""
    acted: TabActed | None = None
    refusal: Sentence | None = None

    @model_validator(mode="after")
    def _says_one_thing(self) -> Self:
        if [self.look, self.begun, self.acted, self.refusal].count(None) != 3:
            raise ValueError("an answer has one of look, begun, acted and refusal")
        return self
