"""Telling a picture by its first bytes. A file's name is never trusted for this."""

import re

from puzzles.core.world import BadLevel

_PHOTOS = {"JPEG": rb"\xff\xd8\xff", "PNG": rb"\x89PNG", "WebP": rb"RIFF....WEBP"}
_OTHERS = {
    "an AVIF picture": rb"....ftypavi[fs]",
    "a HEIC picture": rb"\0...ftyp(?:hei|hev|mif1|msf1)",
    "a GIF picture": rb"GIF8[79]a",
    "a TIFF or camera raw picture": rb"II\*\0|MM\0\*",
    "a BMP picture": rb"BM....\0\0\0\0",
    "a JPEG XL picture": rb"\xff\x0a|\0\0\0\x0cJXL ",
    "an SVG drawing": rb"(?:<\?xml.{0,300})?<svg\b",
    "a PDF document": rb"%PDF-",
}


def photo_kind(data: bytes) -> str | None:
    """`JPEG`, `PNG` or `WebP`, or None for what is no picture."""
    for what, signature in _OTHERS.items():
        if re.match(signature, data, re.DOTALL):
            raise BadLevel(f"The file is {what}, which cannot be read. Export it as JPEG, PNG or WebP.")
    return next((kind for kind, signature in _PHOTOS.items() if re.match(signature, data, re.DOTALL)), None)
