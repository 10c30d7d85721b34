"""A scene's space in words."""

from collections.abc import Callable, Iterator

from puzzles.core.world import Scene
from puzzles.families.escape.notation import FORMS
from puzzles.families.escape.space.geometry import COMPASS, METRE, Point, Pose

AHEAD = 10
"""Degrees to either side."""


def describe_view(scene: Scene) -> str:
    space = scene["space"]
    pose = Pose(_point(space["at"]), space["heading"])
    loose = {name: one for name, one in space["things"].items() if "inside" not in scene["things"][name]}
    in_view = {name: _point(one["at"]) for name, one in loose.items() if one["in_view"]}
    lines = [
        f"- {name}: {pose.metres_to(in_view[name])} m, {_side(turn)}, at {_place(loose[name]['at'])}"
        for turn, name in sorted((pose.turn_to(at), name) for name, at in in_view.items())
    ]
    parts = [
        f"{describe_pose(scene)} The room is {space['size']:g} m square.",
        "In view, from left to right:",
        *(lines or ["- nothing"]),
    ]
    if behind := [f"{name} at {_place(one['at'])}" for name, one in loose.items() if not one["in_view"]]:
        parts.append(f"Out of view: {', '.join(behind)}.")
    parts.append(f"In reach: {', '.join(_near(scene)) or 'nothing'}.")
    if scene["room"] not in space["surveyed"]:
        parts.append("You have not looked all round this room from one spot.")
    return "\n".join(parts)


def describe_pose(scene: Scene) -> str:
    heading = scene["space"]["heading"]
    point = COMPASS[(heading + 22) // 45 % len(COMPASS)]
    return f"You stand at {_place(scene['space']['at'])}, facing {point} ({heading} degrees)."


def describe_options(scene: Scene, allowed: Callable[[str], bool]) -> str:
    """Those that suit what is at hand, whether or not they would find anything."""
    walks = [f"go to {name}" for name, one in scene["space"]["things"].items() if not one["near"]]
    now = "; ".join(_options(scene, allowed))
    about = "; ".join([*walks, "turn left", "turn right", "look DIRECTION", "move to X Y"])
    return f"{f'You can now: {now}' if now else 'Nothing is in reach'}. To get about: {about}."


def _options(scene: Scene, allowed: Callable[[str], bool]) -> Iterator[str]:
    things = scene["things"]
    carried = [name for name, thing in things.items() if thing["where"] == "carried"]
    for name in (*_near(scene), *carried):
        thing = things[name]
        yield from filter(allowed, thing["moves"])
        yield from (f"talk {name} about {key}" for key, line in thing.get("lines", {}).items() if not line["said"])
        if thing.get("lock") == "code":
            yield f"enter CODE on {name}"
        elif carried and "lock" in thing:
            yield f"unlock {name} with ITEM"
        elif carried and name not in carried:
            yield f"use ITEM on {name}"
    if len(carried) > 1:
        yield "combine ITEM with ITEM"
    if "theory" in scene and not scene["theory"]["accepted"]:
        yield FORMS["theory"]


def _near(scene: Scene) -> list[str]:
    return [name for name, one in scene["space"]["things"].items() if one["near"]]


def _side(turn: int) -> str:
    return "ahead" if abs(turn) <= AHEAD else f"{abs(turn)} degrees {'left' if turn < 0 else 'right'}"


def _place(at: list[float]) -> str:
    return f"{at[0]:g} {at[1]:g}"


def _point(at: list[float]) -> Point:
    return round(at[0] * METRE), round(at[1] * METRE)
