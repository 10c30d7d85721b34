"""The generated reference matches the code."""

from docs.generate import DOCS, generate


def test_the_reference_is_up_to_date():
    generated = generate()
    assert set((DOCS / "reference").iterdir()) <= set(generated)
    stale = [path.name for path, text in generated.items() if path.read_text(encoding="utf-8") != text]
    assert stale == [], "Run: make docs"
