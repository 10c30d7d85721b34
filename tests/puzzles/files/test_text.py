"""What holds for every family that is drawn as text."""

import random
import re
import subprocess
import sys

import pytest

from puzzles.core.world import BadLevel
from puzzles.files import UnclearFamily
from tests.puzzles.files.samples import DESCRIPTIONS, RAGGED, SMALL, TEXTS, described, drawn, read, slc, titles

SAVED = {
    "clean": str.encode,
    "crlf": lambda text: text.replace("\n", "\r\n"),
    "crlf twice over": lambda text: text.replace("\n", "\r\r\n"),
    "lone cr": lambda text: text.replace("\n", "\r"),
    "bom": lambda text: text.encode("utf-8-sig"),
    "latin-1": lambda text: text.encode("latin-1"),
    "utf-16": lambda text: text.encode("utf-16"),
    "utf-16 big-endian": lambda text: ("\ufeff" + text).encode("utf-16-be"),
    "trailing spaces": lambda text: text.replace("\n", " \t \n"),
    "no last line end": str.rstrip,
    "indented": lambda text: re.sub("(?m)^", "    ", text),
    "indented by a tab": lambda text: re.sub("(?m)^", "\t", text),
    "non-breaking spaces": lambda text: text.replace(" ", "\xa0"),
    "non-breaking spaces in latin-1": lambda text: text.replace(" ", "\xa0").encode("latin-1"),
    "fenced": lambda text: f"Here they are:\n\n```text\n{text}```\n\nHave fun!\n",
    "headings": lambda text: text.replace("Café", "# Café").replace("Second", "## Second ##"),
    "comments": lambda text: text.replace("Café", "; Café").replace("Second", ";Second"),
    "no blank lines": lambda text: text.replace("\n\n", "\n"),
    "blank lines after titles": lambda text: text.replace("Café", "Café\n").replace("Second", "Second\n"),
    "padded banner": lambda text: f"#########\n#       #\n# Stuff #\n#       #\n#########\n\n{text}",
    "banner": lambda text: f"############\n# My levels #\n############\n\n{text}",
}
families = pytest.mark.parametrize("family", TEXTS)


@families
@pytest.mark.parametrize("way", SAVED)
def test_a_file_gives_the_same_levels_however_it_was_saved(family, way):
    collection = read(SAVED[way](TEXTS[family]))
    assert collection.family == family
    assert described(collection) == DESCRIPTIONS[family]
    assert titles(collection) == ["Café", "Second"]


@families
@pytest.mark.parametrize("title", ["#1", "# 12", "#3 Bob", "Level #1", "1.", "Pennant", "Easy one", "; ####", "-----"])
def test_a_title_is_not_taken_for_a_row(family, title):
    assert described(read(TEXTS[family].replace("Café", title))) == DESCRIPTIONS[family]


@families
@pytest.mark.parametrize("stranger", "?\té7")
@pytest.mark.parametrize("line", range(2, 7))
@pytest.mark.parametrize("column", [0, 2, -1])
def test_a_damaged_row_is_named_and_shifts_nothing(family, stranger, line, column):
    lines = [list(text) for text in TEXTS[family].split("\n")]
    lines[line - 1][column] = stranger
    first, second = read("\n".join(map("".join, lines))).entries
    assert second.level.description == DESCRIPTIONS[family][1]
    if (family, stranger) == ("sokoban", "\t") and column == -1:  # Only a wall is lost, with the trailing space.
        assert first.problem is None or "gap" in first.problem
    else:
        assert f"Line {line} " in first.problem


@families
@pytest.mark.parametrize("stray", ["", "oops, not a row", "; a comment"])
@pytest.mark.parametrize("line", range(3, 7))
def test_a_stray_line_does_not_split_a_board(family, stray, line):
    lines = TEXTS[family].split("\n")
    lines.insert(line - 1, stray)
    first, second = read("\n".join(lines)).entries
    assert first.problem.startswith(f"Line {line} ")
    assert (second.number, second.level.description) == (2, DESCRIPTIONS[family][1])


