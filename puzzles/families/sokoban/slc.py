"""The XML of a `.slc` file: `SokobanLevels/LevelCollection/Level/L`."""

from xml.parsers import expat

from puzzles.core.world import BadLevel
from puzzles.files.drawings import Drawing
from puzzles.files.limits import MAX_LEVELS, MAX_XML_DEPTH, MAX_XML_ELEMENTS, FileLimit
from puzzles.files.text import Line

_NOTES = ("id", "title", "description", "game", "variant", "type")
_CUT_SHORT = "the file ends before its tags are closed"
_FAULTS = {
    expat.errors.XML_ERROR_TAG_MISMATCH: "a tag is closed there that is not the last one opened",
    expat.errors.XML_ERROR_INVALID_TOKEN: (
        "a character is out of place. In text, write &amp; for & and &lt; for <, and put a tag's values in quotes"
    ),
    expat.errors.XML_ERROR_NO_ELEMENTS: _CUT_SHORT,
    expat.errors.XML_ERROR_UNCLOSED_TOKEN: _CUT_SHORT,
    expat.errors.XML_ERROR_UNCLOSED_CDATA_SECTION: _CUT_SHORT,
    expat.errors.XML_ERROR_DUPLICATE_ATTRIBUTE: "a tag gives the same name twice",
    expat.errors.XML_ERROR_JUNK_AFTER_DOC_ELEMENT: "more follows the end of the collection",
    expat.errors.XML_ERROR_UNDEFINED_ENTITY: "a name after & stands for no character. Write the character itself",
    expat.errors.XML_ERROR_MISPLACED_XML_PI: "<?xml may stand only at the start of the file",
}


def is_xml(text: str) -> bool:
    return text.lstrip().startswith(("<?xml", "<!")) or "<SokobanLevels" in text


class SlcReader:
    """Uses expat directly, for its line numbers. It fetches nothing, so a DOCTYPE that names a DTD is harmless."""

    def __init__(self) -> None:
        self._parser = parser = expat.ParserCreate()
        parser.buffer_text = True
        parser.StartElementHandler = self._open
        parser.EndElementHandler = self._close
        parser.CharacterDataHandler = self._text
        parser.EntityDeclHandler = parser.SkippedEntityHandler = parser.AttlistDeclHandler = self._refuse
        self.header: list[Line] = []
        self._levels: list[tuple[Drawing, str]] = []
        self._path: list[str] = []
        self._row: list[str] = []
        self._row_line = 0
        self._skipped = 0
        self._elements = FileLimit(MAX_XML_ELEMENTS, "XML elements")
        self._boards = FileLimit(MAX_LEVELS, "levels")

    def read(self, text: str) -> list[tuple[Drawing, str]]:
        """Each level's rows, as written, with its title. Its notes are `below` it, and the file's are in `header`."""
        # Pasted XML comes with blank lines, a title or a fence around it.
        start, end = text.index("<"), text.rfind(">") + 1
        self._skipped = text.count("\n", 0, start)
        try:
            self._parser.Parse(text[start:end], True)
        except expat.ExpatError as error:
            raise BadLevel(
                f"The XML is broken at line {error.lineno + self._skipped}: "
                f"{_FAULTS.get(expat.errors.messages[error.code], 'a tag there cannot be read')}. "
                "Fix that line, or get the file again."
            ) from None
        return self._levels

    @property
    def _line(self) -> int:
        return self._parser.CurrentLineNumber + self._skipped

    def _open(self, tag: str, attributes: dict[str, str]) -> None:
        self._elements.count()
        self._path.append(tag.rpartition(":")[2].lower())
        if len(self._path) > MAX_XML_DEPTH:
            raise BadLevel(f"The XML is nested too deeply at line {self._line}: the limit is {MAX_XML_DEPTH}.")
        if self._path[-1] == "level":
            self._boards.count()
            title = next((value for key, value in attributes.items() if key.lower() == "id"), "")
            self._levels.append((Drawing([], [Line(self._line, title)]), title))
        elif self._path[-1] == "l":
            self._row, self._row_line = [], self._line
        for key, value in attributes.items():
            if key.lower() in _NOTES:
                self._note(key, value)

    def _note(self, key: str, value: str) -> None:
        notes = self._levels[-1][0].below if "level" in self._path else self.header
        notes.append(Line(self._line, f"{'title' if key.lower() == 'id' else key}: {value.strip()}"))

    def _text(self, text: str) -> None:
        if "l" in self._path:
            self._row.append(text)
        elif self._path and self._path[-1] in _NOTES:
            self._note(self._path[-1], text)

    def _close(self, tag: str) -> None:
        if self._path[-2:] == ["level", "l"]:
            row = "".join(self._row).replace("\xa0", " ").rstrip().lstrip("\n")
            self._levels[-1][0].rows.append(Line(self._row_line, row))
        self._path.pop()

    def _refuse(self, *declaration: object) -> None:
        raise BadLevel(
            f"Line {self._line} has an XML entity or declaration of its own, which is not allowed. "
            "Write the text out in full."
        )
