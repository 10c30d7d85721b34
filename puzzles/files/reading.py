"""From a file's bytes to its levels."""

import re

from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel
from puzzles.files import text
from puzzles.files.collection import Collection, Draft, UnclearFamily, collect, stem_of
from puzzles.files.formats import describe_text_formats, text_formats
from puzzles.files.limits import MAX_FILE_BYTES, MEGABYTE
from puzzles.files.posts import unquoted
from puzzles.files.text_file import TextFile
from puzzles.registry import FAMILIES

_SHARED_EXTENSIONS = ("txt", "md", "xml", "jpg", "jpeg", "png", "webp")
_PHOTO_SIGNATURES = {"JPEG": rb"\xff\xd8\xff", "PNG": rb"\x89PNG", "WebP": rb"RIFF....WEBP"}
_UNSUPPORTED_SIGNATURES = {
    "an AVIF picture": rb"....ftypavi[fs]",
    "a HEIC picture": rb"\0...ftyp(?:hei|hev|mif1|msf1)",
    "a GIF picture": rb"GIF8[79]a",
    "a TIFF or camera raw picture": rb"II\*\0|MM\0\*",
    "a BMP picture": rb"BM....\0\0\0\0",
    "a JPEG XL picture": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "an SVG drawing": rb"(?:<\?xml.{0,300})?<svg\b",
    "a PDF document": rb"%PDF-",
}


def read_collection(
    data: bytes, name: str, *, family: str | None = None, size: int = 3, reference: bool = True
) -> Collection:
    """Every board in a file, with ids `NAME#N`. A photograph is one level of `size` by `size` tiles.

    Raises `BadLevel` when the file is over a limit, holds no board, or does not show its family.
    """
    if len(data) > MAX_FILE_BYTES:
        raise BadLevel(f"The file is too large: the limit is {MAX_FILE_BYTES // MEGABYTE} MB.")
    if problem := family and FAMILIES.problem(family):
        raise BadLevel(problem)
    if (owner := family or _family_by_extension(name)) in FAMILIES and (own := FAMILIES[owner].file_format):
        if not (descriptions := list(own.read(text.decode(data)))):
            raise BadLevel(f"The file holds no {owner} level.")
        return collect((Draft(1, "", dict(one)) for one in descriptions), owner, name)
    readers = [key for key, one in FAMILIES.items() if one.text_format or one.photo_format or one.file_format]
    reader = (FAMILIES[family].base or family) if family and family in FAMILIES else None
    if family is not None and reader not in readers:
        raise BadLevel(f"No file holds {quoted(family)} levels. The family must be one of {', '.join(readers)}.")
    if kind := photo_kind(data):
        photo_readers = {key: one.photo_format for key, one in FAMILIES.items() if one.photo_format}
        if (reader := reader or next(iter(photo_readers))) not in photo_readers:
            raise UnclearFamily(f"The file is a photograph, which cannot be a {family} level.")
        draft = photo_readers[reader]().read(data, kind, stem_of(name), size, reference)
        return collect([draft], family or reader, name)
    if reader and not FAMILIES[reader].text_format:
        raise BadLevel(f"A {reader} level needs a JPEG, PNG or WebP photograph, and the file is none of those.")
    return _read_text(text.decode_verbatim(data), name, family, reader)


def _family_by_extension(name: str) -> str:
    """The one installed family that claims the file's extension, unless built-in families' files have it too."""
    extension = name.rpartition(".")[2].lower()
    if extension in _SHARED_EXTENSIONS or any(extension in one.extensions for one in text_formats().values()):
        return ""
    claims = [key for key, one in FAMILIES.items() if one.file_format and one.file_format.extension == extension]
    return claims[0] if len(claims) == 1 else ""


def _read_text(written: str, name: str, family: str | None, reader: str | None) -> Collection:
    for key, one in text_formats().items():
        if reader in (None, key) and one.is_whole(written):
            return collect(one.read(one.find(written), written, name), family or key, name)
    content = text.tidied(written)
    del written  # A large file is held once.
    if not content.strip():
        raise BadLevel(f"The file is empty. {describe_text_formats()}")
    for key, one in text_formats().items():
        if one.xml and one.xml.matches(content):
            if reader not in (None, key):
                raise UnclearFamily(f"The file is XML, which holds {key} and not {reader} levels.")
            return collect(one.xml.read(content, name), family or key, name)
    return TextFile(unquoted(content), name, family, reader).read()


def photo_kind(data: bytes) -> str | None:
    """`JPEG`, `PNG` or `WebP`, or None if the file is no picture. Its first bytes decide, never its name."""
    for what, signature in _UNSUPPORTED_SIGNATURES.items():
        if re.match(signature, data, re.DOTALL):
            raise BadLevel(f"The file is {what}, which cannot be read. Export it as JPEG, PNG or WebP.")
    return next((kind for kind, signature in _PHOTO_SIGNATURES.items() if re.match(signature, data, re.DOTALL)), None)
