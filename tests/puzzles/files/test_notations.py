"""Boards in other symbols than their family's own, and as programs, spreadsheets and forums write them."""

import json
from contextlib import suppress

import pytest

from puzzles.core.world import BadLevel
from tests.puzzles.files.samples import DESCRIPTIONS, DONKEY, RAGGED, TEXTS, WALLED, described, drawn, read, titles

ROOM = ["#######", "#+$ * #", "# $ . #", "#######"]
LAYOUTS = {
    "plain": drawn,
    "spaced": lambda rows: drawn(map(" ".join, rows)),
    "commas": lambda rows: drawn(map(",".join, rows)),
    "commas and spaces": lambda rows: drawn(", ".join(row) + "," for row in rows),
    "semicolons": lambda rows: drawn(map(";".join, rows)),
    "tabs": lambda rows: drawn(map("\t".join, rows)),
    "one line of lists": lambda rows: json.dumps([list(row) for row in rows]) + "\n",
    "a line for each cell": lambda rows: json.dumps({"grid": [list(row) for row in rows]}, indent=2) + "\n",
    "strings": lambda rows: json.dumps(rows, indent=2) + "\n",
    "python": lambda rows: drawn("board = [", [f"    {list(row)},  # a row" for row in rows], "]"),
    "quoted": lambda rows: drawn("On Monday, Ann wrote:", [f"> > {row}" for row in rows]),
    "fenced": lambda rows: drawn("```", rows, "```"),
}
layouts = pytest.mark.parametrize("layout", LAYOUTS)


def spelled(rows, own, other):
    return [row.translate(str.maketrans(own, other)) for row in rows]


def only(text, **options):
    (entry,) = read(text, **options).entries
    assert entry.level, entry.problem
    return entry.level.description["rows"], " ".join(entry.warnings)


@layouts
@pytest.mark.parametrize(
    ("symbols", "said"),
    [
        (
            "#_PSX√O",
            "TextArena and RAGEN: S as the player on a goal, X as a crate, √ as a crate on a goal, O as a goal",
        ),
        ("+-*%@$X", "reasoning-gym"),
        ("0156432", "gym-sokoban"),
        ("#-@+$*?", "? as a goal"),
        ("#-@+o*.", "o as a crate"),
        ("#.P+B*T", "B as a crate"),
        ("#-@+$*.", ""),
    ],
)
def test_a_sokoban_notation_gives_the_same_board_and_says_how_it_was_read(layout, symbols, said):
    rows, warnings = only(LAYOUTS[layout](spelled(ROOM, "# @+$*.", symbols)))
    assert rows == ROOM
    assert said in warnings if said else not warnings


@layouts
@pytest.mark.parametrize("symbols", ["10SE", "01SE", "1023", "#.AB", "█░SG", "X.se", "*.SF", "#.SE"])
def test_a_maze_notation_gives_the_same_board(layout, symbols):
    rows, warnings = only(LAYOUTS[layout](spelled(WALLED, "# SE", symbols)))
    assert rows == WALLED
    assert (f"{symbols[0]} was read as wall" in warnings) == symbols[0].isdigit()


@layouts
@pytest.mark.parametrize(("symbols", "piece"), [("0123456789", "1"), ("0ABCDEFGHI", "A"), (".ABCDEFGHI", "A")])
def test_a_klotski_notation_gives_the_same_board(layout, symbols, piece):
    board = ["BAAC", "BAAC", "DEEF", "DGHF", "I..."]
    text = LAYOUTS[layout](spelled(board, ".ABCDEFGHI", symbols)) + f"goal: {piece} 3 1\n"
    assert described(read(text)) == [{"rows": board, "goal": {"piece": "A", "at": [3, 1]}}]


def test_klotski_pieces_may_have_numbers_past_nine():
    assert only("2  1  1 10\n2  1  1 10\n0 11 12  0\ngoal: 10 1 3\n")[0] == ["BAAJ", "BAAJ", ".KL."]


def test_numbers_that_stand_for_kinds_of_piece_are_refused():
    assert "kinds of piece" in read("2112\n2112\n3003\ngoal: 1 1 1\n").entries[0].problem


