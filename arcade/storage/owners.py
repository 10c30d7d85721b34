"""Owner tokens. Only their hashes are stored."""

import hashlib
import secrets

from sqlalchemy import Connection, Table, select

from arcade.errors import NotFound, NotOwner


def new_token() -> str:
    return secrets.token_urlsafe(24)


def digest(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def require_owner(db: Connection, table: Table, name: str, token: str) -> None:
    """Of a row of `runs`, `uploads` or `sweeps`."""
    thing = table.name.removesuffix("s")
    owner = db.scalar(select(table.c.owner_hash).where(table.c.id == name)) if name.isprintable() else None
    if owner is None:
        raise NotFound(f"There is no {thing} with that id.")
    if not secrets.compare_digest(owner, digest(token)):
        raise NotOwner(f"Only the {thing}'s owner can do that. Send its owner token as Authorization: Bearer TOKEN.")
