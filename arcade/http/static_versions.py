"""Lets a browser keep the page's files. Each screen is a page load, and would otherwise ask about a hundred of them.

A page links its files under `/static/@VERSION/`, and modules import by relative paths, which keep that prefix.
"""

import re
import zlib
from contextlib import suppress
from functools import cache

from arcade.version import VERSION
from arcade.web_assets import files

IMMUTABLE = "max-age=31536000, immutable"
_ADDRESS = re.compile(r"/?(?:@(?P<version>\w+)/)?(?P<name>.*)", re.DOTALL)


def with_versioned_links(html: str) -> str:
    """The files are looked at again, so that a reload shows an edit."""
    _version.cache_clear()
    return html.replace('="/static/', f'="/static/@{_version()}/')


def read_address(path: str) -> tuple[str, str]:
    """The file's name and its `Cache-Control`. A page from before an upgrade gets today's file, but may not keep it."""
    found = _ADDRESS.fullmatch(path)
    assert found
    return found["name"], IMMUTABLE if found["version"] == _version() else "no-cache"


@cache
def _version() -> str:
    stamps = [VERSION]
    for name, file in sorted(files().items()):
        with suppress(OSError):  # Only the pages that need a deleted file should fail.
            stat = file.stat()
            stamps.append(f"{name} {stat.st_mtime_ns} {stat.st_size}")
    return f"{zlib.crc32(' '.join(stamps).encode()):x}"