@pytest.mark.parametrize(
    ("text", "rows", "said"),
    [
        ("10111\n10001\n11101\n", ["#S###", "#   #", "###E#"], "two gaps"),
        ("01000\n01110\n00010\n", ["#S###", "#   #", "###E#"], "0 was read as wall"),
        ("#.###\n#...#\n###.#\n", ["#S###", "#   #", "###E#"], "two gaps"),
        ("3 4\n0 1 0 0\n0 0 0 1\n1 1 0 0\n", ["S#  ", "   #", "## E"], "corners"),
        ("int m[3][3] = {{1,0,0},\n {1,1,0},\n {0,1,1}};\n", ["S##", "  #", "# E"], "0 was read as wall"),
        ("[[1. 1. 1. 1.]\n [1. 0. 0. 1.]\n [1. 1. 1. 1.]]\n", ["####", "#SE#", "####"], "corners"),
        (
            '{"maze": [[0,0,0],[0,1,0],[0,0,0]], "start": [0, 2], "end": [2, 1]}',
            ["  S", " # ", " E "],
            "row and column",
        ),
        ("start = (1, 0)\ngoal = (0, 2)\n\n010\n000\n", [" #E", "S  "], "row and column"),
        ("██  ██████\n██      ██\n██████  ██\n", ["#S###", "#   #", "###E#"], "two gaps"),
    ],
)
def test_ends_that_are_not_marked_are_found_and_never_in_silence(text, rows, said):
    found, warnings = only(text)
    assert found == rows
    assert said in warnings
    assert "No start or exit is marked" in warnings


def test_digits_with_no_route_between_any_likely_ends_ask_for_marks():
    assert "Write S in the cell" in read("010\n101\n010\n").entries[0].problem


@pytest.mark.parametrize(
    "art",
    [
        "+--+--+\n|S    |\n+--+  +\n|E    |\n+--+--+",
        "+---+---+\n| S     |\n+---+   +\n| E     |\n+---+---+",
        "+-+-+\n|S  |\n+-+ +\n|E  |\n+-+-+",
        "Title\n-----\n +---+---+\n | A     |\n |       |\n +---+   +\n | B     |\n |       |\n +---+---+",
        "┌───────┐\n│ S     │\n├───╴   │\n│ E     │\n└───────┘",
        "╔═══╦═══╗\n║ S     ║\n╠═══╝   ║\n║ G     ║\n╚═══════╝",
    ],
)
def test_walls_drawn_as_lines_become_squares(art):
    rows, warnings = only(art)
    assert rows == ["#####", "#S  #", "### #", "#E  #", "#####"]
    assert "2 moves" in warnings


@pytest.mark.parametrize(
    "art",
    [
        "+  +--+\n|     |\n+--+  +\n|     |\n+  +--+",
        "╷ ╶─┐\n├─╴ │\n╵ ╶─┘",
        "   _\n|_  |\n|  _|",
    ],
)
def test_the_gaps_of_a_maze_of_lines_are_its_ends(art):
    assert only(art)[0] == ["#S###", "#   #", "### #", "#   #", "#E###"]


def test_a_collection_in_another_notation_keeps_its_titles_and_numbers_past_a_damaged_board():
    good = spelled(WALLED, "# ", "10")
    damaged, parted = [*good[:2], "1010701", *good[3:]], [*good[:2], "", *good[2:]]
    collection = read(drawn("One", good, "", "Two", damaged, "", "Three", parted, "", "4", good))
    assert titles(collection) == ["One", "Two", "Three", "4"]
    first, second, third, fourth = described(collection)
    assert first == fourth == {"rows": WALLED}
    assert (second[:17], third[:16]) == ("Line 11 holds '7'", "Line 18 is blank")


def test_a_benchmarks_prompt_gives_its_board_and_not_its_legend():
    prompt = "Solve this.\n\n* - The player\n+ - A wall\n- - An empty position\n\nHere it is:\n"
    assert only(prompt + "+ + + + +  \n+ * @ X +  \n+ + + + +  \n")[0] == ["#####", "#@$.#", "#####"]


