import pytest

from puzzles.core.world import BadLevel
from puzzles.families.klotski.notation import HINT, describe
from tests.puzzles.playing import build_world, custom, play, refusal, solution


def board(text):
    return custom("klotski", **describe(text))


@pytest.mark.parametrize(
    ("name", "fewest"),
    [
        ("only-18-steps", 18),
        ("daisy", 28),
        ("pennant", 59),
        ("red-donkey", 81),
        ("century", 99),
        ("ambush", 120),
        ("super-century", 138),
    ],
)
def test_the_classics_take_their_published_number_of_moves(name, fewest):
    assert len(solution(f"klotski/{name}")) == fewest


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("B:dl A:r", ["B:dl", "A:r"]),
        ("B:down,left, D:up", ["B:dl", "D:u"]),
        ("B: 2d\nC : R", ["B:dd", "C:r"]),
        ("b:D", ["B:d"]),
    ],
)
def test_clear_spellings_are_read(text, moves):
    assert build_world("klotski/pillar").parse(text) == moves


def test_case_matters_when_both_letters_are_pieces():
    assert board("Aa.\ngoal: a 0 2").parse("a:r A:r") == ["a:r", "A:r"]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("A:u", "A cannot slide up: it would leave the board"),
        ("A:r", "A cannot slide right: it would hit the wall at 0,2"),
        ("A:dd", "A cannot slide down on step 2 of its path: it would hit D at 3,0"),
        ("B:du", "B would end where it began, which is not a move"),
        ("Z:d", "there is no piece Z. The pieces are A B C D E"),
        ("down", f"'down' is not a move. {HINT}"),
        ("A: B:d", f"A has no path. {HINT}"),
        ("A:sideways", f"'sideways' is not a direction. {HINT}"),
        ("A:6000d B:6000d", "too many steps: the limit is 10,000 at a time"),
    ],
)
def test_a_refusal_says_why(moves, reason):
    assert refusal(build_world("klotski/pillar"), moves) == reason


def test_an_l_is_placed_by_its_bounding_box_and_may_wrap_round_a_wall():
    world = board("#.A\n.AA\ngoal: A 0 0")
    assert world.scene(world.start) == {
        "family": "klotski",
        "rows": 2,
        "cols": 3,
        "grid": ["#..", "..."],
        "shapes": {"A": [[0, 1], [1, 0], [1, 1]]},
        "goal": {"piece": "A", "at": [0, 0]},
        "pieces": {"A": [0, 1]},
    }
    assert world.solved(play(world, "A:l"))
    assert "Goal: A must cover 0,1 1,0 1,1" in world.observe(world.start).text


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("A..", "must give the goal"),
        ("A..\ngoal: B 0 1", "'B', which is not a piece"),
        ("AA.\ngoal: A 0 2", "At its goal, A would leave the board"),
        ("A.A\ngoal: A 0 0", "The cells of A are not joined"),
    ],
)
def test_an_unplayable_board_names_its_cause(text, cause):
    with pytest.raises(BadLevel, match=cause):
        board(text)
