"""What only looks like a level: other games in the same symbols, solutions and pictures."""

import pytest

from puzzles.core.world import BadLevel
from tests.puzzles.files.samples import RAGGED, SMALL, WALLED, described, drawn, read, slc, titles

CARS = "IBBxooIooLDDJAALooJoKEEMFFKooMGGHHHM"
CAR_ROWS = [CARS[at : at + 6] for at in range(0, 36, 6)]


def verdicts(text, name=""):
    """For each level, whether it loads in silence, loads with a warning, or is refused."""
    return ["refused" if one.problem else "warned" if one.warnings else "loads" for one in read(text, name).entries]


def refusal(text, name=""):
    try:
        (entry,) = read(text, name).entries
    except BadLevel as error:
        return str(error)
    assert entry.problem
    return entry.problem


@pytest.mark.parametrize(
    ("header", "name", "game"),
    [
        ("Game: Trioban\n", "", "Trioban"),
        (":: Game: Trioban\n", "", "Trioban"),
        ("// Game: Trioban\n", "", "Trioban"),
        ("Comment:\nTrioban\nComment-End:\n", "", "Trioban"),
        ("game=octoban", "", "Octoban"),
        ("; Variant: Pukoban\n", "", "Pukoban"),
        ("Game: Pentoban\n", "", "Pentoban"),
        ("Collection: Trioban levels\nAuthor: Me\n", "", "Trioban"),
        ("; Octoban levels by Ann\n", "", "Octoban"),
        ("", "set.tsb", "Trioban"),
        ("", "dir/Octoban_2.txt", "Octoban"),
    ],
)
def test_a_file_of_another_game_is_refused_by_its_name(header, name, game):
    assert f"this is {game}, another game" in refusal(drawn(header, SMALL, "", RAGGED), name)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (drawn(SMALL, "Title: A\n", SMALL, "Title: B\nGame: Trioban\n", SMALL, "Title: C"), "loads refused loads"),
        (drawn(SMALL, "Title: A\nGame: Trioban", SMALL, "Title: B"), "refused warned"),
        (drawn(SMALL, "\nTitle: A\nGame: Trioban\n", SMALL, "\nTitle: B"), "refused warned"),
        (drawn("A", SMALL, "\nB\nGame: Trioban", SMALL, "\nC", SMALL), "loads refused loads"),
        (drawn("A\nGame: Trioban", SMALL, "\nB", SMALL), "refused warned"),
        (drawn("A", SMALL, "\nGame: Trioban\n\nB", SMALL, "\nC", SMALL), "warned refused warned"),
        (drawn("Game: Trioban\n", SMALL, "", SMALL, "Game: Sokoban"), "refused loads"),
        (drawn(SMALL, "boxorder 1\ngoalorder 1\n", SMALL), "refused loads"),
        (drawn("; After a Trioban level of mine\n", SMALL), "warned"),
        (drawn("Game: Boxxle\n", SMALL), "warned"),
        (drawn(SMALL, "\nSolution\nrnsRu"), "warned"),
        (drawn("Game: Sokoban\n:: Game: Hexoban\n", SMALL, "Type: easy\n\nGame 1\nR"), "loads"),
        (drawn("; Not Hexoban, nor Multiban\n\nInterlock", SMALL), "loads"),
        (slc(("1", SMALL), ("2", SMALL)).replace('Id="2"', 'Id="2" Variant="trioban"'), "loads refused"),
    ],
)
def test_a_game_that_is_named_for_one_level_costs_only_that_level(text, expected):
    assert verdicts(text) == expected.split()


def test_an_xml_collection_names_its_game_in_its_title():
    assert "Trioban" in refusal(slc(("1", SMALL)).replace("<LevelC", "<Title>Trioban 2</Title><LevelC"))


