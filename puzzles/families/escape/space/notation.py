"""The moves that space adds, read from among the ordinary actions."""

import re
from collections.abc import Iterator
from decimal import Decimal
from typing import Literal, NamedTuple

from puzzles.core.markup import read_marked_up
from puzzles.core.notation import MAX_MOVES, quoted, too_many
from puzzles.core.world import IllegalMove, Move
from puzzles.families.escape.notation import ALIASES, FORMS, RESERVED, Action, read_one, read_plain_actions
from puzzles.families.escape.space.geometry import COMPASS, METRE, VIEW, Point, metres

VERBS = ("turn", "move", "options")
HELP = "turn left DEGREES, turn right DEGREES, look DIRECTION, go to THING or move to X Y"


class Motion(NamedTuple):
    """A move that changes only where the player is and what it sees."""

    verb: Literal["turn", "look", "go to", "move to", "options"]
    degrees: int | None = None
    """Of a turn, to the right. Otherwise the bearing to face."""
    thing: str = ""
    point: Point = (0, 0)

    def __str__(self) -> str:
        degrees = self.degrees or 0
        match self.verb:
            case "turn":
                return f"turn {'left' if degrees < 0 else 'right'} {abs(degrees)}"
            case "look":
                return f"look {degrees if degrees % 45 else COMPASS[degrees // 45]}"
            case "move to":
                x, y = map(metres, self.point)
                return f"move to {x:g} {y:g}{'' if self.degrees is None else f' facing {degrees}'}"
        return f"{self.verb} {self.thing}".strip()


