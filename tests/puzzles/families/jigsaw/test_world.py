from io import BytesIO
from itertools import combinations

import pytest
from PIL import Image

from puzzles.core.blobs import Picture
from puzzles.core.world import BadLevel
from puzzles.families.jigsaw import photo
from puzzles.families.jigsaw.notation import HINT
from puzzles.registry import FAMILIES
from tests.puzzles.playing import build_world, custom, play, refusal

RED, BLUE, GREEN = (200, 0, 0), (0, 0, 200), (0, 200, 0)


def quarters(*colours, speck=False):
    """A 2x2 jigsaw of flat colours, and its tiles in reading order."""
    image = Image.new("RGB", (128, 128))
    for index, colour in enumerate(colours):
        image.paste(Image.new("RGB", (64, 64), colour), (index % 2 * 64, index // 2 * 64))
    if speck:
        image.putpixel((5, 5), (255, 255, 255))
    image.save(data := BytesIO(), "PNG")
    picture = Picture("Photo", "image/png", 128, 128, data.getvalue())
    world = custom("jigsaw", (picture,), photo=picture.hash, rows=2, cols=2, reference=False)
    middle = 3 * (128 * 256 + 128)
    tiles = {
        tuple(raw["rgb"][middle : middle + 3]): tile for tile, raw in world.helper_input(world.start)["tiles"].items()
    }
    return world, [tiles[colour] for colour in colours]


def solves(world, a, b, c, d):
    return world.solved(play(world, f"{a}:0,0 {b}:0,1 {c}:1,0 {d}:1,1"))


def test_a_seed_gives_the_same_jigsaw_everywhere():
    world = build_world("jigsaw/suit-up", "s")
    assert world.scene(world.start)["tiles"] == ["NC", "CS", "MV", "MH"]
    assert world.solved(play(world, "NC:1,0 CS:0,0 MV:0,1 MH:1,1"))


@pytest.mark.parametrize("text", ["NC:0,1 CS:tray", "nc: 0, 1, cs:TRAY", '"NC:(0,1)";\nCS : tray', "NC:[0,1] CS:tray"])
def test_clear_spellings_are_read(text):
    assert build_world("jigsaw/suit-up").parse(text) == ["NC:0,1", "CS:tray"]


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("NC:0,0 CS:0,0", "0,0 is taken by NC. Move that tile first, as in NC:tray"),
        ("NC:0,0 NC:0,0", "NC is already at 0,0"),
        ("NC:tray", "NC is already in the tray"),
        ("NC:2,0", "2,0 is off the board, which runs from 0,0 to 1,1"),
        ("AE:0,0", "there is no tile AE. The tiles are NC CS MV MH"),
        ("NC:0", f"'NC:0' is not a move. {HINT}"),
    ],
)
def test_a_refusal_says_why(moves, reason):
    assert refusal(build_world("jigsaw/suit-up", "s"), moves) == reason


def test_a_placed_tile_can_move_on_or_go_back():
    world = build_world("jigsaw/suit-up", "s")
    assert world.scene(play(world, "NC:0,0 NC:1,1"))["pieces"]["NC"] == [1, 1]
    assert play(world, "NC:0,0 NC:tray") == world.start


def test_the_pictures_follow_the_moves():
    world, (red, *_) = quarters(RED, BLUE, GREEN, (9, 9, 9))
    before, after = (world.observe(state).pictures for state in (world.start, play(world, f"{red}:1,0")))
    assert [picture.label for picture in after] == ["Board", "Tray"]
    assert Image.open(BytesIO(after[0].data)).getpixel((100, 400)) == pytest.approx(RED, abs=4)
    assert before[1].hash != after[1].hash


def test_the_sheet_holds_the_tiles_in_tray_order():
    colours = (RED, BLUE, GREEN, (9, 9, 9))
    world, tiles = quarters(*colours)
    sheet = Image.open(BytesIO(world.scene_pictures[0].data))
    assert sheet.size == (512, 512)
    for index, tile in enumerate(world.scene(world.start)["tiles"]):
        seen = sheet.getpixel((index % 2 * 256 + 128, index // 2 * 256 + 128))
        assert seen == pytest.approx(colours[tiles.index(tile)], abs=4)


def test_look_alike_tiles_are_interchangeable():
    world, (a, b, c, d) = quarters(RED, (202, 1, 0), BLUE, GREEN)
    assert solves(world, a, b, c, d)
    assert solves(world, b, a, c, d)
    assert not solves(world, a, b, d, c)


@pytest.mark.parametrize(("second", "speck"), [((215, 0, 0), False), ((202, 1, 0), True)])
def test_a_shade_or_one_small_feature_tells_tiles_apart(second, speck):
    world, (a, b, c, d) = quarters(RED, second, BLUE, GREEN, speck=speck)
    assert not solves(world, b, a, c, d)


def test_no_built_in_tiles_are_so_nearly_alike_that_another_decoder_could_change_a_verdict(monkeypatch):
    monkeypatch.setattr(photo, "ALIKE_RMS", photo.ALIKE_RMS * 2)
    monkeypatch.setattr(photo, "ALIKE_PEAK", photo.ALIKE_PEAK * 2)
    for level in FAMILIES["jigsaw"].levels():
        world = build_world(level.id)
        cut = photo.cut(level.sealed[0], world.rows, world.cols)
        assert not any(cut.alike(*pair) for pair in combinations(world.cells, 2)), level.id


def test_a_photograph_that_is_missing_or_unreadable_is_a_bad_level():
    picture = Picture("Photo", "image/png", 9, 9, b"not a picture")
    for pictures, cause in [((), "missing"), ((picture,), "not a readable")]:
        with pytest.raises(BadLevel, match=cause):
            custom("jigsaw", pictures, photo=picture.hash, rows=2, cols=2, reference=False)
