"""Encoded images, named by the hash of their bytes."""

import hashlib
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal

MediaType = Literal["image/png", "image/jpeg", "image/webp"]


@dataclass(frozen=True)
class Picture:
    """An encoded image with the caption that a player sees beside it."""

    label: str
    media_type: MediaType
    width: int
    height: int
    data: bytes = field(repr=False)

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.data).hexdigest()
