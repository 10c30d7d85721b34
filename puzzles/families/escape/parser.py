"""A scenario file as a level, once a search has shown that it can be finished."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from puzzles.core.blobs import Document
from puzzles.core.family import lazily
from puzzles.core.notation import quoted
from puzzles.core.solver import SearchLimits
from puzzles.core.validation import JSON_RULES, json_problem
from puzzles.core.world import BadLevel, Level
from puzzles.files import text
from puzzles.files.collection import Draft
from puzzles.files.drawings import Drawing
from puzzles.files.formats import TextFormat
from puzzles.files.limits import MAX_LINES

PROOF = SearchLimits(nodes=20_000, seconds=5, memory_mb=300)


def evidence(lines: Sequence[text.Line]) -> int:
    """No drawn board has a JSON object's opening and keys."""
    opens = any(line.text.lstrip().startswith("{") for line in lines[:20])
    return 100 * MAX_LINES if opens and any("rooms" in line.text and ":" in line.text for line in lines) else 0


def find(content: str) -> list[Drawing]:
    """The whole file is one scenario."""
    return [Drawing([text.Line(1, content)], [])]


def is_whole(written: str) -> bool:
    """Its texts may hold what is stripped from a pasted board, such as an emoji's joiner or `[code]`."""
    if not written.lstrip().startswith("{"):
        return False
    from puzzles.families.escape.loading import read_scenario, require_scenario, require_small

    try:
        require_small(len(written))
        require_scenario(value := parse(written))
        read_scenario(Document.of(value).data)
    except BadLevel:
        return False
    return True


def read(drawings: Sequence[Drawing], content: str, name: str) -> Iterator[Draft]:
    from puzzles.families.escape.loading import read_scenario, require_scenario, require_small
    from puzzles.families.escape.proof import level_of

    require_small(len(content))
    require_scenario(value := parse(content))
    document = Document.of(value)
    level = level_of(read_scenario(document.data), document)
    par, warnings = prove_solvable(level)
    yield Draft(1, level.title, dict(level.description), None, warnings, level.sealed, par, level.blurb)


def prove_solvable(level: Level) -> tuple[dict[str, int], tuple[str, ...]]:
    """Its par if that can be proved, and warnings. Raises `BadLevel` unless the rules accept a solution."""
    from puzzles.families.escape.faults import MAX_ERRORS
    from puzzles.families.escape.proof import prove

    proof = prove(level, PROOF)
    warnings = tuple(
        f"{words}: {', '.join(names[:12])}{' and more' * (len(names) > 12)}."
        for words, names in (("These can never be unlocked", proof.shut), ("These can never be found", proof.unseen))
        if names
    )
    if not proof.solution:
        causes = [str(one.fault) for one in proof.blockers if one.stops_escape]
        raise BadLevel("\n".join([" ".join(["The scenario cannot be finished.", *warnings]), *causes[:MAX_ERRORS]]))
    return {"moves": len(proof.solution)} if proof.is_shortest else {}, warnings


def parse(content: str) -> Any:
    numbered = {line.number: line.text for line in text.split(content)}
    try:
        return json.loads(
            "\n".join(numbered.get(n, "") for n in range(1, max(numbered, default=0) + 1)),
            object_pairs_hook=_without_repeated_keys,
        )
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and error.doc.startswith("\n{", error.pos - 1):
            raise BadLevel(
                "This file holds one JSON object after another, as a run's trace does. A scenario is one object."
            ) from None
        raise BadLevel(
            f"The scenario is not valid JSON at line {error.lineno}, column {error.colno}: "
            f"{json_problem(error)}. {JSON_RULES}"
        ) from None
    except BadLevel:
        raise
    except (RecursionError, ValueError):
        raise BadLevel("The scenario is nested too deeply, or holds too long a number.") from None


def _without_repeated_keys(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    for key, times in Counter(key for key, _ in pairs).items():
        if times > 1:
            raise BadLevel(f"The key {quoted(key, 40)} comes twice in one object. Rename one, or join them.")
    return dict(pairs)


def text_format() -> TextFormat:
    return TextFormat(
        summary="an escape room is a JSON object with rooms",
        extensions=("json",),
        evidence=evidence,
        find=find,
        read=read,
        is_whole=is_whole,
        editor=lazily("puzzles.families.escape.editing:editor"),
    )
