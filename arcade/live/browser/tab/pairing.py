"""The token that pairs the extension with an installation. Each request reads it, so a new one applies at once."""

import secrets
from pathlib import Path
from tempfile import NamedTemporaryFile

from arcade.errors import StorageError

TOKEN_FILE = "extension-token"


def pairing_token(data: Path, *, reset: bool = False) -> str:
    """The data folder's token, which is made on first use."""
    if reset or not (token := _stored_token(data)):
        token = secrets.token_urlsafe(32)
        try:
            data.mkdir(parents=True, exist_ok=True)
            # A temporary file is readable only by its owner from the start.
            with NamedTemporaryFile("w", dir=data, prefix=f".{TOKEN_FILE}-", delete=False) as file:
                file.write(token)
            Path(file.name).replace(data / TOKEN_FILE)
        except OSError as error:
            raise StorageError(f"Cannot write the pairing token in {data}: {error.strerror}.") from None
    return token


def is_pairing_token(data: Path, given: str) -> bool:
    token = _stored_token(data)
    return bool(token) and secrets.compare_digest(token.encode(), given.encode())


def _stored_token(data: Path) -> str:
    try:
        return (data / TOKEN_FILE).read_text("ascii").strip()
    except (OSError, UnicodeDecodeError):
        return ""
