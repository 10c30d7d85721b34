"""What holds for every family. A new one is tested here by being registered."""

import json
import re
from contextlib import suppress
from copy import deepcopy
from dataclasses import replace
from io import BytesIO

import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image

from puzzles.core.blobs import Picture
from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, IllegalMove
from puzzles.registry import FAMILIES
from puzzles.views import view_of
from tests.puzzles.playing import FULLY_VISIBLE, LEVEL_IDS, build_world, play, solution

every_family = pytest.mark.parametrize("family", FAMILIES.values(), ids=FAMILIES)
every_grid = pytest.mark.parametrize("family", FULLY_VISIBLE.values(), ids=FULLY_VISIBLE)
junk = st.text(max_size=30) | st.text("lurdLURDAB0123456789(): ,\n'\"-#", max_size=30)


def wander(data, family):
    """A level, its world, and a legal game: part of a solution, then its moves again in any order."""
    level = data.draw(st.sampled_from(family.levels()))
    world, known = build_world(level.id), solution(level.id)
    attempts = known[: data.draw(st.integers(0, len(known)))] + data.draw(st.lists(st.sampled_from(known), max_size=20))
    state, moves = world.start, []
    for move in attempts:
        with suppress(IllegalMove):
            state = world.apply(state, move)
            moves.append(move)
    return level, world, state, moves


def leaves(value):
    if isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from leaves(item)
    else:
        yield value


@pytest.mark.parametrize("level_id", LEVEL_IDS)
def test_every_level_is_solvable_and_does_not_start_solved(level_id):
    world = build_world(level_id)
    assert not world.solved(world.start)
    assert world.solved(play(world, world.format_moves(solution(level_id))))


@every_grid
def test_there_are_ten_levels_or_more_and_the_first_three_are_gentle(family):
    levels = family.levels()
    assert len(levels) >= 10
    assert all(len(solution(level.id)) <= 4 for level in levels[:3])
    assert len(solution(levels[-1].id)) > 30


@every_family
def test_levels_have_slugs_titles_and_one_line_blurbs(family):
    assert FAMILIES[family.name] is family
    for level in family.levels():
        assert re.fullmatch(rf"{family.name}/[a-z0-9]+(-[a-z0-9]+)*", level.id)
        assert level.family == family.name
        assert level.title
        assert re.fullmatch(r".{10,90}", level.blurb)


@every_family
@given(data=st.data())
def test_a_move_gives_a_new_hashable_state_and_changes_nothing_else(family, data):
    _, world, _, moves = wander(data, family)
    state = world.start
    for move in moves:
        before = deepcopy(state)
        after = world.apply(state, move)
        assert state == before
        assert after != before or family.name not in FULLY_VISIBLE  # Looking again is an action too.
        assert len({after, world.apply(before, move)}) == 1
        state = after


@every_family
@given(data=st.data())
def test_parse_reads_back_what_format_moves_writes(family, data):
    _, world, _, moves = wander(data, family)
    assert world.parse(world.format_moves(moves)) == moves
    assert world.parse(" ".join(moves)) == moves
    assert world.parse(",\n".join(moves)) == moves
    assert world.parse(json.dumps(moves)) == moves


@every_family
@given(data=st.data(), texts=st.lists(junk, min_size=5, max_size=10))
def test_junk_is_only_ever_refused_in_one_printable_line(family, data, texts):
    _, world, state, moves = wander(data, family)
    for text in [*texts, *(world.format_moves(moves[:1]) + text for text in texts)]:
        for attempt in (lambda text: play(world, text, state), lambda text: world.apply(state, text)):
            try:
                attempt(text)
            except IllegalMove as refused:
                reason = str(refused)
            else:
                continue
            assert reason.isprintable()
            assert 0 < len(reason) < 400


@every_family
def test_huge_text_is_refused_with_the_limit(family):
    with pytest.raises(IllegalMove, match="the limit is 100,000 characters"):
        build_world(family.levels()[0].id).parse(" " * 100_001)