@pytest.mark.parametrize(
    "text",
    [
        "#####\n#S E#\n\n# # #\n#####\n",
        "######\n#@$.?#\n######\n",
        "#####\n#@X.#\n#####\n",
        "######\n#PB..#\n######\n",
        "#A.B#\n#...#\ngoal: A 9 9\n",
        "#####\n#A B#\n\n# # #\n#####\n",
    ],
)
def test_another_notation_never_makes_a_level_of_a_damaged_board(text):
    with suppress(BadLevel):
        assert not read(text).levels


@pytest.mark.parametrize("family", TEXTS)
@pytest.mark.parametrize("mark", ["> ", ">", ">> ", "> > ", "  > "])
def test_a_quoted_collection_is_the_same_collection(family, mark):
    collection = read("On Monday, Ann wrote:\n" + drawn((mark + line).rstrip() for line in TEXTS[family].splitlines()))
    assert (described(collection), titles(collection)) == (DESCRIPTIONS[family], ["Café", "Second"])


@pytest.mark.parametrize("tags", [("[code]", "[/code]"), ("[CODE]\n", "\n[/CODE]"), ("<pre>", "</pre>")])
def test_a_forums_tags_are_no_part_of_a_board_or_its_title(tags):
    collection = read("Mine\n" + "\n".join(RAGGED).join(tags))
    assert (described(collection), titles(collection)) == ([{"rows": RAGGED}], ["Mine"])


def test_a_title_is_the_same_in_either_normal_form():
    assert titles(read(drawn("Cafe\u0301", DONKEY, "goal: A 3 1"))) == ["Caf\xe9"]


@pytest.mark.parametrize(
    "text", ["name,age\nAnn,10\nBob,11\n", "+----+----+\n| id | to |\n+----+----+\n", "Notes\n=====\n* one\n* two\n"]
)
def test_text_that_is_no_puzzle_gives_no_level(text):
    with pytest.raises(BadLevel, match="cannot be told"):
        read(text)


@pytest.mark.parametrize("cell", ["NaN", "n/a", "#REF!", "?"])
@pytest.mark.parametrize("layout", ["{},1,1,1,1\n1,S,0,0,1\n1,1,1,E,1\n", "[[{},1,1,1,1],\n[1,2,0,0,1],\n[1,1,1,3,1]]"])
def test_a_bad_cell_in_a_table_is_named_and_does_not_cost_its_row_in_silence(cell, layout):
    assert read(layout.format(cell)).entries[0].problem.startswith("Line 1 holds")


def test_a_maze_that_numpy_saved_as_floats_is_read():
    text = drawn(" ".join(f"{int(cell):.18e}" for cell in row) for row in ("11111", "12031", "11111"))
    assert only(text)[0] == ["#####", "#S E#", "#####"]


def test_a_wall_that_ends_part_way_along_a_cell_keeps_its_opening():
    rows, warnings = only("+-----+\n|S |  |\n|  |  |\n|    E|\n+-----+\n")
    assert rows == ["#######", "#S #  #", "#  #  #", "#    E#", "#######"]
    assert "each character" in warnings


def test_a_maze_from_s_to_x_is_not_taken_for_a_player_on_a_goal_and_a_crate():
    assert described(read("######\n#S  X#\n######\n")) == [{"rows": ["######", "#S  E#", "######"]}]


def lines(text):
    return text.replace("/", "\n") + "\n"


@pytest.mark.parametrize(
    ("text", "wall"),
    [
        ("1111111/1S01001/1001001/10010E1/1111111", "1"),
        ("0000000/0S10110/0110110/01101E0/0000000", "0"),
        ("111111/1S1E01/111111", "1"),
        ("00000/0S000/00100/000E0/00000", "1"),
        ("01000/01010/00010/11010/00010", "1"),
        ("Maze 1: open field/S00/110/00E", "1"),
        ("S00/110/00E/path: (1, 1) (1, 2)", "1"),
        ("S11/001/11E//S01/101/10E//S11/001/11E", "0"),
        *(
            (text.format(legend), "0")
            for legend in ("1 = path, 0 = wall", "Walls are 0", "1 = Path", "; 0: wall", "1s mark open cells")
            for text in ("{}/S111/0001/0111/000E", "S111/0001/0111/000E//{}")
        ),
    ],
)
def test_a_legend_and_then_an_outer_wall_settle_the_wall_of_a_whole_file(text, wall):
    assert {entry.warnings[0][:18] for entry in read(lines(text)).entries} == {f"{wall} was read as wall"}


