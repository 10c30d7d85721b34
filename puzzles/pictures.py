"""Encoded images, named by the hash of their bytes."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from typing import Literal, cast

MediaType = Literal["image/png", "image/jpeg", "image/webp"]


@dataclass(frozen=True)
class Picture:
    """An encoded image with the caption that a player sees beside it."""

    label: str
    media_type: MediaType
    width: int
    height: int
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, label: str, data: bytes) -> "Picture":
        """From the bytes of an image that the arcade itself encoded."""
        from PIL import Image

        with Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
            return cls(label, cast("MediaType", image.get_format_mimetype()), *image.size, data)

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.data).hexdigest()
