import pytest

from arcade.errors import BadInput
from arcade.reviews.position import RunPosition, position_at
from arcade.reviews.quiz import grade_guess
from puzzles.registry import find_level
from tests.support.games import WAREHOUSE, play
from tests.support.scripts import BLUNDER


def opening(level, before=""):
    return RunPosition(find_level(level), "seed", tuple(before))


def test_a_walk_is_free_and_the_first_push_is_graded():
    walk, refused = (grade_guess(opening(WAREHOUSE), moves) for moves in ("rl", "r u"))
    assert ([step.move for step in walk.steps], walk.guess, walk.refused) == (["r", "l"], None, None)
    assert ([step.move for step in refused.steps], refused.guess) == (["r"], None)
    assert "wall at 0,2" in refused.refused

    best = grade_guess(opening(WAREHOUSE), "rldrr")
    assert (best.guess.moves, best.guess.grade, best.guess.distance, best.unplayed) == (tuple("rldr"), "best", 1, 1)
    fatal = grade_guess(opening(WAREHOUSE), "rd").guess
    assert (fatal.grade, fatal.better) == ("fatal", ("d", "r"))
    assert "wall with no goal" in fatal.cause
    assert grade_guess(opening(WAREHOUSE, before="rd"), "ldr").guess.on_dead_board


def test_a_step_away_is_wasted_and_a_grade_with_no_time_to_prove_it_is_unknown():
    back = grade_guess(opening("maze/front-door", before="r"), "l").guess
    assert (back.grade, back.wasted_by, back.better) == ("wasted", 2, ("r",))
    assert grade_guess(opening(WAREHOUSE), "dr", seconds=-10).guess.grade == "unknown"


async def test_a_position_is_one_branchs_board_with_what_it_played_next(tmp_path):
    game = await play(tmp_path, WAREHOUSE, BLUNDER)
    last = game.of("moved", "lead")[2].seq
    assert grade_guess(position_at(game.trace, last, None), "ldr").played.grade == "fatal"

    # The second explorer walks one step and resets, so what it pushed later was not played from here.
    sent, rewound = game.of("branch_started", "explorer-2")[0].seq, game.of("rewound")[0].seq
    assert grade_guess(position_at(game.trace, sent, None), "dr").played is None
    assert grade_guess(position_at(game.trace, rewound, None), "dr").played.moves == ("d", "r")

    for at, branch, why in (
        (1, "explorer-1", "branches are lead"),
        (999, None, "no event 999"),
        (game.end.seq, "explorer-2", "solved"),
    ):
        with pytest.raises(BadInput, match=why):
            grade_guess(position_at(game.trace, at, branch), "r")