LOOK_AROUND = (Motion("turn", VIEW),) * (360 // VIEW)

_END = r"(?![\w=-]|\.[0-9])"
_NUMBER = r"-?[0-9]{1,4}(?:\.[0-9]{1,20})?"
_ANGLE = rf"{_NUMBER}(?:[ ]?(?:°|deg(?:rees?)?))?"
_DIRECTION = rf"(?:(?:north|south)(?:[ _-]?(?:east|west))?|east|west|[ns][ew]?|[ew]|{_ANGLE})"
_METRES = r"(?:[ ]?m)?"
_MOTION = re.compile(
    rf"""
    (?P<code>\benter[ ][^;\n,"]{{1,200}}?[ ]on[ ][\w-]+)  # A password may be any words at all.
    | (?<![\w=-])(?:
        (?:turn|look|rotate)[ ](?:(?P<before>{_ANGLE})[ ])?(?:to[ ])?(?:the[ ]|your[ ])?
            (?P<side>left|right|(?:anti|counter)?-?clockwise)(?:(?::?[ ](?:by[ ])?|[ ]?\()(?P<after>{_ANGLE})\)?)?
      | (?P<around>look[ ](?:all[ ])?a?round(?:[ ](?:the[ ])?room|[ ]again)?)
      | (?P<back>(?:turn[ ](?:a?round|back)|look[ ](?:behind|back))(?:[ ](?:you|me))?)
      | (?:turn|rotate)[ ](?:by[ ])?(?P<by>{_ANGLE})
      | (?:turn|look|face)[ ](?:(?:to|towards?)[ ])?(?:face[ ]|the[ ])?(?P<bearing>{_DIRECTION})
      | (?:move|go|walk)[ ]?(?:to[ ]?)?[(\[]?(?:x[ ]?[=:][ ]?)?(?P<x>{_NUMBER}){_METRES}(?:[ ]?,[ ]?|[ ])
            (?:y[ ]?[=:][ ]?)?(?P<y>{_NUMBER}){_METRES}[)\]]?
            (?:,?[ ](?:facing|heading)[ ](?:the[ ])?(?P<facing>{_DIRECTION}))?
      | (?P<approach>(?:go|walk|move)[ ](?:up[ ]|over[ ]|back[ ])?(?:to|towards?)|goto|approach)(?=[ ]+\w)
    ){_END}
    | (?:^|(?<=[;\n,"'`\[]))[ ]?(?P<options>options|what[ ]can[ ]i[ ]do(?:[ ]now)?)(?=[ ]?(?:$|[;\n,.?"'`\]]))
    """,
    re.VERBOSE,
)
_LAST_WORD = re.compile(r"([\w-]+) $")
_UNREADABLE = re.compile(r"""(?:^|[;\n"])[ '`\[]*+((?:turn|move|walk|face|step|rotate)(?![\w-])[^;\n"]*)""")
_NEXT_WORD = re.compile(r" (\w+)")
_AS_A_CALL = re.compile(r"(^|[;\n] ?)(go|move|turn|look)_(to|left|right|around)(?![\w-])(?:\(([\w ,.-]*)\))?")
_WALK_THROUGH = re.compile(r"(^|[;\n] ?)(?:walk|move|step) through ")
_MOVES_BEGIN = {*FORMS, *ALIASES, *VERBS, "walk", "face", "rotate", "goto", "approach", "then", "and"}
_NAMES_FOLLOW = RESERVED - {"look", "escape", "then", "and", "around"}


def read_moves(text: str) -> list[Action | Motion]:
    return read_marked_up(text, _read_moves)


def read_move(move: Move) -> Action | Motion:
    return read_one(move, _read_moves)


def _read_moves(text: str) -> list[Action | Motion]:
    text = re.sub(r"[ \t]+", " ", text.lower())
    text = _WALK_THROUGH.sub(r"\1go ", _AS_A_CALL.sub(lambda call: f"{call[1]}{_in_words(call)}", text))
    moves: list[Action | Motion] = []
    start, approaching = 0, False
    for found in _MOTION.finditer(text):
        previous = _LAST_WORD.search(text[max(start, found.start() - 12) : found.start()])
        if found["code"] or (previous and previous[1] in _NAMES_FOLLOW) or _looks_at_a_thing(found):
            continue
        moves += _actions(text[start : found.start()], approaching=approaching)
        start, approaching = found.end(), bool(found["approach"])
        moves += _motions(found)
    moves += _actions(text[start:], approaching=approaching)
    if len(moves) > MAX_MOVES:
        raise too_many("actions")
    return moves


def _in_words(call: re.Match[str]) -> str:
    return " ".join(filter(None, call.group(2, 3, 4)))


def _looks_at_a_thing(found: re.Match[str]) -> bool:
    """As in `look east door`, where the direction begins a name."""
    word = _NEXT_WORD.match(found.string, found.end())
    return bool(found[0].startswith("look") and not found["around"] and word and word[1] not in _MOVES_BEGIN)


def _actions(text: str, *, approaching: bool) -> list[Action | Motion]:
    """After `go to`, the text starts with a thing's name, which the ordinary `go` reads."""
    text = f"go{text}" if approaching else re.sub(r"^[\s,.]*and\b", "", text)
    if unreadable := _UNREADABLE.search(text):
        raise IllegalMove(f"{quoted(unreadable[1].strip(), 40)} cannot be read. Write it as: {HELP}")
    actions = read_plain_actions(text, (*FORMS, *VERBS))
    return [Motion("go to", thing=actions[0].first), *actions[1:]] if approaching else [*actions]


def _motions(found: re.Match[str]) -> Iterator[Motion]:
    if found["side"] or found["by"]:
        degrees = _whole(found["by"] or found["after"] or found["before"] or "90")
        if not 0 < abs(degrees) < 360 or (found["side"] and degrees < 0):
            raise IllegalMove("a turn is of 1 to 359 degrees. To see all of a room, write: look around")
        yield Motion("turn", degrees if found["side"] in (None, "right", "clockwise") else -degrees)
    elif found["around"]:
        yield from LOOK_AROUND
    elif found["back"]:
        yield Motion("turn", 180)
    elif found["bearing"]:
        yield Motion("look", _bearing(found["bearing"]))
    elif found["x"]:
        point = _whole(found["x"], METRE), _whole(found["y"], METRE)
        yield Motion("move to", _bearing(found["facing"]) if found["facing"] else None, point=point)
    elif found["options"]:
        yield Motion("options")


def _whole(text: str, scale: int = 1) -> int:
    return round(Decimal(text.rstrip(" °degrs")) * scale)


def _bearing(text: str) -> int:
    if not text[0].isalpha():
        return _whole(text) % 360
    return 45 * [_initials(name) for name in COMPASS].index(_initials(text))


def _initials(direction: str) -> str:
    return re.sub(r"orth|outh|ast|est|[ _-]", "", direction)
