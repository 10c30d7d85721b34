"""Pictures and JSON documents, named by the hash of their bytes."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from io import BytesIO
from typing import Any, Literal

MediaType = Literal["image/png", "image/jpeg", "image/webp"]
MEDIA_TYPES: dict[str, MediaType] = {"PNG": "image/png", "WEBP": "image/webp"}


class _Content:
    data: bytes
    media_type: str

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


@dataclass(frozen=True)
class Picture(_Content):
    """An encoded image with the caption that a player sees beside it."""

    label: str
    media_type: MediaType
    width: int
    height: int
    data: bytes = field(repr=False)

    @classmethod
    def read(cls, label: str, data: bytes) -> "Picture":
        """Reads only the image's header. Raises `ValueError` if the data is no image."""
        from PIL import Image

        try:
            with Image.open(BytesIO(data), formats=("PNG", "JPEG", "WEBP")) as image:
                return cls(label, MEDIA_TYPES.get(image.format or "", "image/jpeg"), *image.size, data)
        except (OSError, SyntaxError, Image.DecompressionBombError):
            raise ValueError("not a PNG, JPEG or WebP image") from None


@dataclass(frozen=True)
class Document(_Content):
    data: bytes = field(repr=False)
    media_type = "application/json"

    @classmethod
    def of(cls, value: Any) -> "Document":
        """Compact JSON, so that the hash does not depend on a file's layout."""
        return cls(json.dumps(value, separators=(",", ":")).encode())


Blob = Picture | Document


def read_blob(label: str, data: bytes) -> Blob:
    """Raises `ValueError` if the data is neither a JSON object nor an image."""
    return Document(data) if data.startswith(b"{") else Picture.read(label, data)
