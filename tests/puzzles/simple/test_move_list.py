import pytest

from puzzles.core.world import IllegalMove
from puzzles.simple.notation import MoveList

PEGS = MoveList(["A>B", "A>C", "B>A", "B>C", "C>A", "C>B"])


@pytest.mark.parametrize(
    "text",
    [
        "A>B A>C",
        "a->b, a->c.",
        "A → B then A → C",
        "AB AC",
        "Move from A to B, and then move A to C",
        '["A>B", "A>C"]',
        "Moves:\n1. **A-B**\n2. **A-C**",
        "```\nA>B\nA>C\n```",
        "(A>B) (A>C)",
    ],
)
def test_moves_are_read_as_models_write_them(text):
    assert PEGS.parse(text) == ["A>B", "A>C"]


@pytest.mark.parametrize("text", ["A<B", "to A from B", "A>B>C>A", "A>A", "A>B A", "2 A>B", "not A>B", "A, B"])
def test_text_that_may_mean_other_moves_is_refused_with_examples(text):
    with pytest.raises(IllegalMove, match=r"is not a move\. Write moves like this: A>B; A>C; B>A"):
        PEGS.parse(text)


@pytest.mark.parametrize(
    ("moves", "text", "read"),
    [
        (["push", "left", "push left"], "Push Left, push, left", ["push left", "push", "left"]),
        (["flip 1,2", "flip 1,12", "flip 11,2"], "Flip (1, 12) flip 11, 2", ["flip 1,12", "flip 11,2"]),
        (["1", "-1", "2"], "-1 then 2", ["-1", "2"]),
        (["r", "R"], "R, r", ["R", "r"]),
        (["l", "r"], "llr -> r", ["l", "l", "r", "r"]),
        (["*", "1."], "* 1.", ["*", "1."]),
    ],
)
def test_moves_that_look_alike_are_told_apart(moves, text, read):
    assert MoveList(moves).parse(text) == read


@pytest.mark.parametrize(("moves", "text"), [(["1", "2"], "12"), (["1", "2"], "-1"), (["ab", "Ab"], "AB")])
def test_no_guess_is_made_between_moves(moves, text):
    with pytest.raises(IllegalMove):
        MoveList(moves).parse(text)


@pytest.mark.parametrize(("text", "limit"), [("A>B " * 10_001, "10,000"), (" " * 100_001, "100,000")], ids=range(2))
def test_huge_text_is_refused_with_the_limit(text, limit):
    with pytest.raises(IllegalMove, match=f"the limit is {limit}"):
        PEGS.parse(text)
