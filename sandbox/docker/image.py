"""The packaged image."""

import hashlib
import io
import re
from collections.abc import Iterator
from pathlib import Path

from docker import APIClient

from sandbox.runner import Unavailable

DOCKERFILE = Path(__file__).with_name("Dockerfile")
SILENCE_SECONDS = 300
"""A build that says nothing for this long has hung."""


def packaged_tag() -> str:
    return f"agent-arcade-helper:{hashlib.sha256(DOCKERFILE.read_bytes()).hexdigest()[:12]}"


def build(api: APIClient, tag: str) -> Iterator[str]:
    """Build the image, yielding a sentence on its progress whenever the engine says anything."""
    dockerfile, step = io.BytesIO(DOCKERFILE.read_bytes()), ""
    for entry in api.build(fileobj=dockerfile, tag=tag, rm=True, forcerm=True, decode=True, timeout=SILENCE_SECONDS):
        if "error" in entry:
            raise Unavailable(f"The Docker image did not build: {' '.join(entry['error'].split())[:300]}")
        if match := re.match(r"Step (\d+)/(\d+)", entry.get("stream", ""), re.IGNORECASE):
            step = f" (step {match[1]} of {match[2]})"
        yield f"Building the Docker image, once{step}."
