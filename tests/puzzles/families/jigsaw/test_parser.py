import random
import struct
import zlib
from io import BytesIO

import pytest
from PIL import ExifTags, Image, ImageCms, ImageOps

from puzzles.core.world import BadLevel
from puzzles.registry import FAMILIES
from tests.puzzles.files.samples import read

COLOURS = [(200, 30, 30), (30, 200, 30), (30, 30, 200), (220, 220, 40)]


def quarters(size=(128, 128)):
    image = Image.new("RGB", (2, 2))
    image.putdata(COLOURS)
    return image.resize(size, Image.Resampling.NEAREST)


def saved(image, kind="PNG", **options):
    data = BytesIO()
    image.save(data, kind, **options)
    return data.getvalue()


def kept(data):
    return Image.open(BytesIO(read(data, size=2).levels[0].sealed[0].data))


def corners(image):
    rgb = image.convert("RGB")
    return [value for y in (1, 3) for x in (1, 3) for value in rgb.getpixel((x * rgb.width // 4, y * rgb.height // 4))]


@pytest.mark.parametrize(
    ("mode", "kind"),
    [("RGB", "JPEG"), ("L", "JPEG"), ("CMYK", "JPEG"), ("RGB", "WEBP"), ("P", "PNG"), ("LA", "PNG"), ("RGBA", "WEBP")],
)
def test_colours_survive_in_every_mode(mode, kind):
    image = quarters().quantize(4) if mode == "P" else quarters().convert(mode)
    assert corners(kept(saved(image, kind))) == pytest.approx(corners(image), abs=8)


def test_sixteen_bit_grey_is_scaled_and_not_clipped():
    assert corners(kept(saved(Image.new("I;16", (64, 64), 100 * 257)))) == pytest.approx([100] * 12, abs=3)


@pytest.mark.parametrize(("mode", "options"), [("RGBA", {}), ("LA", {}), ("P", {"transparency": 0})])
def test_what_is_transparent_becomes_white(mode, options):
    assert corners(kept(saved(Image.new(mode, (64, 64)), **options))) == pytest.approx([255] * 12, abs=3)


@pytest.mark.parametrize("orientation", range(1, 9))
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_is_turned_upright_and_loses_its_metadata(orientation, kind):
    exif = Image.Exif()
    exif.update({ExifTags.Base.Orientation: orientation, ExifTags.Base.Artist: "Somebody Private"})
    profile = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    data = saved(quarters((96, 64)), kind, exif=exif, icc_profile=profile)
    assert corners(kept(data)) == pytest.approx(corners(ImageOps.exif_transpose(Image.open(BytesIO(data)))), abs=12)
    assert not {"exif", "icc_profile", "xmp"} & set(kept(data).info)


def test_a_colour_profile_is_applied_and_a_broken_one_ignored():
    srgb = ImageCms.ImageCmsProfile(ImageCms.createProfile("sRGB")).tobytes()
    swapped = srgb.replace(b"rXYZ", b"????").replace(b"bXYZ", b"rXYZ").replace(b"????", b"bXYZ")
    assert corners(kept(saved(quarters(), icc_profile=swapped)))[:3] == pytest.approx(COLOURS[0][::-1], abs=8)
    assert corners(kept(saved(quarters(), icc_profile=b"junk")))[:3] == pytest.approx(COLOURS[0], abs=8)


def test_a_large_photo_becomes_a_small_playable_jigsaw():
    (level,) = read(saved(quarters((5000, 4000)), "JPEG"), "trip/beach.jpg", size=4, reference=False).levels
    assert (level.id, level.family, level.title) == ("trip/beach.jpg#1", "jigsaw", "beach")
    assert level.description == {"photo": level.sealed[0].hash, "rows": 4, "cols": 4, "reference": False}
    assert (level.sealed[0].width, level.sealed[0].height) == (768, 768)


def test_unfair_and_tiny_photos_are_warned_of():
    assert read(saved(quarters()), size=2).entries[0].warnings == ()
    assert read(saved(quarters()), size=4).entries[0].warnings[0].startswith("16 of the 16 tiles are too alike")
    assert "tiny" in read(saved(quarters((20, 20))), size=2).entries[0].warnings[0]
    assert "fewer pixels" in read(saved(quarters((2, 2)))).entries[0].problem


def test_a_real_photograph_is_fair():
    assert read(FAMILIES["jigsaw"].levels()[0].sealed[0].data).entries[0].warnings == ()


def test_too_many_pixels_are_refused_from_the_header():
    png = saved(quarters())
    header = b"IHDR" + struct.pack(">II", 20_000, 20_000) + png[24:29]
    with pytest.raises(BadLevel, match="limit is 120,000,000 pixels"):
        read(png[:12] + header + struct.pack(">I", zlib.crc32(header)) + png[33:])


@pytest.mark.parametrize(
    ("data", "options", "cause"),
    [
        (b"\0\0\0\x18ftypheic\0\0\0\0", {}, "HEIC.*Export it as JPEG"),
        (saved(quarters(), "GIF"), {}, "GIF"),
        (saved(quarters(), "BMP"), {}, "BMP"),
        (saved(quarters(), "TIFF"), {}, "TIFF"),
        (saved(quarters(), "JPEG")[:-200], {}, "damaged or cut short"),
        (saved(quarters()), {"size": 7}, "2 to 6"),
        (saved(quarters()), {"family": "maze"}, "photograph"),
    ],
    ids=range(7),
)
def test_what_cannot_be_a_jigsaw_says_why(data, options, cause):
    with pytest.raises(BadLevel, match=cause):
        read(data, **options)


@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_damaged_photo_only_ever_raises_bad_level(kind):
    chance, refused = random.Random(1), 0
    for _ in range(60):
        data = bytearray(saved(quarters((16, 16)), kind))
        for _ in range(3):
            data[chance.randrange(12, len(data))] = chance.randrange(256)
        try:
            read(bytes(data), size=2)
        except BadLevel:
            refused += 1
    assert refused


@pytest.mark.parametrize("exif", [b"Exif\0\0not a TIFF header", b"Exif\0\0II*\0"])
@pytest.mark.parametrize("kind", ["JPEG", "PNG", "WEBP"])
def test_a_photo_whose_exif_cannot_be_read_is_taken_as_upright(kind, exif):
    assert corners(kept(saved(quarters(), kind, exif=exif))) == pytest.approx(corners(quarters()), abs=12)


@pytest.mark.parametrize("progressive", [False, True])
@pytest.mark.parametrize("trailer", [b"", b"SEFH\0\0\0\x01SEFT", random.Random(1).randbytes(4000)], ids=range(3))
def test_a_jpeg_with_a_trailer_for_its_end_marker_is_whole_unless_it_was_also_cut_short(progressive, trailer):
    whole = saved(Image.effect_noise((96, 96), 60), "JPEG", progressive=progressive)
    assert read(whole[:-2] + trailer).levels[0].description == read(whole).levels[0].description
    with pytest.raises(BadLevel, match="cut short"):
        read(whole[: len(whole) // 2] + trailer[:12])


def test_a_drawing_is_told_that_it_cannot_be_a_maze_and_a_photograph_is_not():
    drawing = Image.new("L", (128, 128), "white")
    drawing.paste(0, (0, 60, 128, 70))
    warnings = [" ".join(read(saved(image)).entries[0].warnings) for image in (drawing, quarters())]
    assert ["always becomes a jigsaw" in said and "a maze has # walls" in said for said in warnings] == [True, False]
