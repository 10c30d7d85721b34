"""Gives each thing its `x` and `y`: doors and tall things along the wall, and low things in a row in front."""

from collections.abc import Sequence

from puzzles.families.escape.generator.draft import Draft, Json, Room
from puzzles.families.escape.generator.writer import DoesNotFit, Writer

WALL = {
    "door": (14, 70), "gate": (20, 70), "stairs": (17, 70), "arch": (17, 70),
    "painting": (14, 46), "mirror": (11, 50), "clock": (10, 40), "sign": (12, 42), "coat": (12, 56),
    "shelf": (16, 76), "cabinet": (15, 76), "fireplace": (21, 72), "stove": (16, 76), "plant": (14, 79),
    "statue": (11, 79), "machine": (15, 79), "telescope": (20, 80), "lamp": (11, 78), "person": (12, 82),
}  # fmt: skip
"""The width of each drawing, and the height of its foot, in hundredths of the room."""
FLOOR = {
    "desk": (24, 92), "table": (24, 91), "chair": (12, 92), "bed": (30, 92), "chest": (17, 92), "safe": (14, 92),
    "box": (13, 92), "barrel": (13, 92), "rug": (26, 93), "marks": (14, 93), "hatch": (18, 93),
}  # fmt: skip
SMALL = (12, 93)
"""A loose item or paper. Its name is wider than it is."""
FLAT = ("rug", "marks", "hatch")
ROWS_TRIED = 12
LEFT, RIGHT = 1, 99
DOORWAYS = (11, 89, 30, 70, 50)


def place_things(writer: Writer, draft: Draft, rooms: Sequence[Room], doorways: dict[str, int]) -> None:
    """`doorways` has the `x` that would suit each exit best."""
    exits = draft.tables["exits"]
    for name, best in doorways.items():
        # An exit has one `x` for both of its rooms.
        taken = [other["x"] for other in exits.values() if "x" in other and _ends(other) & _ends(exits[name])]
        exits[name] |= {"x": next(x for x in (best, *DOORWAYS) if x not in taken), "y": WALL[exits[name]["art"]][1]}
    for room in rooms:
        names = writer.shuffled(room.things)
        on_wall = [name for name in names if draft.things[name]["art"] in WALL]
        wall, ways = [draft.things[name] for name in on_wall], [way for way in exits.values() if room.id in _ends(way)]
        _along_wall(wall, ways)
        _on_floor(writer, draft, [name for name in names if name not in on_wall], [*wall, *ways])


def _ends(way: Json) -> set[str]:
    return {way[key] for key in ("in", "to") if key in way}


def _size(thing: Json) -> tuple[int, int]:
    return WALL.get(thing["art"]) or FLOOR.get(thing["art"], SMALL)


def _along_wall(things: list[Json], exits: list[Json]) -> None:
    edges = [LEFT]
    for way in sorted(exits, key=lambda way: way["x"]):
        edges += [way["x"] - _size(way)[0] // 2, way["x"] + _size(way)[0] // 2]
    gaps = list(zip(edges[::2], [*edges[1::2], RIGHT], strict=True))
    rows: list[list[Json]] = [[] for _ in gaps]
    for thing in sorted(things, key=lambda thing: -_size(thing)[0]):
        widest = max(range(len(gaps)), key=lambda at: gaps[at][1] - gaps[at][0] - _width(rows[at]))
        rows[widest].append(thing)
    for row, gap in zip(rows, gaps, strict=True):
        _spread([thing for thing in things if thing in row], *gap)


def _on_floor(writer: Writer, draft: Draft, names: list[str], behind: list[Json]) -> None:
    """The best of a few rows: furniture hides little, and what comes out of something lies near it."""
    things = draft.things

    def cost(row: tuple[list[Json], int, int]) -> int:
        _spread(*row)
        standing = [thing for thing in row[0] if thing["art"] in FLOOR and thing["art"] not in FLAT]
        hidden = sum(_overlap(thing, other) * max(0, _size(other)[1] - 64) for thing in standing for other in behind)
        return hidden + sum(
            abs(things[name]["x"] - things[draft.beside[name]]["x"]) for name in names if name in draft.beside
        )

    left, right = LEFT + 3, RIGHT - 3
    spare = max(0, right - left - _width([things[name] for name in names]))
    spans = [(left, right), (left, right - spare // 2), (left + spare // 2, right)]
    orders = [[things[name] for name in writer.shuffled(names)] for _ in range(ROWS_TRIED)]
    _spread(*min(((order, *span) for order in orders for span in spans), key=cost))


def _overlap(one: Json, other: Json) -> int:
    return max(0, (_size(one)[0] + _size(other)[0]) // 2 - abs(int(one["x"]) - int(other["x"])))


def _width(things: list[Json]) -> int:
    return sum(_size(thing)[0] for thing in things)


def _spread(things: list[Json], left: int, right: int) -> None:
    spare = right - left - _width(things)
    if things and spare < 0:
        raise DoesNotFit
    for at, thing in enumerate(things):
        width, foot = _size(thing)
        thing |= {"x": left + spare * (at + 1) // (len(things) + 1) + _width(things[:at]) + width // 2, "y": foot}
