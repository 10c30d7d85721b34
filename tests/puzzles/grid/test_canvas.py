"""Logic levels as pictures: everything that the text says can be read from the pixels."""

from string import ascii_letters

import pytest

from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel
from puzzles.families.klotski.notation import describe
from puzzles.registry import FAMILIES
from puzzles.views import view_of
from tests.puzzles.playing import build_world, custom, play, solution

LOGIC = [family for family in FAMILIES.values() if family.renderer]


def check_read_back(family, world, state):
    picture = view_of(family, world, "picture").helper_input(Workspace(world, state))
    assert max(picture["width"], picture["height"]) <= 1000
    read = family.renderer().decoder(picture, lambda board: board)
    assert len(read) >= 5
    assert read.items() <= world.helper_input(state).items()


def warehouse(side):
    return {"rows": ["#" * side, "#+*$".ljust(side - 1) + "#", "#" * side]}


def corridor(side):
    return {"rows": ["S#".ljust(side - 1) + "E"]}


def shelf(side):
    return describe(f"{'Ab#'.ljust(side, '.')}\ngoal: A 0 {side - 1}")


@pytest.mark.parametrize("family", LOGIC, ids=lambda family: family.name)
def test_every_built_in_level_is_read_back_from_its_picture_in_mid_game(family):
    for level in family.levels():
        world, known = build_world(level.id), solution(level.id)
        check_read_back(family, world, play(world, world.format_moves(known[: len(known) * 3 // 4])))


@pytest.mark.parametrize(
    ("name", "board", "most"), [("sokoban", warehouse, 47), ("maze", corridor, 56), ("klotski", shelf, 29)]
)
def test_the_largest_board_is_still_read_and_one_larger_is_refused_for_pictures_only(name, board, most):
    family, largest, larger = FAMILIES[name], custom(name, **board(most)), custom(name, **board(most + 1))
    check_read_back(family, largest, largest.start)
    for kind in ("picture", "both"):
        with pytest.raises(BadLevel, match=f"too large to draw legibly: a picture holds {most} cells a side"):
            view_of(family, larger, kind)
    assert view_of(family, larger).kind == "text"


def test_all_fifty_two_letters_are_told_apart():
    world = custom("klotski", **describe(f"{ascii_letters[:26]}.\n{ascii_letters[26:]}.\ngoal: z 0 26"))
    check_read_back(FAMILIES["klotski"], world, world.start)