def test_a_maze_whose_outer_wall_is_the_other_digit_is_not_turned_inside_out():
    ones, zeros = (spelled(WALLED, "# ", digits) for digits in ("10", "01"))
    assert "outer wall of 0" in described(read(drawn(ones, "", zeros, "", ones)))[1]
    assert described(read(drawn("1 = wall", ones, "\n0 = wall", zeros))) == [{"rows": WALLED}] * 2


@pytest.mark.parametrize(
    ("text", "playable"),
    [
        ("+++++/+*@X+/+++++//+++++/+-@X+/+++++//+++++/+X@*+/+++++", [1, 3]),
        ("#####/#PXO#/#####//#####/#PX_#/#####//#####/#OXP#/#####", [1, 3]),
        ("#####/#PBG#/#####//#####/#P*.#/#####//#####/#GBP#/#####", [1, 2, 3]),
        ("#####/#@$?#/#####//#####/#@ *#/#####//#####/#?$@#/#####", [1, 2, 3]),
        ("#####/#@$.#/#####//+++++/+*@X+/+++++//+++++/+-@X+/+++++//#####/#.$@#/#####", [1, 2, 4]),
        ('#####/#@$.#/#####//["#####", "#.$@#", "#####"]', [1, 2]),
        ("S00/110/00E//000/000/000//S00/000/00E", [1, 2, 3]),
        ("#####/#S E#/#####//11111/1S0E1/11111//111111/1S70E1/111111//#####/#A B#/#####", [1, 2, 4]),
        ("11111/1S0E1/11111//+-+-+/|S E|/+-+-+//#####/#S  #/#####//11111/1S0E1/11111", [1, 2, 4]),
        ("211/300/goal: 1 1 1//211/3../goal: 1 1 1//211/345/678/goal: 1 1 1//BAA/C../goal: A 1 1", [1, 2, 4]),
    ],
)
def test_every_board_of_a_file_has_a_number_whatever_its_notation(text, playable):
    entries = read(lines("//".join(f"Room {n}/{board}" for n, board in enumerate(text.split("//"), 1)))).entries
    assert [entry.title for entry in entries] == [f"Room {n + 1}" for n in range(text.count("//") + 1)]
    assert [entry.number for entry in entries if entry.level] == playable


@pytest.mark.parametrize("family", TEXTS)
@pytest.mark.parametrize(
    "other",
    [
        "+------+/| EASY |/+------+",
        "*******/*     */*******",
        "0 0/0 1/1 1",
        "Solution/4 1 0/5 2 1/3 1 1",
        "Comment:/11111/1S0E1/11111/Comment-End:",
    ],
)
def test_ornaments_and_lists_of_moves_are_no_boards_in_another_notation(family, other):
    assert described(read(f"{TEXTS[family]}\n{lines(other)}")) == DESCRIPTIONS[family]


@pytest.mark.parametrize(
    "text",
    [
        "start = (0, 2)/maze = [[0,0,0],[0,1,0],[0,0,0]]/end = (1, 0)",
        "Start: row 0, col 2/End: column 0, row 1/000/010/000",
        '{"start": {"x": 2, "y": 0}, "end": {"y": 1, "x": 0}, "maze": [[0,0,0],[0,1,0],[0,0,0]]}',
        "Go from (0, 2) to (1, 0)./000/010/000",
        "The start is at the top right./000/010/000/Exit position: [1, 0]",
        "00S/010/000/end = (1, 0)",
    ],
)
@pytest.mark.parametrize("name", ["maze.txt", "maze.json"])
def test_ends_are_read_from_the_text_above_and_below(text, name):
    assert only(lines(text), name=name)[0] == ["  S", "E# ", "   "]


