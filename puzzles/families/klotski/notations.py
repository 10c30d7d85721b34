"""Klotski's symbols, and the others in which its boards are published."""

from string import ascii_letters, ascii_uppercase, digits

from puzzles.files.formats import ForeignFormat, all_of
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

GNOME_KLOTSKI = ForeignFormat(
    "in GNOME Klotski's format, which is not played here: only its * block may pass the - door. To play the board "
    "as Klotski, write a letter for each piece and . for an empty cell, above a line such as 'goal: A 3 1'.",
    all_of(
        r"#[a-zA-Z #.]{0,60}\*[a-zA-Z #.*-]{0,60}#",
        r"#-+#|#-+ *\.|^[ \"]{0,20}-[a-z *]+#|#[a-z *]+-|^[ \"]{0,20}\.\.",
        r"#[ *b]{0,60}[ac-nq-z][a-z *.-]{0,60}#",
    ),
)
