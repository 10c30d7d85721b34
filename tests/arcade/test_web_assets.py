"""How the page's style sheets are found."""

import re

from arcade.web_assets import WEB, needed_by, page_html, relinked, sheets_of

MODULES = [file.relative_to(WEB).as_posix() for file in WEB.rglob("*.js")]
ON_DEMAND = re.compile(r'(?:withSheets\(\s*"([^"]+)",\s*)?import\("([^"]+)"\)')


def test_every_sheet_is_shared_or_beside_a_module_that_is_used():
    sheets = {file.relative_to(WEB).as_posix() for file in WEB.rglob("*.css")}
    assert sheets == set(sheets_of(needed_by("app.js", "offline.js", on_demand=True)))


def test_a_module_that_loads_on_demand_is_asked_for_with_its_sheets():
    # The page itself links a screen's sheets, and `loadFamily` asks for a family's.
    for module in set(MODULES) - {"app.js", "boards/board.js"}:
        loaded = set(sheets_of(needed_by("app.js", module)))
        for named, target in ON_DEMAND.findall(relinked(module, lambda target, _later: target)):
            if named or set(sheets_of(needed_by(target))) - loaded:
                assert named == target, f'{module} must use withSheets("{target}", import(...)).'


def test_a_page_links_the_sheets_of_its_screen_from_the_shared_ones_to_its_own():
    linked = re.findall(r'rel="stylesheet" href="/static/([^"]+)"', page_html("race"))
    assert (linked[0], linked[-1]) == ("styles/base.css", "screens/race.css")
    assert linked.index("run/main-board.css") < linked.index("race/lane.css")
    assert not {"run/journal/panel.css", "boards/sokoban/renderer.css"} & set(linked)
