"""The planner's searches in space: it looks all round each room, and walks to each thing that it tries."""

from puzzles.families.escape.strategies import MAX_TRIES, Board, onward_first, room_by_room
from puzzles.planner.plan import LOOK_AGAIN, Plan, Search


def with_walks(board: Board, plan: list[str]) -> list[str]:
    things, room = board["things"], board["room"]
    near = {name for name, one in board["space"]["things"].items() if one["near"]}
    moves = []
    for move in plan:
        verb, *words = move.split()
        if verb == "escape":
            ways = (name for name, one in things.items() if len(one.get("ends", "")) == 1 and "lock" not in one)
            name = next(name for name in ways if room in things[name]["rooms"])
        else:
            name = words[-1] if verb in ("use", "enter") else words[0]
        if name not in near and things[name]["where"] != "carried":
            moves.append(f"go to {name}")
            near = {name}
        moves.append(move)
        if verb == "go":
            room = next((other for other in things[name]["rooms"] if other != room), room)
            near = {name}
    return moves[:MAX_TRIES]


def in_space(board: Board, search: Search) -> Plan:
    if board["room"] not in board["space"]["surveyed"] and not board["escaped"]:
        print(f"There is more of this room to see. {LOOK_AGAIN}")
        return [f"turn right {board['space']['view']}"] * (360 // board["space"]["view"] - 1)
    plan = search(board)
    return plan and with_walks(board, plan)


def onward_first_in_space(board: Board) -> Plan:
    return in_space(board, onward_first)


def room_by_room_in_space(board: Board) -> Plan:
    return in_space(board, room_by_room)
