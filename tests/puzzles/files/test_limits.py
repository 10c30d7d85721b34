import pytest

from puzzles.core.world import BadLevel
from puzzles.files import MAX_FILE_BYTES
from puzzles.files.limits import MAX_LEVELS, MAX_LINES, MAX_TEXT_BYTES
from tests.puzzles.files.samples import SMALL, drawn, read


@pytest.mark.parametrize(
    ("make", "limit"),
    [
        (lambda: bytes(MAX_FILE_BYTES + 1), "64 MB"),
        (lambda: b"#" * (MAX_TEXT_BYTES + 1), "16 MB of text"),
        (lambda: "#" + "\n" * (MAX_LINES + 1), "1,000,000 lines"),
        (lambda: "#@#\n\n" * (MAX_LEVELS + 1), "50,000 levels"),
        (lambda: "<SokobanLevels>" + "<Level/>" * (MAX_LEVELS + 1) + "</SokobanLevels>", "50,000 levels"),
        (lambda: "999(999#|)#@#\n\n" * 6, "5,000,000 cells"),
        (lambda: drawn("#@" + "#" * 999, ["#"] * 999, "") * 6, "5,000,000 cells"),
    ],
)
def test_a_file_past_a_limit_is_refused(make, limit):
    with pytest.raises(BadLevel, match=f"the limit is {limit}"):
        read(make())


@pytest.mark.parametrize(
    ("rows", "limit"),
    [
        (["#@" + "#" * 1000], "128 cells a side"),
        (["1001#|#@$.996-#|998(#999-#|)1001#"], "128 cells a side"),
        (["#@#"] * 1002, "128 cells a side"),
        (["#@" + "9" * 5000 + "#"], "128 cells a side"),
        (["#@999(999(999(#)))"], "128 cells a side"),
        (["#@9999(#|)"], "128 cells a side"),
        (["#@" + "(" * 5000 + "#" + ")" * 5000], "10"),
    ],
)
def test_a_board_past_a_limit_costs_only_itself(rows, limit):
    large, small = read(drawn(rows, "", SMALL)).entries
    assert f"the limit is {limit}" in large.problem
    assert small.level


@pytest.mark.parametrize(
    ("side", "make"),
    [
        (128, lambda side: drawn("#" * side, "#@$.".ljust(side, "#"), "#" * side)),
        (128, lambda side: drawn("AA".ljust(side, "."), "goal: A 0 1")),
        (1001, lambda side: drawn("S".ljust(side - 1, ".") + "E")),
    ],
)
def test_each_family_has_its_longest_side(side, make):
    assert read(make(side)).levels
    assert "too large" in read(make(side + 1)).entries[0].problem
