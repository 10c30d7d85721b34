"""Jigsaw moves as text: `TILE:row,col` and `TILE:tray`."""

import re

from puzzles.core.markup import read_marked_up
from puzzles.core.notation import ARROW, MAX_MOVES, next_move, quoted, too_many
from puzzles.core.world import IllegalMove, Move
from puzzles.grid.cells import Cell, name

HINT = "Write TILE:row,col to place a tile or TILE:tray to take it back, with a tile's two-letter id for TILE"

_MOVE = re.compile(
    rf"""
    (?:(?:place|put|move)[ ])? (?:tile[ ]['"]?)?
    ([a-z]{{1,8}}(?=['"]?[ ]?:) | [a-z]{{2}}\b) ['"]?
    (?:[ ]?(?::|{ARROW}|=|@)[ ]? | [ ](?:(?:at|to|on|in)[ ](?:the[ ])?)?) ['"]?
    (?:tray | (\()?\[?([0-9]{{1,4}})[ ]?,[ ]?([0-9]{{1,4}})(?(2)\))) (?!\w)
    """,
    re.IGNORECASE | re.ASCII | re.VERBOSE,
)


def parse(text: str) -> list[Move]:
    return read_marked_up(text, _read_moves)


def _read_moves(text: str) -> list[Move]:
    moves: list[Move] = []
    at = next_move(text, 0)
    while at < len(text):
        written = _MOVE.match(text, at)
        if written is None:
            raise IllegalMove(f"{quoted(text[at:].split()[0])} is not a move. {HINT}")
        if len(moves) == MAX_MOVES:
            raise too_many("moves")
        tile, cell = _meaning(written)
        moves.append(f"{tile}:{name(cell) if cell else 'tray'}")
        at = next_move(text, written.end())
    return moves


def read(move: Move) -> tuple[str, Cell | None]:
    """The tile of one move, and its cell or None for the tray."""
    written = _MOVE.fullmatch(move)
    if written is None:
        raise IllegalMove(f"{quoted(move)} is not one move. {HINT}")
    return _meaning(written)


def _meaning(written: re.Match[str]) -> tuple[str, Cell | None]:
    tile, _, row, col = written.groups()
    return tile.upper(), (int(row), int(col)) if row else None
