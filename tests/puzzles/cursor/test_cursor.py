"""Drags become ordinary moves, and nothing that comes back names a cell or a piece."""

import re
from itertools import product

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, IllegalMove, Level
from puzzles.cursor.drags import write_drag
from puzzles.families.jigsaw.cursor.layout import lay_out
from puzzles.families.klotski.notation import describe
from puzzles.grid.pixels import colour_at, crop
from puzzles.planner.plan import LOOK_AGAIN
from puzzles.registry import FAMILIES
from puzzles.views import view_of
from tests.puzzles.playing import build_world, custom, output, plan, play, refusal, solution

CURSOR = [family for family in FAMILIES.values() if family.base and not family.base_metric]
every_cursor_family = pytest.mark.parametrize("family", CURSOR, ids=lambda family: family.name)
BOX = "AA.#.\nB..#.\n.C.#.\ngoal: A 2 0"


def point(world, place):
    """The middle of a cell or of a tile's slot, worked out from the scene as the page does. A list is a pixel."""
    screen = world.scene(world.start)["screen"]
    side, (left, top) = screen["cell"], screen["board"]
    if isinstance(place, list):
        return place
    x, y = screen["tray"][place] if isinstance(place, str) else (left + place[1] * side, top + place[0] * side)
    return x + side // 2, y + side // 2


def drag(world, start, end):
    return write_drag(point(world, start), point(world, end))


@pytest.mark.parametrize(
    ("start", "end", "move"), [((0, 0), (0, 1), "A:r"), ((0, 1), (0, 2), "A:r"), ((1, 0), (2, 2), "B:rrd")]
)
def test_a_block_moves_as_far_as_the_cursor_and_finds_its_way_round_corners(start, end, move):
    world = custom("klotski-cursor", **describe(BOX))
    assert world.inner_move(world.start, drag(world, start, end)) == move
    assert play(world, drag(world, start, end)) == play(world.inner, move)


@pytest.mark.parametrize(
    ("start", "end", "words"),
    [
        ((1, 1), (1, 2), "missed: it began on an empty space"),
        ((1, 3), (1, 2), "missed: it began on a wall"),
        ([5, 5], (1, 2), "missed: it began outside the board"),
        ([-1, 5], (1, 2), "began off the screen"),
        ((1, 0), [1000, 5], "ended off the screen"),
        ((1, 0), [5, 5], "dropped off the board"),
        ((1, 0), (1, 0), "too short"),
        ((0, 1), (0, 0), "part of the block would be off the board"),
        ((1, 0), (2, 1), "would overlap another block"),
        ((0, 0), (0, 2), "would overlap a wall"),
        ((1, 0), (1, 4), "the path is blocked"),
    ],
)
def test_a_klotski_drag_that_fails_says_what_happened(start, end, words):
    world = custom("klotski-cursor", **describe(BOX))
    assert words in refusal(world, drag(world, start, end))


@pytest.mark.parametrize("number", ["1234567890", "-1234567890", "9" * 5000], ids=len)
def test_a_coordinate_of_any_length_is_off_the_screen(number):
    world = custom("klotski-cursor", **describe(BOX))
    assert "began off the screen" in refusal(world, f"{number},5>5,5")
    assert "ended off the screen" in refusal(world, f"5,5>5,{number}")


def test_the_hit_test_is_exact_to_the_pixel():
    world = build_world("jigsaw-cursor/postcard")
    screen, tile = world.scene(world.start)["screen"], world.inner.tiles[0]
    (x, y), (left, top), side = screen["tray"][tile], screen["board"], screen["cell"]
    assert world.inner_move(world.start, write_drag((x, y), (left + side - 1, top))) == f"{tile}:0,0"
    assert world.inner_move(world.start, write_drag((x + side - 1, y + side - 1), (left + side, top))) == f"{tile}:0,1"
    assert "not on a tile" in refusal(world, write_drag((x + side, y), (left, top)))
    assert "dropped off the board" in refusal(world, write_drag((x, y), (left - 1, top)))


def test_a_tile_moves_between_the_tray_and_the_board_or_says_why_not():
    world = build_world("jigsaw-cursor/postcard")
    one, other = world.inner.tiles[:2]
    laid = drag(world, one, (0, 0))
    assert world.inner_move(play(world, laid), drag(world, (0, 0), (2, 1))) == f"{one}:2,1"
    assert world.inner_move(play(world, laid), drag(world, (0, 0), other)) == f"{one}:tray"
    for start, end, words in [
        (other, (0, 0), "on another tile"),
        (other, one, "in the tray that it is in"),
        ((0, 0), (0, 0), "where it already is"),
        (one, (1, 1), "in the tray, but not on a tile"),
        ((1, 1), (2, 2), "on an empty square"),
        (world.scene(world.start)["screen"]["reference_box"][:2], (1, 1), "on the reference"),
        ([2, 2], (1, 1), "outside the board and the tray"),
    ]:
        assert words in refusal(world, f"{laid} {drag(world, start, end)}")


