"""The built-in families go through `puzzles.testing`, and through what holds for them alone."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from itertools import accumulate, pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st

from puzzles.core.solver import SearchLimits
from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel, IllegalMove
from puzzles.registry import FAMILIES
from puzzles.testing import RULES, conformance_test
from puzzles.views import view_of
from tests.puzzles.playing import BUILT_IN, FULLY_VISIBLE, build_world, play, solution

every_family = pytest.mark.parametrize("family", BUILT_IN.values(), ids=BUILT_IN)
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


@cache
def suite_of(name):
    # Their solvers and generators have tests of their own, which search further.
    return conformance_test(name, limits=SearchLimits(nodes=50), solution=lambda level: solution(level.id), seeds=())


@every_family
@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.__name__)
def test_a_built_in_family_conforms(family, rule):
    suite_of(family.name)(rule)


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


@every_grid
@given(data=st.data())
def test_on_a_grid_every_move_changes_the_state(family, data):
    _, world, _, moves = wander(data, family)
    states = list(accumulate(moves, world.apply, initial=world.start))
    assert all(before != after for before, after in pairwise(states))


@every_family
@given(data=st.data())
def test_moves_are_read_with_only_spaces_between_them(family, data):
    _, world, _, moves = wander(data, family)
    assert world.parse(" ".join(moves)) == moves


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


@every_grid
@given(data=st.data())
def test_on_a_grid_only_pieces_move(family, data):
    _, world, state, _ = wander(data, family)
    first, scene = world.scene(world.start), world.scene(state)
    assert list(scene["pieces"]) == list(first["pieces"])
    assert {**scene, "pieces": first["pieces"]} == first
    assert all(at == "tray" or (at[0] < scene["rows"] and at[1] < scene["cols"]) for at in scene["pieces"].values())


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
@pytest.mark.parametrize("spoiled", [None, -1, "", [], [7], ["?"], {}])
def test_a_damaged_description_is_a_bad_level(family, spoiled):
    level = family.levels()[0]
    for key in level.description:
        with pytest.raises(BadLevel):
            family.build(replace(level, description={**level.description, key: spoiled}), "secret")