@every_family
@given(data=st.data())
def test_scenes_are_json_without_nulls(family, data):
    _, world, state, _ = wander(data, family)
    scene = world.scene(state)
    assert json.loads(json.dumps(scene)) == scene
    assert None not in leaves(scene)
    assert scene["family"] == (family.base or family.name)
    assert {picture.hash for picture in world.scene_pictures} <= set(leaves(scene))


@every_grid
@given(data=st.data())
def test_on_a_grid_only_pieces_move(family, data):
    _, world, state, _ = wander(data, family)
    first, scene = world.scene(world.start), world.scene(state)
    assert list(scene["pieces"]) == list(first["pieces"])
    assert {**scene, "pieces": first["pieces"]} == first
    assert all(at == "tray" or (at[0] < scene["rows"] and at[1] < scene["cols"]) for at in scene["pieces"].values())


@every_family
@given(data=st.data())
def test_a_world_is_rebuilt_from_its_description_and_seed_alone(family, data):
    level, world, state, moves = wander(data, family)
    stored = replace(level, id="", title="", blurb="", description=json.loads(json.dumps(level.description)))
    twin = family.build(stored, "secret")
    assert play(twin, world.format_moves(moves)) == state
    assert twin.scene(state) == world.scene(state)
    assert twin.observe(state) == world.observe(state)
    assert twin.helper_input(state) == world.helper_input(state)


@every_family
def test_spoiling_a_view_does_not_spoil_the_world(family):
    world = build_world(family.levels()[0].id)
    for view in (world.scene, world.helper_input):
        expected = deepcopy(view(world.start))
        for value in view(world.start).values():
            if isinstance(value, dict | list):
                value.clear()
        assert view(world.start) == expected


@every_family
def test_a_helpers_board_is_plain_data_that_the_guide_describes(family):
    world = build_world(family.levels()[0].id)
    for kind in family.observations:
        view = view_of(family, world, kind)
        board = view.helper_input(Workspace(world, world.start))
        assert all(isinstance(leaf, str | int | bytes | None) for leaf in leaves(board))
        assert all(f'"{key}"' in view.board_guide for key in board)


@every_family
def test_every_kind_on_offer_shows_what_it_says_and_no_other_is_given(family):
    world = build_world(family.levels()[0].id)
    for kind in ("text", "picture", "both"):
        if kind not in family.observations:
            with pytest.raises(BadLevel, match=f"cannot be observed as '{kind}', only as"):
                view_of(family, world, kind)
            continue
        view, workspace = view_of(family, world, kind), Workspace(world, world.start)
        seen = view.observe(workspace)
        assert bool(seen.pictures) == view.needs_vision == (kind != "text")
        assert bool(re.search(r"\d,\d|row,col", seen.text)) == (kind != "picture" and not family.guide)
        assert (set(view.helper_input(workspace)) == {"width", "height", "rgb"}) == (kind == "picture")
    assert view_of(family, world).kind == family.observations[0]


@every_family
def test_pictures_come_with_vision_and_are_what_they_claim(family):
    for level in family.levels():
        world = build_world(level.id)
        seen = world.observe(world.start).pictures
        assert bool(seen) == family.needs_vision
        assert all(max(picture.width, picture.height) <= 1000 for picture in seen)
        for picture in (*seen, *world.scene_pictures, *(one for one in level.sealed if isinstance(one, Picture))):
            image = Image.open(BytesIO(picture.data))
            assert (image.get_format_mimetype(), *image.size) == (picture.media_type, picture.width, picture.height)


@every_family
@pytest.mark.parametrize("spoiled", [None, -1, "", [], [7], ["?"], {}])
def test_a_damaged_description_is_a_bad_level(family, spoiled):
    level = family.levels()[0]
    for key in level.description:
        with pytest.raises(BadLevel):
            family.build(replace(level, description={**level.description, key: spoiled}), "secret")