@pytest.mark.parametrize(
    ("text", "name"),
    [
        ("  # # # #\n # @ $ . #\n  # # # #\n", "hexagonal"),
        ("--#-#-#-#\n-#-@-$-.-#\n--#-#-#-#\n", "hexagonal"),
        ("#######\n#@$.$.#\n#  @  #\n#######\n", "Multiban"),
        (CARS, "Rush Hour"),
        (CARS.replace("o", ".") + "\ngoal: A 2 4", "Rush Hour"),
        (CARS.replace("o", ".").replace("x", ".").lower(), "Rush Hour"),
        (f"60 {CARS} 2332\n58 {CARS} 9192\n", "Rush Hour"),
        (drawn(CAR_ROWS), "Rush Hour"),
        ("oooooo\noooboo\naaoboo\noooooo\noooooo\noooooo\ngoal: a 2 4", "Rush Hour"),
        (drawn(map(" ".join, CAR_ROWS), "goal: A 2 4"), "Rush Hour"),
        (drawn(CAR_ROWS, "goal: A 2 4").replace("o", ".").replace("g.al", "goal"), "Rush Hour"),
        (drawn(CAR_ROWS).replace("o", ".").replace("x", "."), "Rush Hour"),
        ("Booooo\nBooooo\nAAoCoo\noooCoo\noooooo\noooooo\ngoal: A 2 4", "Rush Hour"),
        ("type octile\nheight 3\nwidth 4\nmap\n@@@@\n.S.G\n..T.\n", "Moving AI"),
        ("type octile\nheight 2\nwidth 5\nmap\n.....\n.S.G.\n", "Moving AI"),
        (drawn("COLLISIONLAYERS\nPlayer\n\nLEVELS\n", SMALL), "PuzzleScript"),
        ('{"seq": 1, "type": "run_started", "rows": ["#####", "#@$.#", "#####"]}\n', "a run's trace"),
        ("BBCCDD\nEEFFGG\nAAHIoJ\nKKHIoJ\nLLMMNN\nOOPPQQ\ngoal: A 2 4", "Rush Hour"),
        ("OOOOOO\nOOOBOO\nAAOBOO\nOOOOOO\nOOOOOO\nOOOOOO\ngoal: A 2 4", "Rush Hour"),
        (drawn("+------+", [f"|{row}|" for row in CAR_ROWS], "+------+").replace("o", "."), "Rush Hour"),
        (drawn("#" * 8, [f"#{row}#" for row in CAR_ROWS], "#" * 8).replace("o", "."), "Rush Hour"),
        ("HAAI\nHAAI\nPxxQ\ngoal: A 1 1", "no empty cell"),
        ("version 1\n0\tarena.map\t49\t49\t1\t11\t1\t12\t1\n", "Moving AI"),
        ('"######" +\n"#a**b#" +\n"#m**n#" +\n"#c  f#" +\n"##--##" +\n"    .." +\n', "GNOME Klotski"),
        ("#######\n#** ab#\n#** cd-  ..\n#######  ..\n", "GNOME Klotski"),
        ("SFFF\nFHFH\nFFFH\nHFFG\n", "FrozenLake"),
    ],
)
def test_another_game_is_recognised_by_its_shape(text, name):
    assert name in refusal(text)


def test_another_game_in_a_json_file_is_refused_by_its_name():
    assert "FrozenLake" in refusal('["SFFF", "FHFH", "FFFH", "HFFG"]', "lake.json")


def test_a_rush_hour_board_among_klotski_boards_costs_only_itself():
    assert verdicts(drawn("AAB\n..B\ngoal: A 1 0\n", CAR_ROWS, "goal: A 2 4")) == ["loads", "refused"]


@pytest.mark.parametrize(
    ("title", "name"), [("Rush Hour", ""), ("Rush Hour cards\n\nOne", ""), ("One", "rush-hour.txt")]
)
def test_a_board_that_is_called_rush_hour_says_that_it_is_played_as_klotski(title, name):
    assert "all four directions" in read(drawn(title, "AAB\n..C\ngoal: A 1 0"), name).entries[0].warnings[0]


def test_a_diamond_of_walls_is_not_taken_for_hexagons():
    assert verdicts("   #\n  # #\n # @ #\n# $ . #\n #   #\n  # #\n   #\n") == ["loads"]


@pytest.mark.parametrize("heading", ["Solution", "Saved game", "Snapshot 2", "; notes"])
@pytest.mark.parametrize("line", ["lllrrrlllrrr", "UUddLLrr", "3r2(dl)[*]uu", "aabbccdd", "NNEESSWW"])
@pytest.mark.parametrize("board", [SMALL, WALLED])
def test_lines_of_moves_or_letters_never_outweigh_a_board(heading, line, board):
    assert described(read(drawn("One", board, "", heading, [line] * 30))) == [{"rows": board}]


@pytest.mark.parametrize("heading", ["Snapshot", "Snapshot 7/0\n", "Solution:", "; Saved game\n", "Solved position:"])
@pytest.mark.parametrize(
    ("board", "copy"),
    [
        (SMALL, ["#####", "# @*#", "#####"]),
        (WALLED, [row.replace(" ", ".") for row in WALLED]),
        (WALLED, [row.replace(" ", "*") for row in WALLED]),
        (["11111", "1S0E1", "11111"], ["11111", "1S*E1", "11111"]),
    ],
)
def test_a_copy_of_a_board_under_a_solutions_heading_is_skipped(heading, board, copy):
    collection = read(drawn("One\n", board, "", heading, copy, "\nTwo\n", board))
    assert [level.title for level in collection.levels] == titles(collection) == ["One", "Two"]


def test_another_board_under_a_solutions_heading_is_not_a_level_in_silence():
    assert verdicts(drawn(SMALL, "\nSolution:\n", RAGGED)) == ["loads", "warned"]


@pytest.mark.parametrize(
    "picture",
    [
        ["#   # ###", "#####  #", "#   # ###"],
        ["  *  #  *", " ### # ###", "  *  #  *"],
        [" @@#@@", "@@ # @@", " @@#@@ "],
        ["  ###", " #...#", "#.$$$.#", " #...#", "  ###"],
        ["  $#$", " $$#$$", "   #"],
    ],
)
@pytest.mark.parametrize("board", [SMALL, WALLED])
def test_a_picture_is_no_level(picture, board):
    collection = read(drawn(picture, "\nOne", board, "", picture, "\nTwo", board))
    assert (described(collection), titles(collection)) == ([{"rows": board}] * 2, ["One", "Two"])
