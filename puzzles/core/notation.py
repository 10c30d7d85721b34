"""What the move notations share: limits, the separators between moves, and how an error quotes a player's text."""

import re

from puzzles.core.world import IllegalMove

MAX_MOVES = 10_000
CHARACTERS_PER_MOVE = 10
FILLER = r"""\s,;.·!|'"`\[\]"""
"""For a regular expression's character class: what players put around moves, and means nothing."""
RIGHT_ARROWS = "→⇒⟶⟹⇨➔➜➝➞➡⮕▶►👉"
TYPED_ARROW = r"(?:-{0,3}|={1,2})>"
ARROW = rf"(?:{TYPED_ARROW}|[{RIGHT_ARROWS}])"
CONNECTIVE = r"(?:and|then|next|first|finally|after that|followed by)(?![a-z])"
# Groups are atomic, never possessive: Python before 3.11.5 matches `(...)*+` wrongly, and Debian 12 has 3.11.2.
_BETWEEN_MOVES = re.compile(rf"(?>(?:[{FILLER}]++|{ARROW}|-++(?![0-9])|{CONNECTIVE})*)", re.IGNORECASE)


def check_length(text: str, max_moves: int = MAX_MOVES) -> None:
    limit = max_moves * CHARACTERS_PER_MOVE
    if len(text) > limit:
        raise IllegalMove(f"the text is too long: the limit is {limit:,} characters at a time")


def next_move(text: str, at: int) -> int:
    """Where the next move starts, at or after `at`, in a place where an arrow cannot be a step."""
    between = _BETWEEN_MOVES.match(text, at)
    return between.end() if between else at


def too_many(unit: str, limit: int = MAX_MOVES) -> IllegalMove:
    return IllegalMove(f"too many {unit}: the limit is {limit:,} at a time")


def quoted(text: str, limit: int = 20) -> str:
    """A short quotation with control characters escaped, since the text may be anything."""
    return repr(text if len(text) <= limit else text[:limit] + "...")
