"""Names an entry by whatever distinguishes it from the others in a table."""

from collections import Counter
from collections.abc import Collection, Mapping, Set
from typing import NamedTuple

from arcade.journal.paths import model_name
from arcade.journal.values import DEFAULT
from arcade.sweeps.suite.plan import Entry
from arcade.sweeps.suite.traits import (
    EXPLORER_TRAITS,
    OPTIONAL_TRAITS,
    as_explorers_have_it,
    join_names,
    without_defaults,
)

ALWAYS_NAMED = frozenset({"agent", "explorers", "helpers", "observation", "effort", "lessons"})
ALWAYS_NOTED = OPTIONAL_TRAITS - {"explorer_price", "explorer_pricing"}
HASH_SHOWN = 8


class Label(NamedTuple):
    name: str
    description: str


def labels(entries: Mapping[str, Entry]) -> dict[str, Label]:
    """By id."""
    listed = list(entries.values())
    values = Counter(name for name, _ in {trait for entry in listed for trait in entry.traits.items()})
    varying = {name for name, count in values.items() if count > 1}
    # The ends of a grid differ from most of it in every way, so the search stops early.
    others = [*listed[-1:], *listed]
    built_in = {frozenset(entry.prompts.items()) for entry in listed if entry.prompts and not entry.config.prompts}
    # Own prompts are always noted. The built-in ones need their hash only beside another edition of them.
    implied = ALWAYS_NAMED | ({"prompts"} if len(built_in) < 2 else set())
    descriptions = _distinct({name: _describe(entry, others, varying, implied) for name, entry in entries.items()})
    names = _distinct({name: entry.variant or descriptions[name] for name, entry in entries.items()})
    return {name: Label(names[name], descriptions[name]) for name in entries}


def _distinct(texts: Mapping[str, str]) -> dict[str, str]:
    """A variant can change between sweeps, and two local models can be files of one name. The id tells them apart."""
    uses = Counter(texts.values())
    return {name: f"{text} {name[:HASH_SHOWN]}" if uses[text] > 1 else text for name, text in texts.items()}


def _describe(entry: Entry, entries: Collection[Entry], varying: Set[str], implied: Set[str]) -> str:
    config = entry.config
    notes = [
        entry.plugin and ("plug-in" if config.provider else "plug-in, no model"),
        config.mode,
        config.observation and f"sees {config.observation}",
        config.effort and f"{config.effort} effort",
    ]
    notes.append(None if config.lessons else "no lessons")
    distinguishing: set[str] = set()
    for other in entries:
        if distinguishing >= varying - implied:
            break
        differing = set(entry.differences(other))
        if "version" in differing:
            distinguishing.add("version")
        else:
            # Another agent's other traits are in the heading of its own table, but its prompts are not.
            distinguishing |= differing & {"prompts"} if "agent" in differing else differing
    noted = (distinguishing - implied) | ALWAYS_NOTED | ({"prompts"} if config.prompts else set())
    notes += [_note(entry, trait) for trait in without_defaults(entry.traits) if trait in noted]
    return f"{model_name(config.agent)} ({', '.join(filter(None, notes))})"


def trait_value(entry: Entry, trait: str) -> str:
    """For a sentence that has named the trait."""
    value = entry.traits[trait]
    match trait, as_explorers_have_it(entry.traits, trait) if trait in EXPLORER_TRAITS - {"explorer_price"} else value:
        case "prompts", str(hashed):
            own = [name for name, text in entry.config.prompts or () if text]
            whose = f"its own for {join_names(own)}" if own else "the built-in ones"
            return f"{whose} ({hashed[:HASH_SHOWN]})"
        case "price" | "explorer_price", str(rates) if rates != DEFAULT:
            return "/".join(f"${rate:.12g}" for _, rate in getattr(entry.config, trait) or () if rate is not None)
        case _, None | "default":
            return "the default"
        case _, float(number):
            return f"{number:.12g}"
        case _, value:
            return model_name(str(value)) if trait.endswith("agent") else str(value)


def _note(entry: Entry, trait: str) -> str | None:
    match trait, entry.traits[trait]:
        case "price", value:
            return trait_value(entry, trait) if value else None
        case "memory", _:
            return "with memory"
        case "pricing", source:
            return f"{source} price"
        case (("endpoint" | "plugin"), value):
            return str(value)
        case "explorer_agent", _:
            return f"explorers on {trait_value(entry, trait)}"
        case "explorer_endpoint", str(address):
            return f"explorers at {address}"
        case "prompts", str(hashed):
            return f"{'own ' if entry.config.prompts else ''}prompts {hashed[:HASH_SHOWN]}"
        case _, None:
            return f"{trait} unknown"
    return f"{trait} {trait_value(entry, trait).removeprefix('the ')}"
