"""What a misspelt word was meant to be."""

from collections.abc import Collection
from difflib import get_close_matches


def nearest(word: str, known: Collection[str], cutoff: float = 0.7) -> str | None:
    return next(iter(get_close_matches(word[:200].lower(), known, n=1, cutoff=cutoff)), None)


def choices(word: str, known: Collection[str]) -> str:
    """A sentence that offers the nearest, or else all of them."""
    close = nearest(word, known)
    return f"Did you mean {close}?" if close else f"Choose from {', '.join(known)}."
