"""What the move notations share: their limits, and how an error quotes a player's text."""

from puzzles.world import IllegalMove

MAX_MOVES = 10_000
CHARACTERS_PER_MOVE = 10
FILLER = r"""\s,;.'"`\[\]"""
"""For a regular expression's character class: what players put around moves, and means nothing."""


def check_length(text: str, max_moves: int = MAX_MOVES) -> None:
    limit = max_moves * CHARACTERS_PER_MOVE
    if len(text) > limit:
        raise IllegalMove(f"the text is too long: the limit is {limit:,} characters at a time")


def too_many(unit: str, limit: int = MAX_MOVES) -> IllegalMove:
    return IllegalMove(f"too many {unit}: the limit is {limit:,} at a time")


def quoted(text: str, limit: int = 20) -> str:
    """A short quotation with control characters escaped, since the text may be anything."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
