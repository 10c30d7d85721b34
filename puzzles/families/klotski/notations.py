"""Klotski's symbols, and the others in which its boards are published."""

from string import ascii_letters, ascii_uppercase, digits

from puzzles.files.notations import Notation

SYMBOLS = ascii_letters + ".#"
LEGEND = "a letter for each piece, . for an empty cell and # for wall"

_NUMBERS = {str(number): letter for number, letter in enumerate(ascii_uppercase[:25], 1)}
NOTATIONS = (
    Notation("Klotski in numbers", _NUMBERS | {"0": ".", "#": "#"}, digits, ("0", digits[1:])),
    Notation("Klotski in numbers", _NUMBERS | {"0": "Z", ".": ".", "_": ".", "#": "#"}, digits + "._", ("._", digits)),
    Notation(
        "Klotski in capitals",
        {symbol: symbol for symbol in ascii_uppercase + ".#"} | dict.fromkeys("0_-", "."),
        ascii_uppercase + ".0_",
        (ascii_uppercase, ".0_-"),
        distinctive=False,
    ),
)
