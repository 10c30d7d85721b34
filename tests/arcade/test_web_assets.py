"""How the page's modules and style sheets are found, and what they may name."""

import json
import re

import pytest

from arcade.web_assets import (
    drawn_families,
    files,
    files_matching,
    needed_by,
    page_html,
    relinked,
    renderer_of,
    served,
    sheets_of,
    source,
)
from puzzles.registry import FAMILIES, pure_families

MODULES = [name for name in files_matching("*.js") if not name.startswith("extension/")]
"""The browser extension's own files are no part of the page."""
DRAWN = [name for name, family in pure_families().items() if not family.base]
"""Live families share one board, and their names are ordinary words."""
BUILDERS = {"escape": "builder/"}
"""The builder is a second folder of the family whose rooms it edits."""
ESCAPE_KEY = re.compile(r'"Escape"|\|Escape\b|\bEscape[:(]')
ON_DEMAND = re.compile(r'(?:withSheets\(\s*"([^"]+)",\s*)?import\("([^"]+)"\)')


def names_in(text, families):
    """The names of these families and of their own metrics, in code or in comments."""
    words = {word for name in families for word in (name, *FAMILIES[name].metrics)} - {"moves"}
    return re.findall("|".join(words), ESCAPE_KEY.sub("", text), re.IGNORECASE)


def folders_of(family):
    """A variant, such as `maze-fog`, builds on the drawing of the family that it varies."""
    return f"boards/{family}/", f"boards/{family}-", BUILDERS.get(family, f"boards/{family}/")


def test_no_file_outside_a_familys_folder_names_it():
    found = {
        file: names_in(source(file), [name for name in DRAWN if not file.startswith(folders_of(name))])
        for file in files()
        if "/vendor/" not in file
    }
    assert len(found) > 100
    assert {file: names for file, names in found.items() if names} == {}


@pytest.mark.parametrize(
    ("text", "names_one"),
    [
        ('family === "escape"', True),
        ("/** @type {KlotskiScene} */", True),
        (".game:has(.jigsaw)", True),
        ("par.pushes", True),
        ('key === "Escape"', False),
    ],
)
def test_a_familys_name_is_found_and_the_escape_key_is_not(text, names_one):
    assert bool(names_in(text, DRAWN)) == names_one


@pytest.mark.parametrize("name", ["lib/dom.js", "styles/base.css"])
def test_code_is_sent_without_indentation_and_keeps_its_line_numbers(name):
    sent, written = served(files()[name]).decode().split("\n"), source(name).split("\n")
    assert len(sent) == len(written)
    assert all(
        line == line.lstrip() and line.strip() in whole
        for line, whole in zip(sent, written, strict=True)
        if "/**" not in whole
    )


def test_every_module_and_sheet_is_reached_from_a_screen_or_a_familys_renderer():
    entries = ["app.js", "offline.js", *files_matching("screens/*.js"), *map(renderer_of, drawn_families())]
    used = needed_by(*entries, on_demand=True)
    assert sorted(used) == MODULES
    assert sorted(sheets_of(used)) == [name for name in files_matching("*.css") if not name.startswith("extension/")]


def test_a_familys_sheets_override_those_of_all_boards_whatever_its_name():
    sheets = sheets_of([renderer_of("escape"), "boards/walker.js"])
    assert sheets[-2:] == ["boards/walker.css", "boards/escape/renderer.css"]


def test_a_page_names_its_screen_and_describes_each_provider():
    config = json.loads(re.search(r'id="config">(.*?)</script>', page_html("race"))[1])
    assert config["screen"] == "race"
    assert [one["name"] for one in config["providers"]] == ["anthropic", "openai", "compatible"]
    assert config["providers"][-1] == {
        "name": "compatible",
        "title": "Compatible",
        "description": "Ollama, vLLM, OpenRouter",
        "address": None,
        "requires_key": False,
        "takes_workspace": False,
        "takes_sampling": True,
        "endpoint_suffixes": ["/chat/completions"],
        "key_prefixes": [{"prefix": "sk-or-", "base_url": "https://openrouter.ai/api/v1", "certain": True}],
    }


def test_a_module_that_loads_on_demand_is_asked_for_with_its_sheets():
    # WebMCP's tools draw nothing until they mount the play screen, with its own sheets.
    for module in set(MODULES) - {"app.js"}:
        loaded = set(sheets_of(needed_by("app.js", module)))
        for named, target in ON_DEMAND.findall(relinked(module)):
            if named or set(sheets_of(needed_by(target))) - loaded:
                assert named == target, f'{module} must use withSheets("{target}", import(...)).'


def test_a_page_links_the_sheets_of_its_screen_from_the_shared_ones_to_its_own():
    linked = re.findall(r'rel="stylesheet" href="/static/([^"]+)"', page_html("race"))
    assert (linked[0], linked[-1]) == ("styles/base.css", "screens/race.css")
    assert linked.index("run/main-board.css") < linked.index("race/lane.css")
    assert not {"run/journal/panel.css", "boards/sokoban/renderer.css"} & set(linked)
