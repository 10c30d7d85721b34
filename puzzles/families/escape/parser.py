"""A scenario file as a level, once a search has shown that it can be finished."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

from puzzles.core.blobs import Document
from puzzles.core.notation import quoted
from puzzles.core.solver import SearchLimits
from puzzles.core.validation import JSON_RULES, json_problem
from puzzles.core.world import BadLevel, Level
from puzzles.families.escape.steps import ESCAPED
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


def read(drawings: Sequence[Drawing], content: str, name: str) -> Iterator[Draft]:
    from puzzles.families.escape.loading import read_scenario, require_scenario, require_small

    require_small(len(content))
    require_scenario(value := _parse(content))
    document = Document.of(value)
    scenario, description = read_scenario(document.data), {"scenario": document.hash}
    par, warnings = prove_solvable(Level("", "escape", "", "", description, (document,)))
    yield Draft(1, scenario.title, description, None, warnings, (document,), par, scenario.blurb or "")


def prove_solvable(level: Level) -> tuple[dict[str, int], tuple[str, ...]]:
    """Its par if that can be proved, and warnings. Raises `BadLevel` unless the rules accept a solution."""
    from puzzles.families.escape.solver import EscapeSolver, reachable
    from puzzles.families.escape.world import Escape

    world = Escape(level, "")
    index, state = world.index, world.start
    obtainable = reachable(index.steps, state.facts)
    unseen = [
        name
        for name in (*index.scenario.rooms, *index.things, *index.scenario.clues)
        if f"seen {name}" not in obtainable
    ]
    shut = [name for name in index.locks if f"seen {name}" in obtainable and f"unlocked {name}" not in obtainable]
    warnings = tuple(
        f"{words}: {', '.join(names[:12])}{' and more' * (len(names) > 12)}."
        for words, names in (("These can never be unlocked", shut), ("These can never be found", unseen))
        if names
    )
    if ESCAPED not in obtainable:
        raise BadLevel(" ".join(["The scenario cannot be finished.", *warnings]))
    result = EscapeSolver(world, "moves").solve(state, PROOF)
    for move in result.moves:
        state = world.apply(state, move)
    return {"moves": len(result.moves)} if result.optimal else {}, warnings


def _parse(content: str) -> Any:
    numbered = {line.number: line.text for line in text.split(content)}
    try:
        return json.loads(
            "\n".join(numbered.get(n, "") for n in range(1, max(numbered) + 1)),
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
    )
