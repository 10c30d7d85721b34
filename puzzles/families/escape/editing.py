"""What the builder page asks about scenarios. Its checks are the file reader's, in an author's words."""

from contextlib import suppress
from functools import cache

from puzzles.core.blobs import Document
from puzzles.core.resources import read_text
from puzzles.core.world import BadLevel, IllegalMove, Level
from puzzles.families.escape import scenario as parts
from puzzles.families.escape.faults import TABLES, Fault, name_of
from puzzles.families.escape.loading import (
    MAX_SCENARIO_BYTES,
    require_scenario,
    require_small,
    scenario_or_faults,
    scenario_schema,
)
from puzzles.families.escape.notation import RESERVED, read_action
from puzzles.families.escape.parser import PROOF, parse
from puzzles.families.escape.proof import level_of, prove
from puzzles.families.escape.references import references_of
from puzzles.families.escape.scenario import Scenario
from puzzles.files import text
from puzzles.files.editing import DraftCheck, DraftFault, DraftFormat, DraftText, Editor

MAX_SHOWN_FAULTS = 50
_SENTENCES = {
    "go": "Go through {}.",
    "inspect": "Look at {}.",
    "use": "Use {} on {}.",
    "combine": "Combine {} with {}.",
    "unlock": "Unlock {} with {}.",
    "theory": "Put forward the right theory.",
    "escape": "Leave by the way out.",
}


def editor() -> Editor:
    return Editor(describe=describe, source=source, read=read, check=check)


@cache
def describe() -> DraftFormat:
    schema = scenario_schema()
    for name, definition in {"Scenario": schema, **schema["$defs"]}.items():
        part = getattr(parts, name)
        for field, reference in references_of(part).items():
            refers = {"refers": reference.tables, "refersIfHidden": reference.if_hidden}
            definition["properties"][part.model_fields[field].alias or field] |= refers
    return DraftFormat(
        file_schema=schema,
        reserved_ids=tuple(sorted(RESERVED)),
        unique_ids=TABLES,
        max_bytes=MAX_SCENARIO_BYTES,
        starter=read_text("puzzles.families.escape", "starter.json"),
    )


def source(level: Level) -> DraftText:
    return DraftText(text=next(one for one in level.sealed if one.hash == level.description["scenario"]).data.decode())


def read(data: bytes) -> DraftText:
    return DraftText(text=_document(data).data.decode())


def check(data: bytes) -> DraftCheck:
    try:
        document = _document(data)
        require_small(len(document.data))
        scenario = scenario_or_faults(document.data)
        if isinstance(scenario, list):
            return _with_faults(DraftCheck(status="invalid"), list(map(_shown, scenario)))
        proof = prove(level_of(scenario, document), PROOF)
    except (BadLevel, IllegalMove) as refusal:
        return DraftCheck(status="invalid", faults=(DraftFault(place=(), message=str(refusal)),))
    found = DraftCheck(
        status="finishable" if proof.solution else "unfinishable",
        unreachable=tuple(proof.unseen),
        solution=tuple(_sentence(scenario, move) for move in proof.solution),
        par=len(proof.solution) if proof.is_shortest else None,
    )
    return _with_faults(found, [_shown(one.fault, is_warning=not one.stops_escape) for one in proof.blockers])


def _document(data: bytes) -> Document:
    if not (content := text.decode(data) if data else "").strip():
        raise BadLevel("The file is empty.")
    value = parse(content)
    # Joiners and wide spaces may be only a file's layout. In its texts they are kept.
    with suppress(BadLevel):
        value = parse(text.decode_verbatim(data))
    require_scenario(value)
    return Document.of(value)


def _shown(fault: Fault, *, is_warning: bool = False) -> DraftFault:
    return DraftFault(place=fault.place, message=fault.advice, is_warning=is_warning, repair=fault.repair)


def _with_faults(found: DraftCheck, faults: list[DraftFault]) -> DraftCheck:
    shown = tuple(faults[:MAX_SHOWN_FAULTS])
    return found.model_copy(update={"faults": shown, "more_faults": len(faults) - len(shown)})


def _sentence(scenario: Scenario, move: str) -> str:
    verb, first, second, *_ = read_action(move)
    if verb == "enter":
        return f"Enter the code on {name_of(scenario, second)}."
    if verb == "talk":
        return f"Say to {name_of(scenario, first)}: “{scenario.characters[first].lines[second].say}”"
    names = (name_of(scenario, name) for name in (first, second) if name)
    return _SENTENCES.get(verb, f"{verb.capitalize()} {{}}.").format(*names)
