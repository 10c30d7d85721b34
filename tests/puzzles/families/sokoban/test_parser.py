import pytest

from puzzles.core.world import BadLevel
from tests.puzzles.files.samples import RAGGED, SMALL, described, drawn, read, slc, titles

BOTH = [{"rows": SMALL}, {"rows": RAGGED}]


@pytest.mark.parametrize(
    "text",
    [
        drawn(row.replace(" ", "-") for row in RAGGED),
        drawn(row.replace(" ", "_").replace("@", "p").replace("$", "b") + "__" for row in RAGGED),
        "2-5#|3#3-#|#.@$2-#|#-$-.-#|7#",
        "2-5#|3#3-#|\n#.@$2-#|#-$-.-#|\n7#|",
        "2-5#\n3#3-#\n#.@$--#\n#-$-.-#\n7#",
        "--#####|\n###---#|\n#.@$--#|\n#-$-.-#|\n#######",
        "2-5#|3#3-#|#.@$2-#|#-$-.-#|#2(3(#))",
        drawn(RAGGED[:-1], "7#"),
        drawn(" ".join(row) for row in RAGGED),
    ],
)
def test_every_spelling_of_a_board_has_one_description(text):
    assert described(read(text)) == [{"rows": RAGGED}]


def test_titles_below_boards_stay_with_them_among_solutions_and_comments():
    text = drawn(
        ":: #####\nTitle: The set\n",
        SMALL,
        "\nTitle: One\nAuthor: Me\nComment:\nTry this:\n#####\n#@*##\n#####\nComment-End:\n",
        "Solution 1/1\nR\n\nSaved game\n3r2(dl)\nlurd[*]\n",
        RAGGED,
        "Title: Two",
    )
    assert described(read(text)) == BOTH
    assert titles(read(text)) == ["One", "Two"]


@pytest.mark.parametrize(
    "text",
    [
        drawn("Title: One", SMALL, "", "Title: Two", "Author: Me", RAGGED),
        drawn("; About the set\n;\n; One\n", SMALL, "\nSolution\nrrdd\n\n; Two\n", RAGGED, "\nuullddrrUULL"),
        drawn("One\n", SMALL, "Author: Me\nA remark\n\nTwo\n", RAGGED),
        drawn(SMALL, "; One\n", RAGGED, "; Two"),
    ],
)
def test_titles_are_found_above_and_below(text):
    assert titles(read(text)) == ["One", "Two"]


@pytest.mark.parametrize(
    ("rows", "cause"),
    [
        (["######", "#@$.@#", "######"], "one player"),
        (["#####", "# $.#", "#####"], "one player"),
        (["#####", "#   #", "#####"], "one player"),
        (["#####", "#   #", "O@$.#", "#####"], "Line 7 holds 'O'"),
        (["#####", "#@$. ", "#####"], "gap"),
        (["######", "#@$..#", "######"], "as many crates"),
        (["5#|#@$.#|2(3#"], "Line 5 has a '(' that is never closed"),
        (["5#|#@$.#|5#)"], "Line 5 has a ')'"),
        (["5#|#@$.#|0#"], "repeats nothing"),
    ],
)
def test_an_unplayable_level_costs_no_other(rows, cause):
    collection = read(drawn(SMALL, "", rows, "", RAGGED))
    assert [level.id for level in collection.levels] == ["#1", "#3"]
    assert collection.entries[1].line == 5
    assert cause in collection.entries[1].problem


def test_a_level_may_start_solved_and_have_crates_out_of_reach():
    rows = [" *", "######", "#@*#*#", "######"]
    assert described(read(drawn(rows))) == [{"rows": rows}]


@pytest.mark.parametrize("encoding", ["ISO-8859-1", "UTF-8", "UTF-16"])
def test_slc_gives_the_same_levels_as_text(encoding):
    prolog = f'<?xml version="1.0" encoding="{encoding}"?>\r\n<!DOCTYPE SokobanLevels SYSTEM "SokobanLev.dtd">\r\n'
    collection = read(slc(("Café &amp; co ", ["", *SMALL, " "]), ("2", RAGGED), prolog=prolog).encode(encoding))
    assert described(collection) == BOTH
    assert titles(collection) == ["Café & co", "2"]


def test_slc_names_lines_even_when_pasted_in_a_fence():
    xml = slc(("empty", []), ("typo", ["#####", "#@$x#", "#####"]), ("bar", ["|####", *SMALL[1:]]))
    empty, typo, bar = read(f"```xml\n{xml}```").entries
    assert (empty.line, empty.problem) == (3, "The level has no rows.")
    assert typo.problem.startswith("Line 7 holds 'x'")
    assert (bar.level.description, bar.warnings) == (BOTH[0], ("Line 11 holds '|', which was read as a wall.",))


@pytest.mark.parametrize(
    ("xml", "cause"),
    [
        (slc(("&a;", SMALL), prolog='<!DOCTYPE x [<!ENTITY a "b">]>'), "entity"),
        (slc(("1", ["#&a;#"]), prolog='<!DOCTYPE x SYSTEM "x.dtd">'), "entity"),
        (slc(("1", SMALL)).replace("</Level>", ""), "broken at line 7: a tag is closed there"),
        (slc(("A & B", SMALL)), "write &amp; for &"),
        (slc(("1", SMALL)).partition("</Level>")[0], "ends before its tags are closed"),
        ("<SokobanLevels>" + "<a>" * 100, "nested too deeply"),
        (slc(), "holds no level"),
    ],
)
def test_bad_xml_is_refused(xml, cause):
    with pytest.raises(BadLevel, match=cause):
        read(xml)


@pytest.mark.parametrize("ornament", ["-", "--", "*", "* * *", "--\n* *"])
def test_an_ornament_never_joins_two_boards(ornament):
    collection = read(drawn(SMALL, ornament, RAGGED, ornament, SMALL))
    assert described(collection) == [*BOTH, BOTH[0]]
    assert not any(entry.warnings for entry in collection.entries)


@pytest.mark.parametrize(("lines", "number"), [(["Title", "* *", *SMALL], 2), ([*SMALL, "* *"], 4)])
def test_an_ornament_that_is_read_as_a_row_is_named(lines, number):
    assert read(drawn(lines)).entries[0].warnings[0].startswith(f"Line {number} has no wall")
