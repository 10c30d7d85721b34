import pytest

from puzzles.core.world import IllegalMove
from puzzles.grid import lurd


@pytest.mark.parametrize(
    ("text", "steps"),
    [
        ("", ""),
        ("rRdL", "rrdl"),
        ("3r2(dl)", "rrrdldl"),
        ("2(u2(lr))", "ulrlrulrlr"),
        ("Up, LEFT;\ndown right.", "uldr"),
        ("['up', \"d\"]", "ud"),
        ("2 right, 3down", "rrddd"),
        ("2→3↓", "rrddd"),
    ],
)
def test_clear_spellings_are_read(text, steps):
    assert lurd.parse(text) == list(steps)


@pytest.mark.parametrize(
    ("text", "complaint"),
    [
        ("jump right", "'jump' is not a direction"),
        ("r lower", "'lower' is not a direction"),
        ("r3", "the count '3' has no direction right after it"),
        ("up 3 right", "the count '3' could belong to the direction before it or the one after it"),
        ("1,2", "the count '1' has no direction right after it"),
        ("0r", "a count must be 1 or more"),
        ("2(rd", "a '(' is never closed"),
        ("rd)", "a ')' has no '(' before it"),
    ],
)
def test_a_mistake_is_named_and_the_notation_taught(text, complaint):
    with pytest.raises(IllegalMove) as refused:
        lurd.parse(text)
    assert str(refused.value) == f"{complaint}. {lurd.HINT}"


@pytest.mark.parametrize("text", ["999999999r", "9" * 9000 + "r", "9999(9999(9999(r)))", "10000r l"], ids=range(4))
def test_expansion_is_bounded(text):
    with pytest.raises(IllegalMove, match="too many steps: the limit is 10,000 at a time"):
        lurd.parse(text)


def test_the_limit_itself_is_allowed():
    assert len(lurd.parse("5000(lr)")) == 10_000


def test_nesting_is_bounded():
    with pytest.raises(IllegalMove, match="the limit is 10"):
        lurd.parse("(" * 5000 + "r" + ")" * 5000)


def test_steps_are_written_with_run_lengths():
    assert lurd.format_moves(list("rrrddl")) == "3r 2d l"
