"""Reads a player's text as moves from a fixed list. Text that could mean two things is refused."""

import re
from collections.abc import Sequence

from puzzles.core.markup import read_marked_up
from puzzles.core.notation import ARROW, MAX_MOVES, check_length, quoted, too_many
from puzzles.core.world import IllegalMove, Move

MAX_MOVE_LENGTH = 40

Tokens = tuple[str, ...]

_TOKEN = re.compile(rf"{ARROW}|(?<!\w)-[0-9]+|[0-9]+|[^\W\d_]+|\S")
_ARROW = re.compile(ARROW)
_JOINERS = {">", "-", "to", ":", "(", ")", "_"}
"""They may stand between the parts of one move, and mean nothing."""
_SEPARATORS = {*",.·!|'\"`[]()", "and", "then", "next", "first", "finally", "move", "from"}
"""They may stand before a move."""


class MoveList:
    """Each move is read as it is spelled, and loosely where no other move reads the same: `a>c` as `A to C` or `AC`."""

    def __init__(self, moves: Sequence[Move]) -> None:
        for move in moves:
            if not (0 < len(move) <= MAX_MOVE_LENGTH and move.isprintable() and move == move.strip()) or ";" in move:
                raise ValueError(
                    f"{move!r} must be 1 to {MAX_MOVE_LENGTH} characters, with no semicolon or outer space"
                )
        self.index = {move: number for number, move in enumerate(moves)}
        self._hint = f"Write moves like this: {'; '.join(moves[:3])}"
        self._by_tokens: dict[Tokens, Move | None] = {}
        """None where two moves have the same tokens."""
        has_joiners = False
        for move in self.index:
            tokens = _tokens(move)
            key = (tokens[0], *(token for token in tokens[1:] if token not in _JOINERS))
            has_joiners |= len(key) < len(tokens)
            self._by_tokens[key] = None if key in self._by_tokens else move
        self._prefixes = {key[:length] for key in self._by_tokens for length in range(1, len(key) + 1)}
        self._words = {token for key in self._by_tokens for token in key}
        # Where moves have arrows in them, `a>b>c>a` must not be read as two moves.
        self._separators = _SEPARATORS if has_joiners else _SEPARATORS | {">"}

    def parse(self, text: str) -> list[Move]:
        check_length(text)
        moves = self._exact(text) or read_marked_up(text, self._read)
        if len(moves) > MAX_MOVES:
            raise too_many("moves")
        return moves

    def not_a_move(self, text: str) -> IllegalMove:
        return IllegalMove(f"{quoted(text)} is not a move. {self._hint}")

    def _read(self, text: str) -> list[Move]:
        return [move for part in re.split(r"[;\n]", text) for move in self._exact(part) or self._loose(part)]

    def _exact(self, text: str) -> list[Move]:
        for separator in (r"\s*[;\n]\s*", r"[;\s]+", r"""[;\s,"'\[\]]+"""):
            parts = list(filter(None, re.split(separator, text.strip())))
            if all(part in self.index for part in parts):
                return parts
        return []

    def _loose(self, text: str) -> list[Move]:
        tokens = [letter for token in _tokens(text) for letter in self._unglued(token)]
        moves, at = [], 0
        while at < len(tokens):
            move, end = self._longest(tokens, at)
            if move:
                moves.append(move)
            elif end > at or tokens[at] not in self._separators:
                raise self.not_a_move(" ".join(tokens[at : at + 6]) if moves else text.strip())
            at = max(end, at + 1)
        return moves

    def _unglued(self, token: str) -> Sequence[str]:
        """`ac` is `a` and `c`, if it is no word of a move and they are."""
        is_known = token in self._words or token in _JOINERS or token in _SEPARATORS
        return list(token) if not is_known and token.isalpha() and set(token) <= self._words else [token]

    def _longest(self, tokens: Sequence[str], start: int) -> tuple[Move | None, int]:
        """The longest move that begins at this token, and where it ends."""
        key: Tokens = ()
        found: tuple[Move | None, int] = None, start
        for at in range(start, len(tokens)):
            if key and tokens[at] in _JOINERS:
                continue
            if (key := (*key, tokens[at])) not in self._prefixes:
                break
            if key in self._by_tokens:
                found = self._by_tokens[key], at + 1
        return found


def _tokens(text: str) -> list[str]:
    return [">" if _ARROW.fullmatch(token) else token for token in _TOKEN.findall(text.casefold())]
