import pytest

from puzzles.registry import FAMILIES
from tests.puzzles.files.samples import DESCRIPTIONS, DONKEY, WALLED, described, drawn, read, titles

RED_DONKEY = DESCRIPTIONS["klotski"][0]


@pytest.mark.parametrize(
    "rows",
    [
        [row.replace(" ", ".") for row in WALLED],
        [row.replace("E", "G") for row in WALLED],
        [" ".join(row.replace(" ", ".")) for row in WALLED],
    ],
)
def test_every_spelling_of_a_maze_has_one_description(rows):
    assert described(read(drawn(rows))) == [{"rows": WALLED}]


def test_untitled_mazes_are_kept_apart():
    assert described(read(drawn(WALLED, "", WALLED))) == [{"rows": WALLED}] * 2


def test_a_maze_row_that_lost_a_cell_is_named():
    assert read("#####\n#S  #\n# ##\n#  E#\n#####").entries[0].problem.startswith("Line 3 is 4 wide")


def test_floor_trimmed_from_the_end_of_a_row_is_put_back_with_a_warning():
    (entry,) = read("#####\n#S E\n#####").entries
    assert entry.level.description == {"rows": ["#####", "#S E ", "#####"]}
    assert entry.warnings[0].startswith("Line 2 is shorter")


@pytest.mark.parametrize(
    "goal",
    ["Goal: A 3 1", "goal:A 3,1", "GOAL = A (3, 1)", "goal A 3 1", "\ngoal:\tA\t3\t1 ; out", "goal: A at row 3, col 1"],
)
def test_a_goal_line_is_read_as_people_type_it(goal):
    assert described(read(drawn(DONKEY, goal))) == [RED_DONKEY]


def test_goal_lines_may_all_come_first():
    collection = read(drawn("goal: A 3 1", DONKEY, "", "goal: B 0 0", DONKEY))
    assert [level.description["goal"]["piece"] for level in collection.levels] == ["A", "B"]


@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        (DONKEY, "The goal line is missing after line 5"),
        ([*DONKEY, "goal: A 3"], "Line 6 is not a goal"),
        ([*DONKEY, "goal: A -3 1"], "Line 6 is not a goal"),
        ([*DONKEY, "goal: A 3 1", "goal: B 0 0"], "Line 7 is a second goal"),
        ([*DONKEY, "goal: a 3 1"], "not a piece"),
        (["HAA", *DONKEY[1:], "goal: A 3 1"], "Line 1 is 3 wide"),
        ([*DONKEY[:-1], "P  Q", "goal: A 3 1"], "Line 5 holds ' '"),
    ],
)
def test_a_klotski_fault_is_named_and_the_next_board_loads(lines, cause):
    first, second = read(drawn(lines, "", DONKEY, "goal: A 3 1")).entries
    assert cause in first.problem
    assert second.level.description == RED_DONKEY


def test_a_lone_grid_is_told_that_it_needs_a_goal():
    assert "goal line is missing" in read(drawn(DONKEY)).entries[0].problem


def test_a_title_as_wide_as_the_grid_is_not_taken_in_silence():
    collection = read(drawn("Easy", DONKEY, "goal: A 3 1"))
    assert (described(collection), titles(collection)) == ([RED_DONKEY], ["Easy"])
    assert "read as a title" in collection.entries[0].warnings[0]


@pytest.mark.parametrize(
    "rows", [["Abcd", "A..e"], ["aabc", "A..."], ["A.."], ["#A#", "#.#"], ["#bb.#", "#A..#"], ["#A", "#B", ".."]]
)
def test_any_letters_are_pieces(rows):
    assert read(drawn(rows, "goal: A 0 1")).entries[0].level.description["rows"] == rows


def test_a_spaced_out_grid_is_closed_up():
    assert described(read(drawn(map(" ".join, DONKEY), "goal: A 3 1"))) == [RED_DONKEY]


@pytest.mark.parametrize("family", ["sokoban", "maze", "klotski"])
def test_the_built_in_levels_survive_being_written_to_a_file(family):
    levels = FAMILIES[family].levels()
    text = ""
    for level in levels:
        goal = level.description.get("goal")
        ending = ["goal: {} {} {}".format(goal["piece"], *goal["at"])] if goal else []
        text += drawn(level.title, level.description["rows"], ending, "")
    assert described(read(text)) == [level.description for level in levels]
    assert titles(read(text)) == [level.title for level in levels]


@pytest.mark.parametrize(
    "rows",
    [
        ["     ", "S###E", "#####"],
        ["S#E", " # ", "   "],
        ["S# #", "    ", "    ", "## E"],
        ["#S  ", "### ", "#E  "],
        ["#####", "     ", "S###E"],
    ],
)
def test_spaces_that_fill_out_a_maze_are_floor(rows):
    assert described(read(drawn(rows))) == [{"rows": rows}]
    assert described(read(drawn("One", rows, "", rows))) == [{"rows": rows}] * 2


def test_a_line_of_spaces_between_walled_mazes_is_blank():
    assert described(read(drawn(" " * 7, WALLED, " " * 7, WALLED, " " * 7))) == [{"rows": WALLED}] * 2


@pytest.mark.parametrize(
    "text", [" S#\n ##\n E#\n", "#S \n## \n#E \n", "\nS###E\n#####\n", "S###E\n  \n", "S # E\n# #  \n", "S# #\n\n#E\n"]
)
def test_a_maze_that_may_have_lost_floor_is_told_to_use_dots(text):
    (entry,) = read(text).entries
    assert "Write" in (said := entry.problem or entry.warnings[-1])
    assert " . for " in said


def test_an_indented_maze_with_walls_gets_no_warning():
    assert not read(drawn("", [f"  {row} " for row in WALLED], "")).entries[0].warnings


@pytest.mark.parametrize("mark", "Xxo*+")
def test_a_maze_with_its_route_marked_is_told_of_the_mark(mark):
    collection = read("#######\n#SXXXX#\n#####X#\n#XXXXX#\n#X#####\n#XXXXE#\n#######\n".replace("X", mark))
    assert collection.family == "maze"
    assert collection.entries[0].problem.startswith(f"Line 2 holds '{mark}'")


@pytest.mark.parametrize("title", ["EASY", "HARD", "GOOD", "TEST", "BEST"])
def test_a_title_in_capitals_is_not_taken_for_a_row_in_silence(title):
    (entry,) = read(drawn(title, DONKEY, "goal: A 3 1")).entries
    assert "If it is a title" in entry.warnings[0]


@pytest.mark.parametrize("rows", [DONKEY, ["BAAC", "DAAE", "...."], ["ABCD", "...."]])
def test_an_ordinary_top_row_gets_no_warning(rows):
    assert not read(drawn(rows, "goal: A 1 1")).entries[0].warnings
