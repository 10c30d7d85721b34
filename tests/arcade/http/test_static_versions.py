"""Which of the page's files a browser may keep."""

from arcade.http import static_versions
from arcade.http.static_versions import IMMUTABLE, read_address, with_versioned_links


def test_a_file_may_be_kept_only_at_the_address_that_the_latest_page_gives_it(tmp_path, monkeypatch):
    def linked():
        return with_versioned_links('<script src="/static/lib/dom.js">').split('"')[1].removeprefix("/static")

    (file := tmp_path / "dom.js").write_text("one")
    monkeypatch.setattr(static_versions, "files", lambda: {"lib/dom.js": file, "deleted.js": tmp_path / "deleted.js"})
    before = linked()
    assert (linked(), read_address(before)) == (before, ("lib/dom.js", IMMUTABLE))

    file.write_text("another")
    assert read_address(linked()) == ("lib/dom.js", IMMUTABLE)
    assert read_address(before) == read_address("/lib/dom.js") == ("lib/dom.js", "no-cache")
