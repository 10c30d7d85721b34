"""The project's Markdown pages, parsed."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
MANUAL = ["README.md", "benchmarks/README.md", *sorted(f"docs/{page.name}" for page in ROOT.glob("docs/*.md"))]
REFERENCE = sorted(f"docs/reference/{page.name}" for page in ROOT.glob("docs/reference/*.md"))


class Block(NamedTuple):
    """A fenced block. Its `mark` follows the language on the opening line, where readers do not see it."""

    language: str
    mark: str
    text: str


@cache
def tokens(page):
    return MarkdownIt("commonmark").enable("table").parse((ROOT / page).read_text(encoding="utf-8"))


def blocks(page):
    return [Block(*token.info.partition(" ")[::2], token.content) for token in tokens(page) if token.type == "fence"]


def inline(page, *types):
    return [child for token in tokens(page) for child in token.children or () if child.type in types]


def code_spans(page):
    return [span.content for span in inline(page, "code_inline")]


def links(page):
    return [link.attrs.get("href") or link.attrs["src"] for link in inline(page, "link_open", "image")]


def anchors(page):
    """As GitHub makes them from headings."""
    parsed = tokens(page)
    headings = (parsed[index + 1].content for index, token in enumerate(parsed) if token.type == "heading_open")
    return {re.sub(r"[^\w\- ]", "", heading.lower()).replace(" ", "-") for heading in headings}