@every_cursor_family
@given(drags=st.lists(st.tuples(*[st.integers(0, 50).map(lambda n: n * 21 - 20)] * 4), min_size=20, max_size=40))
def test_no_refusal_names_a_cell_or_a_piece(family, drags):
    world = build_world(family.levels()[4].id)
    state, ids = world.start, set(world.scene(world.start)["pieces"])
    for x, y, *release in drags:
        try:
            state = world.apply(state, write_drag((x, y), release))
        except IllegalMove as refused:
            words = set(re.findall(r"\w+", str(refused)))
            assert not words & ids
            assert {word for word in words if word.isdigit()} <= {"1000", "750"}


def test_drags_are_read_as_models_write_them():
    world = build_world("klotski-cursor/first-slide")
    assert world.parse("drag(1, 2, 3, 4); (1,2) -> (3,4)\n1,2 to 3,4") == ["1,2>3,4"] * 3
    for text in ("A:r", "1,2>3", "1,2>3,4.5"):
        assert "is not a drag" in refusal(world, text)


@every_cursor_family
def test_a_level_of_the_base_family_is_played_as_it_is(family):
    base = FAMILIES[family.base]
    for level, twin in zip(base.levels(), family.levels(), strict=True):
        assert twin.id == level.id.replace(base.name, family.name, 1)
        world, plain = build_world(twin.id), build_world(level.id)
        scene = world.scene(world.start)
        assert (scene.pop("screen")["width"], scene) == (1000, plain.scene(plain.start))
    assert family.convert(Level("mine.txt#2", base.name, "", "", {})).id == "mine.txt#2"


def test_a_klotski_too_large_for_the_screen_is_refused_and_the_largest_is_solved():
    def column(rows):
        return custom("klotski-cursor", **describe("A\n" + ".\n" * (rows - 1) + f"goal: A {rows - 1} 0"))

    assert column(21).solved(play(column(21), *plan(FAMILIES["klotski-cursor"].strategies()[0], column(21))))
    with pytest.raises(BadLevel, match="the screen holds 21 rows and 29 columns"):
        column(22)


def test_every_size_of_jigsaw_fits_the_screen_without_overlap():
    for rows, cols, has_reference in product(range(2, 7), range(2, 7), (True, False)):
        board, slots, reference = lay_out(rows, cols, has_reference)
        squares = [(*slot, board.pitch) for slot in slots]
        squares += [
            (*grid.point(cell, 0, 0), grid.pitch) for grid in (board, reference) if grid for cell in grid.cells()
        ]
        assert board.pitch >= 72
        for index, (x, y, side) in enumerate(squares):
            assert 0 <= x <= 1000 - side
            assert 0 <= y <= 750 - side
            assert not any(-side < x - u < size and -side < y - v < size for u, v, size in squares[:index])


@every_cursor_family
def test_each_branch_sees_its_own_cursor_where_it_last_let_go_even_after_a_miss(family):
    world = build_world(family.levels()[0].id)
    view, lead = view_of(family, world), Workspace(world, world.start)
    explorer, before = lead.fork(), view.helper_input(lead)
    assert explorer.play("3,3>5,700").refusal
    assert view.helper_input(lead) == before
    assert colour_at(view.helper_input(explorer), (5, 700)) != colour_at(before, (5, 700))
    assert crop(view.helper_input(explorer), (0, 0), 1000, 690) == crop(before, (0, 0), 1000, 690)


def test_a_screenshot_depends_on_the_tiles_and_not_on_where_they_belong():
    one, other = build_world("jigsaw-cursor/suit-up"), build_world("jigsaw-cursor/suit-up")
    assert other.inner.images
    other.inner.homes.reverse()
    state = one.start
    for move in solution("jigsaw-cursor/suit-up"):
        assert (one.observe(state), one.helper_input(state)) == (other.observe(state), other.helper_input(state))
        state = one.apply(state, move)
    assert one.helper_input(state) == other.helper_input(state)
    assert ("not right" in one.observe(state).text, "not right" in other.observe(state).text) == (False, True)


@pytest.mark.parametrize("name", ["postcard", "double-shot"])
def test_on_a_jigsaw_full_of_mistakes_the_planner_clears_them_and_looks_again(name):
    world, strategy = build_world(f"jigsaw-cursor/{name}", "another secret"), FAMILIES["jigsaw-cursor"].strategies()[0]
    state = tuple(world.inner.cells)
    assert LOOK_AGAIN in output(strategy, world.helper_input(state))
    for _ in range(2):
        state = play(world, world.format_moves(plan(strategy, world, state)), state)
    assert world.solved(state)