def test_stated_ends_count_the_cells_of_a_maze_of_lines():
    text = "+-+-+/|   |/+-+ +/|   |/+-+-+/start = (0, 1)/end = (1, 0)"
    assert only(lines(text))[0] == ["#####", "#  S#", "### #", "#E  #", "#####"]


def test_ends_below_one_maze_are_not_the_next_ones():
    first, second = described(read(lines("000/010/000/start = (0, 2)/end = (1, 0)//Two/000/010/000")))
    assert (first["rows"], second["rows"]) == (["  S", "E# ", "   "], ["S  ", " # ", "  E"])


@pytest.mark.parametrize(
    "notes", ["start: C1/end: A2", "start_row = 0/start_col = 2", "start = (0, 2)", "start = (-1, 0)/end = (1, 0)"]
)
def test_stated_ends_that_cannot_be_read_are_refused(notes):
    assert "as row and column from 0" in read(lines(f"{notes}/000/010/000")).entries[0].problem


def test_prose_about_a_goal_states_no_end():
    assert only(lines("Source: Book 2, page 14/Goal: 4 moves/000/010/000"))[0] == ["S  ", " # ", "  E"]


@pytest.mark.parametrize("size", ["11 10", "10 11", "11,10", "11x10", "11"])
@pytest.mark.parametrize("between", ["", " "])
def test_a_size_above_a_grid_is_no_row(size, between):
    rows = ["1" * 11, "1S0000000E1", *["1" * 11] * 8]
    assert only(drawn(size, map(between.join, rows)))[0] == spelled(rows, "10", "# ")


@pytest.mark.parametrize("wall", "#X*█")
@pytest.mark.parametrize("spaces", ["", "    "])
def test_a_maze_may_be_entered_from_the_left_and_the_right(wall, spaces):
    text = lines(f"#####/  # #/# # #/#{spaces}/#####".replace("#", wall))
    assert only(text)[0] == ["#####", "S # #", "# # #", "#   E", "#####"]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        *((f"######/#{row}#/######", "######/#@$ .#/######") for row in ("@$ X", "@$ G", "@$ o", "PB .")),
        ("&gt; #####/&gt; #@$.#/&gt; #####", "#####/#@$.#/#####"),
        ("o---o---o/| S   G |/o---o---o", "#####/#S E#/#####"),
        ("S O O X/X X O X/O O O E", "S  #/## #/   E"),
        ("┌───┬───┐/│ S │   │/│   ╵   │/│     E │/└───────┘", "#####/#S# #/# # #/#  E#/#####"),
        ("[[2,1,1],/[9,0,10],/[3,0,4]]/goal: 1 1 0", "BAA/I.J/C.D"),
        ("2,1,1/9,0,10/goal: 1 1 0", "BAA/I.J"),
        ("11111/13221/14001/11111/goal: 2 2 2", "#####/#CBB#/#D..#/#####"),
        ("HAAI/HAAI/PooQ/goal: A 1 1", "HAAI/HAAI/P..Q"),
    ],
)
def test_less_common_forms_are_read(text, rows):
    assert only(lines(text))[0] == rows.split("/")


def test_letters_with_several_meanings_are_named():
    with pytest.raises(BadLevel, match="Line 2 has P X G, which programs use with different meanings"):
        read(lines("#######/#P X G#/#######"))
    assert "P is the player on a goal" in read(lines("#######/#P $ .#/#######")).entries[0].problem


@pytest.mark.parametrize("top", ["1,-1,-1,1,1", "-1,-1,-1,-1,-1"])
def test_a_row_with_negative_cells_is_a_damaged_row_and_no_title(top):
    (entry,) = read(lines(f"{top}/1,0,3,4,1/1,0,2,2,1/goal: 2 1 1"), "bricks.csv").entries
    assert (entry.title, entry.problem[:19]) == ("bricks", "Line 1 holds a cell")
