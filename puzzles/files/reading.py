"""From a file's bytes to its levels."""

from puzzles.core.notation import quoted
from puzzles.core.world import BadLevel
from puzzles.files import text
from puzzles.files.collection import Collection
from puzzles.files.entries import collect, stem_of
from puzzles.files.formats import SHAPES, text_families
from puzzles.files.kinds import photo_kind
from puzzles.files.limits import MAX_FILE_BYTES, MEGABYTE
from puzzles.files.posts import unquoted
from puzzles.files.slc import is_xml
from puzzles.files.text_file import TextFile
from puzzles.registry import FAMILIES


def read_collection(
    data: bytes, name: str, *, family: str | None = None, size: int = 3, reference: bool = True
) -> Collection:
    """Every board in a file, with ids `NAME#N`. A photograph is one jigsaw of `size` by `size` tiles.

    Raises `BadLevel` when the file is over a limit, holds no board, or its family cannot be told.
    """
    if len(data) > MAX_FILE_BYTES:
        raise BadLevel(f"The file is too large: the limit is {MAX_FILE_BYTES // MEGABYTE} MB.")
    drawn_as = (FAMILIES[family].base or family) if family and family in FAMILIES else None
    if family is not None and drawn_as not in (*text_families(), "jigsaw"):
        raise BadLevel(f"No file holds {quoted(family)} levels. --family is {', '.join(text_families())} or jigsaw.")
    if kind := photo_kind(data):
        if drawn_as not in (None, "jigsaw"):
            raise BadLevel(f"The file is a photograph, which makes a jigsaw and not a {family}. Leave out --family.")
        from puzzles.families.jigsaw.parser import read  # Only a photograph pays for loading Pillow.

        return collect([read(data, kind, stem_of(name), size, reference)], family or "jigsaw", name)
    if drawn_as == "jigsaw":
        raise BadLevel("A jigsaw needs a JPEG, PNG or WebP photograph, and the file is none of those.")
    content = text.decode(data)
    if not content.strip():
        raise BadLevel(f"The file is empty. {SHAPES}")
    if is_xml(content):
        return _read_xml(content, name, family, drawn_as)
    return TextFile(unquoted(content), name, family, drawn_as).read()


def _read_xml(content: str, name: str, family: str | None, drawn_as: str | None) -> Collection:
    from puzzles.families.sokoban.parser import read_xml

    if drawn_as not in (None, "sokoban"):
        raise BadLevel(f"The file is XML, which holds Sokoban and not {drawn_as} levels. Leave out --family.")
    if (found := collect(read_xml(content, name), family or "sokoban", name)).entries:
        return found
    raise BadLevel("The XML holds no level. A .slc file has a <Level> for each, with an <L> for each row.")
