"""The words of a room or thing in a state. They never change what an action needs or finds."""

from typing import Any

from puzzles.families.escape.notation import Action
from puzzles.families.escape.scenario import Change, Finding, Object, Scenario, Thing, ThingChange
from puzzles.families.escape.secrets import secrets_in
from puzzles.families.escape.steps import PROVED, Facts, ScenarioIndex, Step

DEFAULTS = "default_changes"
"""The key of a level's description that turns on `with_default_changes`. Traces without it replay as they were."""
FIELDS = {"inspect": "text", "read": "text", "search": "search"}


def words_of(index: ScenarioIndex, name: str, facts: Facts) -> dict[str, str]:
    """Those of `name`, `text` and `search` that have changed."""
    words: dict[str, str] = {}
    for change in (index.things.get(name) or index.scenario.rooms[name]).changes:
        if _needs(index, name, change) <= facts:
            words |= change.model_dump(exclude={"needs", "after"}, exclude_none=True)
    return words


def name_of(index: ScenarioIndex, name: str, facts: Facts) -> str:
    return words_of(index, name, facts).get("name", index.things[name].name)


def text_of(index: ScenarioIndex, step: Step, facts: Facts) -> str:
    """What a step tells a player who had these facts before it."""
    verb, name = step.action[:2]
    return words_of(index, name, facts).get(FIELDS[verb], step.text) if verb in FIELDS else step.text


def _needs(index: ScenarioIndex, name: str, change: Change) -> Facts:
    needs = index.facts_for(change.needs)
    match change.after if isinstance(change, ThingChange) else None:
        case "search":
            return needs | {f"did {Action('search', name)}"}
        case "open":
            return needs | {f"open {name}"}
        case "use":
            return needs | {f"did {Action('use', use.item, name)}" for use in index.scenario.uses if use.on == name}
        case "theory":
            return needs | {PROVED}
    return needs


def description_of(scenario: Scenario, document_hash: str) -> dict[str, Any]:
    """Of the level that a file becomes."""
    return {"scenario": document_hash} | ({DEFAULTS: True} if _unchanging(scenario) else {})


def with_default_changes(scenario: Scenario) -> Scenario:
    """A thing with no `changes` of its own stops asking for a use once that has been made."""
    recaps = {name: _recap(scenario, name) for name in _unchanging(scenario)}
    return scenario.model_copy(
        update={
            table: {
                name: _with_recap(thing, recaps[name]) if name in recaps else thing for name, thing in things.items()
            }
            for table in ("exits", "objects", "containers", "characters", "documents", "items")
            if (things := getattr(scenario, table))
        }
    )


def _unchanging(scenario: Scenario) -> list[str]:
    things = scenario.things
    return [use.on for use in scenario.uses if not things[use.on].changes]


def _recap(scenario: Scenario, name: str) -> str:
    return " ".join(["That has been seen to. Earlier:", *(use.text for use in scenario.uses if use.on == name)])


def _with_recap(thing: Thing, recap: str) -> Thing:
    def after_use(finding: Finding) -> str:
        # The player may not have read it yet, so a text that tells something is kept.
        tells = finding.reveals or finding.gives or secrets_in(finding.text)
        return f"{finding.text} {recap}" if tells else recap

    search = after_use(thing.search) if isinstance(thing, Object) and thing.search else None
    change = ThingChange.model_construct(after="use", text=after_use(thing), search=search)
    return thing.model_copy(update={"changes": (change,)})
