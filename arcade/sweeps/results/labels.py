"""Names an entry by whatever distinguishes it from the others in a table."""

from collections import Counter
from collections.abc import Collection, Mapping

from arcade.journal.paths import model_name
from arcade.sweeps.suite.plan import Entry

ALWAYS_NAMED = frozenset({"agent", "explorers", "helpers", "observation", "effort", "lessons"})
HASH_SHOWN = 8


def labels(entries: Mapping[str, Entry]) -> dict[str, str]:
    """By id. Two local models can be files of one name in different folders, and then the id tells them apart."""
    found = {name: _label(entry, entries.values()) for name, entry in entries.items()}
    uses = Counter(found.values())
    return {name: f"{text} {name[:HASH_SHOWN]}" if uses[text] > 1 else text for name, text in found.items()}


def _label(entry: Entry, entries: Collection[Entry]) -> str:
    config = entry.config
    notes = [
        entry.plugin and ("plug-in" if config.provider else "plug-in, no model"),
        config.mode,
        config.observation and f"sees {config.observation}",
        config.effort and f"{config.effort} effort",
    ]
    notes.append(None if config.lessons else "no lessons")
    distinguishing = set()
    for other in entries:
        differing = set(entry.differences(other))
        if "version" in differing:
            distinguishing.add("version")
        else:
            # Another agent's other traits are in the heading of its own table, but its prompts are not.
            distinguishing |= differing & {"prompts"} if "agent" in differing else differing
    notes += [_note(entry, trait) for trait in entry.traits if trait in distinguishing - ALWAYS_NAMED]
    return f"{model_name(config.agent)} ({', '.join(filter(None, notes))})"


def _note(entry: Entry, trait: str) -> str | None:
    match trait, entry.traits[trait]:
        case "price", _:
            return "/".join(f"${dollars:.12g}" for _, dollars in entry.config.price or () if dollars is not None)
        case "pricing", source:
            return f"{source} price"
        case (("endpoint" | "plugin"), value):
            return str(value)
        case "prompts", str(hashed):
            return f"prompts {hashed[:HASH_SHOWN]}"
        case _, float(limit):
            return f"{trait} {limit:.12g}"
        case _, value:
            return f"{trait} {value or 'unknown'}"
