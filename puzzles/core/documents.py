"""JSON that a level keeps sealed, named by its hash as a picture is."""

import base64
import hashlib
import json
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from puzzles.core.pictures import Picture


@dataclass(frozen=True)
class Document:
    data: bytes = field(repr=False)
    media_type = "application/json"

    @classmethod
    def of(cls, value: Any) -> "Document":
        """The same, however its file was laid out."""
        return cls(json.dumps(value, separators=(",", ":")).encode())

    @property
    def data_url(self) -> str:
        return f"data:{self.media_type};base64,{base64.b64encode(self.data).decode()}"

    @cached_property
    def hash(self) -> str:
        return hashlib.sha256(self.data).hexdigest()


Blob = Picture | Document


def read_blob(label: str, data: bytes) -> Blob:
    """Raises `ValueError` for what is neither."""
    return Document(data) if data.startswith(b"{") else Picture.read(label, data)
