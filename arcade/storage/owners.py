"""Owner tokens, of which only hashes are stored, and the flags that an owner may set."""

import hashlib
import secrets
from typing import Literal

from sqlalchemy import Connection, select, update

from arcade.errors import NotFound, NotOwner
from arcade.storage.tables import runs, sweeps, uploads

Owned = Literal["run", "upload", "sweep"]

_TABLES = {"run": runs, "upload": uploads, "sweep": sweeps}


def new_token() -> str:
    return secrets.token_urlsafe(24)


def token_hash(token: str) -> str:
    return hashlib.sha256(token.encode(errors="replace")).hexdigest()


def require_owner(db: Connection, kind: Owned, name: str, token: str) -> None:
    table = _TABLES[kind]
    owner = db.scalar(select(table.c.owner_hash).where(table.c.id == name)) if name.isprintable() else None
    if owner is None:
        raise NotFound(f"There is no {kind} with that id.")
    if not secrets.compare_digest(owner, token_hash(token)):
        raise NotOwner(f"Only the {kind}'s owner can do that. Send its owner token as Authorization: Bearer TOKEN.")


def set_flags(
    db: Connection, kind: Owned, name: str, *, published: bool | None = None, unattended: bool | None = None
) -> None:
    """A flag that is None stays as it is."""
    flags = {"published": published, "unattended": unattended}
    if changes := {flag: value for flag, value in flags.items() if value is not None}:
        db.execute(update(_TABLES[kind]).filter_by(id=name).values(changes))
