"""Two clean levels in each text format, with what they must be read as."""

from puzzles.files import read_collection

SMALL = ["#####", "#@$.#", "#####"]
RAGGED = ["  #####", "###   #", "#.@$  #", "# $ . #", "#######"]
WALLED = ["#######", "#S  # #", "# # # #", "# #   E", "#######"]
OPEN = ["S..#", ".#..", "....", "#..G"]
DONKEY = ["HAAI", "HAAI", "JBBK", "JNOK", "P..Q"]
CORNER = ["#AA.", "#Ab.", "...."]


def drawn(*parts):
    return "".join(f"{line}\n" for part in parts for line in ([part] if isinstance(part, str) else part))


TEXTS = {
    "sokoban": drawn("Café", RAGGED, "", "Second", SMALL),
    "maze": drawn("Café", WALLED, "", "Second", OPEN),
    "klotski": drawn("Café", DONKEY, "goal: A 3 1", "", "Second", CORNER, "goal: b 0 3"),
}
DESCRIPTIONS = {
    "sokoban": [{"rows": RAGGED}, {"rows": SMALL}],
    "maze": [{"rows": WALLED}, {"rows": ["S  #", " #  ", "    ", "#  E"]}],
    "klotski": [
        {"rows": DONKEY, "goal": {"piece": "A", "at": [3, 1]}},
        {"rows": CORNER, "goal": {"piece": "b", "at": [0, 3]}},
    ],
}


def slc(*levels, prolog=""):
    body = "".join(
        f'<Level Id="{title}">\n' + "".join(f"<L>{row}</L>\n" for row in rows) + "</Level>\n" for title, rows in levels
    )
    return f"{prolog}<SokobanLevels><LevelCollection>\n{body}</LevelCollection></SokobanLevels>\n"


def read(content, name="", **options):
    return read_collection(content.encode() if isinstance(content, str) else content, name, **options)


def described(collection):
    return [entry.level.description if entry.level else entry.problem for entry in collection.entries]


def titles(collection):
    return [entry.title for entry in collection.entries]
