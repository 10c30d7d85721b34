"""The planner's searches. They try everything that a player can see, and work nothing out."""

from itertools import combinations
from re import findall
from typing import Any

from puzzles.planner.plan import LOOK_AGAIN, Plan

MAX_TRIES = 30
"""Each is a tool call, and a turn has room for only so many."""

Board = dict[str, Any]


def progress(board: Board) -> int:
    return len(board["clues"]) + sum(objective["done"] for objective in board["objectives"].values())


def routes(board: Board, start: str) -> dict[str, list[str]]:
    """The way to each room that has been seen, nearest first."""
    found: dict[str, list[str]] = {start: []}
    for room in (queue := [start]):
        for name, thing in board["things"].items():
            if thing["kind"] == "exit" and "lock" not in thing and room in thing["rooms"]:
                for other in set(thing["rooms"]) - set(found):
                    found[other] = [*found[room], f"go {name}"]
                    queue.append(other)
    return found


def shut_away(board: Board, name: str) -> bool:
    """A thing can be heard of while its container is still closed."""
    inside = board["things"][name].get("inside")
    return bool(inside) and (not board["things"][inside]["open"] or shut_away(board, inside))


def looking(board: Board, names: list[str]) -> list[str]:
    """Whatever has not been done yet to these things."""
    moves = []
    for name in names:
        thing = board["things"][name]
        verbs = ["read"] if thing["kind"] == "document" else ["inspect"]
        if thing.get("open") is False and "lock" not in thing:
            verbs += ["open", "search"]
        elif thing["kind"] == "object" or thing.get("open"):
            verbs.append("search")
        elif thing["kind"] == "item" and thing["where"] != "carried":
            verbs.append("take")
        moves += [f"{verb} {name}" for verb in verbs if verb not in thing["done"]]
        moves += [f"talk {name} about {key}" for key, line in thing.get("lines", {}).items() if not line["said"]]
    return moves


def unlocking(board: Board, names: list[str], carried: list[str]) -> list[str]:
    """Each item in each keyhole, and each number or word in capitals that a clue spells out on each dial."""
    written = findall(r"\b(?:\d{3,10}|[A-Z]{4,20})\b", " ".join(clue["text"] for clue in board["clues"].values()))
    moves = []
    for name in names:
        if board["things"][name].get("lock") == "key":
            moves += [move for item in carried if (move := f"unlock {name} with {item}") not in board["refused"]]
        elif "lock" in board["things"][name]:
            codes = (f"enter {code.lower()} on {name}" for code in dict.fromkeys(written))
            # A code that came too early may work once more has been found.
            worth_trying = (move for move in codes if move not in board["wrong_codes"])
            moves += [move for move in worth_trying if board["refused"].get(move) != progress(board)]
    return moves


def using(board: Board, names: list[str], carried: list[str]) -> list[str]:
    moves = [f"combine {one} with {other}" for one, other in combinations(sorted(carried), 2)]
    moves += [f"use {item} on {name}" for item in carried for name in names if name not in carried]
    return [move for move in moves if move not in board["refused"] and move not in board["used"]]


def leaving(board: Board, names: list[str]) -> list[str]:
    ways = {name: thing for name in names if (thing := board["things"][name])["kind"] == "exit" and "lock" not in thing}
    # Only a try can tell whether the objectives allow it.
    worth_trying = "theory" not in board and board["refused"].get("escape") != progress(board)
    if worth_trying and any(len(way["ends"]) == 1 for way in ways.values()):
        return ["escape"]
    return [f"go {name}" for name, way in ways.items() if len(way["rooms"]) < len(way["ends"])][:1]


def tour(board: Board, phase: str) -> list[str]:
    """One walk through the known rooms, with all that this phase has to try in each."""
    things, here = board["things"], board["room"]
    plan: list[str] = []
    carried = [name for name, thing in things.items() if thing["where"] == "carried"]
    for room in routes(board, here):
        names = [name for name, thing in things.items() if room in thing["rooms"] and not shut_away(board, name)]
        names += carried
        tries = {
            "look": looking(board, names) + unlocking(board, names, carried),
            "leave": leaving(board, names),
            "use": using(board, names, carried),
        }[phase]
        if fresh := [move for move in tries if move not in plan]:
            plan += routes(board, here)[room] + fresh
            here = room
            if phase == "leave":
                break
    return plan


def next_tries(board: Board, order: tuple[str, ...]) -> Plan:
    if board["escaped"]:
        print("Trying everything in turn has found the way out.")
        return None
    for phase in order:
        if plan := tour(board, phase):
            print(f"There is more to try. {LOOK_AGAIN}")
            return plan[:MAX_TRIES]
    shut = [thing["name"] for thing in board["things"].values() if "lock" in thing]
    left = f"Still locked: {', '.join(shut)}." if shut else "The way out needs more than searching."
    print(f"The planner has tried all that it can see. {left} It cannot work out a code or a theory from clues.")
    return None


def onward_first(board: Board) -> Plan:
    return next_tries(board, ("leave", "look", "use"))


def room_by_room(board: Board) -> Plan:
    return next_tries(board, ("look", "leave", "use"))