@families
@pytest.mark.parametrize("line", [3, 4, 5])
def test_a_remark_after_a_row_is_named(family, line):
    lines = TEXTS[family].split("\n")
    lines[line - 1] += "  look here"
    first, second = read("\n".join(lines)).entries
    assert first.problem.startswith(f"Line {line} ")
    assert second.level


def test_entries_have_ids_lines_and_titles():
    collection = read(drawn(SMALL, "", "", RAGGED), "dir/set.txt")
    assert [level.id for level in collection.levels] == ["dir/set.txt#1", "dir/set.txt#2"]
    assert [(entry.line, entry.title) for entry in collection.entries] == [(1, "Level 1"), (6, "Level 2")]
    assert titles(read(drawn(SMALL), "dir/mine.xsb")) == ["mine"]


def test_a_title_is_one_short_printable_line():
    (title,) = titles(read(drawn("; red\x1b[31m\u202e\tword " + "long " * 1000, SMALL)))
    assert title.startswith("red [31m word long")
    assert len(title) == 80


@families
def test_the_name_is_only_a_hint(family):
    assert read(TEXTS[family], "picture.png").family == read(TEXTS[family], "set.sok").family == family


def test_a_cursor_family_reads_the_same_files():
    collection = read(TEXTS["klotski"], family="klotski-cursor")
    assert {collection.family, *(level.family for level in collection.levels)} == {"klotski-cursor"}
    assert described(collection) == DESCRIPTIONS["klotski"]


def test_a_family_that_cannot_be_detected_can_be_given():
    room = "####\n#  #\n####\n"
    with pytest.raises(UnclearFamily, match="cannot be told"):
        read(room)
    assert "start (S)" in read(room, family="maze").entries[0].problem
    assert "player" in read(room, "room.xsb").entries[0].problem


@pytest.mark.parametrize(
    ("content", "family", "cause"),
    [
        (" \n", None, "empty"),
        ("Dear diary, no puzzles today.", "sokoban", "holds no sokoban board"),
        (b"PK\x03\x04\0\0\0\x08\0\0\0\0\0\0\x01\x02", None, "neither plain text nor"),
        (drawn(SMALL), "chess", "The family must be"),
        (drawn(SMALL), "jigsaw", "needs a JPEG"),
        (slc(("1", SMALL)), "maze", "XML"),
    ],
)
def test_a_file_with_no_level_is_refused_with_the_cause(content, family, cause):
    with pytest.raises(BadLevel, match=cause):
        read(content, family=family)


def test_junk_only_ever_raises_bad_level():
    chance = random.Random(1)
    seeds = [text.encode() for text in (*TEXTS.values(), slc(("1", RAGGED)), "2(3(#-)#)|#pb.#|5#\nTitle: x\n")]
    loaded = 0
    for _ in range(1500):
        data = bytearray(chance.choice(seeds))
        for _ in range(chance.randint(1, 6)):
            at = chance.randrange(len(data) + 1)
            data[at : at + chance.randint(0, 9)] = chance.choices(b"#\n\n\r\t |()09-*@$.SEA<>&:;\0\xff", k=2)
        try:
            entries = read(bytes(data), family=chance.choice([None, None, *TEXTS])).entries
        except BadLevel:
            continue
        loaded += 1
        assert all(bool(entry.level) != bool(entry.problem) for entry in entries)
    assert loaded > 300


def test_importing_loads_no_heavy_library():
    code = "import sys, puzzles.families.sokoban.parser, puzzles.files; print({'PIL', 'chardet'} & set(sys.modules))"
    assert subprocess.run([sys.executable, "-c", code], capture_output=True, text=True).stdout == "set()\n"


def test_utf_16_that_cannot_be_detected_without_a_bom_is_refused_with_that_cause():
    assert read(drawn(SMALL).encode("utf-16")).levels
    with pytest.raises(BadLevel, match="UTF-16 or UTF-32 with no BOM"):
        read(drawn(SMALL).encode("utf-16-le"))
