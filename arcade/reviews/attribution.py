"""Where each move of a branch came from."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import groupby, product
from typing import Any

from arcade.journal import events as ev
from arcade.traces.replay import as_played
from puzzles.core.world import IllegalMove, Move, World

SHORTEST_MATCH = 3
"""Fewer moves in common could be chance, unless they solve the board."""
LABEL_WORDS = 8
"""How many words of a line of output may stand before a plan, and how many after."""

_NO_PLAN = re.compile(r"\d+\s|[nse]\b(?!:\w)")
"""In output, a number on its own is a length or a step's number, and a lone n, s or e is a variable or a unit."""

Origin = dict[str, Any]


def origins(events: Sequence[ev.Event], branch: str, world: World[Any]) -> dict[int, Origin]:
    """By the seq of each move. A plan counts only for the moves that follow it from the board that it was made for."""
    changes = {
        event.revision: event for event in events if event.branch == branch and isinstance(event, ev.Moved | ev.Rewound)
    }
    moves = [event for event in changes.values() if isinstance(event, ev.Moved)]
    found: dict[int, Origin] = {move.seq: {"source": "own"} for move in moves}
    refused = {(one.revision, one.move) for one in events if one.branch == branch and isinstance(one, ev.Rejected)}
    revision, snapshots = 0, {}

    def credit(plan: Sequence[Move], start: int, since: int, origin: Origin) -> None:
        followed: list[ev.Moved] = []
        for planned in plan:
            if (start + len(followed), planned) in refused:
                continue
            move = changes.get(start + len(followed) + 1)
            if not isinstance(move, ev.Moved) or move.seq < since or as_played(move) != planned:
                break
            followed.append(move)
        if len(followed) >= SHORTEST_MATCH or (followed and followed[-1].solved):
            found.update(dict.fromkeys((move.seq for move in followed), origin | {"matched": True}))

    for event in events:
        match event:
            case ev.Moved() | ev.Rewound() if event.branch == branch:
                revision = event.revision
            case ev.BranchStarted() if event.parent == branch:
                snapshots[event.branch] = event.parent_revision
            case ev.BranchReported() if event.branch in snapshots:
                origin = {"source": "explorer", "explorer": event.branch}
                credit(event.replay.moves, snapshots[event.branch], event.seq, origin)
            case ev.HelperFinished() if event.branch == branch:
                for plan in _plans(event.output, world):
                    credit(plan, revision, event.seq, {"source": "helper", "helper": event.helper})
    for move in moves:
        if move.adopted:
            found[move.seq] = {"source": "explorer", "explorer": move.adopted}
        elif move.by == "person":
            found[move.seq] = {"source": "person"}
    return found


def _plans(output: str, world: World[Any]) -> Iterator[list[Move]]:
    """What can be read as moves: part of a line, and a run of such lines taken together."""
    lines = (_moves_in(line, world) for line in output.splitlines())
    for readable, run in groupby(lines, key=bool):
        if readable:
            plans = list(run)
            yield from (plan for plan in plans if len(plans) == 1 or len(plan) >= SHORTEST_MATCH)
            yield [move for plan in plans for move in plan]


def _moves_in(line: str, world: World[Any]) -> list[Move]:
    gaps = list(re.finditer(r"[\s:=}]+|\.$", line))
    starts = [0, *(gap.end() for gap in gaps[: LABEL_WORDS + 4])]
    ends = [*(gap.start() for gap in gaps[-LABEL_WORDS:]), len(line)]
    longest: list[Move] = []
    for start, end in product(starts, ends):
        if start < end and not _NO_PLAN.match(line, start):
            with suppress(IllegalMove):
                longest = max(longest, world.parse(line[start:end]), key=len)
    return longest
