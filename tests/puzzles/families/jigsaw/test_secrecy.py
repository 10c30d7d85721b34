"""No answer reaches a player: not through an id, an order, bytes, an error or the description."""

import re
from collections import Counter
from dataclasses import replace
from io import BytesIO
from itertools import permutations

import pytest
from PIL import Image

from puzzles.core.blobs import Picture
from puzzles.families.jigsaw.photo import cut
from puzzles.registry import FAMILIES, find_level
from tests.puzzles.playing import build_world, custom, play, refusal

JIGSAW = FAMILIES["jigsaw"]


def answer(world):
    """The tiles in the order of the cells they belong in, found by trying every way."""
    return next(order for order in permutations(world.tiles) if world.solved(lay(world, order)))


def lay(world, order):
    return play(world, " ".join(f"{tile}:{r},{c}" for tile, (r, c) in zip(order, world.cells, strict=False)))


def everything_shown(world, state):
    return world.observe(state), world.scene(state), world.helper_input(state), world.scene_pictures


def test_two_jigsaws_with_the_same_tiles_and_different_answers_look_the_same_to_the_byte():
    """So whatever a player is shown depends on the tiles' pixels, and not on where they belong."""
    level = find_level("jigsaw/suit-up")
    whole = cut(level.sealed[0], 2, 2).whole

    def jigsaw(homes):
        """The jigsaw whose tray is always the same four tiles, belonging in these cells."""
        image = Image.new("RGB", whole.size)
        for index, (r, c) in enumerate(homes):
            x, y = index % 2 * 256, index // 2 * 256
            image.paste(whole.crop((x, y, x + 256, y + 256)), (c * 256, r * 256))
        image.save(data := BytesIO(), "PNG", compress_level=0)
        picture = Picture("Photo", "image/png", *image.size, data.getvalue())
        world = custom("jigsaw", (picture,), **{**level.description, "photo": picture.hash})
        world.homes = homes
        return world

    one, other = jigsaw([(0, 1), (1, 1), (0, 0), (1, 0)]), jigsaw([(1, 0), (0, 0), (1, 1), (0, 1)])
    assert answer(one) != answer(other)
    for count in range(5):
        state = lay(one, one.tiles[:count])
        assert everything_shown(one, state) == everything_shown(other, state)
    first, second = one.tiles[:2]
    for moves in (f"{first}:0,1 {second}:0,1", f"{first}:0,1 {first}:0,1", f"{first}:9,9", "AE:0,0"):
        assert refusal(one, moves) == refusal(other, moves)


def test_neither_tray_order_nor_id_order_hints_at_the_answer():
    by_tray, by_id = Counter(), Counter()
    for seed in range(480):
        world = build_world("jigsaw/suit-up", str(seed))
        order = [tile for _, tile in sorted(zip(world.homes, world.tiles, strict=True))]
        by_tray[tuple(map(world.tiles.index, order))] += 1
        by_id[tuple(map(sorted(world.tiles).index, order))] += 1
    for counts in (by_tray, by_id):
        assert len(counts) == 24
        # Chi-squared with 23 degrees of freedom passes 50 once in a thousand fair shuffles.
        assert sum((count - 20) ** 2 / 20 for count in counts.values()) < 50


def test_every_wrong_full_board_gets_the_same_words():
    world = build_world("jigsaw/suit-up")
    right = answer(world)
    texts = {world.observe(lay(world, order)).text for order in permutations(world.tiles) if order != right}
    (text,) = {re.sub(r"\b[A-Z]{2}\b", "ID", text) for text in texts}
    assert text.endswith("The board is full, but the picture is not right.")
    assert "not right" not in world.observe(lay(world, right)).text


@pytest.mark.parametrize("level", JIGSAW.levels(), ids=lambda level: level.id)
def test_the_public_parts_of_a_level_hold_no_answer(level):
    assert set(level.description) == {"photo", "rows", "cols", "reference"}
    assert not re.search(r"\b(top|bottom|left|right|corner|middle|centre|above|below)\b", level.blurb.lower())
    world, other = build_world(level.id), build_world(level.id, "another secret")
    assert world.scene(world.start)["sheet"] != other.scene(other.start)["sheet"]
    assert world.tiles != other.tiles


def test_without_a_reference_the_whole_picture_is_nowhere():
    level = find_level("jigsaw/postcard")
    shown = JIGSAW.build(level, "secret")
    hidden = JIGSAW.build(replace(level, description={**level.description, "reference": False}), "secret")
    assert shown.scene(shown.start)["reference"] == shown.scene_pictures[1].hash != level.description["photo"]
    observation, scene, board, pictures = everything_shown(hidden, hidden.start)
    assert [picture.label for picture in (*observation.pictures, *pictures)] == ["Board", "Tray", "Tiles"]
    assert "reference" not in scene
    assert board["reference"] is None
