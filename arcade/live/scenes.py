"""A live world's scenes: what the page draws of a view, and how two views are told apart."""

import hashlib
import json
from typing import Literal

from pydantic import PositiveInt, ValidationError

from arcade.journal.events import Event
from arcade.journal.values import LEAD, Record
from arcade.live.world import Acted, Point, Verdict, View
from puzzles.core.world import Scene


class _LiveScene(Record):
    """The form of a scene, for one that comes from a file."""

    class Action(Record):
        text: str
        path: list[Point]

    class Verdict(Record):
        solved: bool
        text: str

    family: str
    live: Literal[True]
    screenshot: str
    width: PositiveInt
    height: PositiveInt
    about: dict[str, str]
    text_hash: str
    cursor: Point | None = None
    action: Action | None = None
    verdict: Verdict | None = None


def scene_of(family: str, view: View, before: Scene | None = None, acted: Acted | None = None) -> Scene:
    """`screenshot` is a picture's hash, and `width`, `height` and `cursor` are in its pixels. `about` has any `goal`,
    `note`, `title` and `address`. The last `action` has its `text` and the cursor's `path`. A `verdict` has `solved`
    and `text`."""
    shot = view.screenshot
    scene: Scene = {
        "family": family,
        "live": True,
        "screenshot": shot.hash,
        "width": shot.width,
        "height": shot.height,
        "about": dict(view.about),
        "text_hash": _text_hash(view),
    }
    if cursor := list(acted.path[-1]) if acted and acted.path else before and before.get("cursor"):
        scene["cursor"] = cursor
    if acted:
        scene["action"] = {"text": acted.narration, "path": list(map(list, acted.path))}
    if view.verdict:
        scene["verdict"] = view.verdict._asdict()
    return scene


def is_scene_of(family: str, scene: Scene) -> bool:
    try:
        return _LiveScene.model_validate_json(json.dumps(scene), strict=True).family == family
    except ValidationError:
        return False


def verdict_of(scene: Scene) -> Verdict | None:
    """The scene may come from a file."""
    match scene.get("verdict"):
        case {"solved": bool(solved), "text": str(text)}:
            return Verdict(solved, text)
    return None


def is_wrong_answer(event: Event) -> bool:
    """Whether it is the move that lost its run. No scene before it has a verdict, so its patch has the whole one."""
    verdict = verdict_of(event.patch) if event.type == "moved" and event.scene_hash and event.branch == LEAD else None
    return verdict is not None and not verdict.solved


def difference(scene: Scene, view: View) -> str | None:
    """How a view differs from the one that this scene was made of, as a clause."""
    if scene.get("text_hash") != _text_hash(view) or verdict_of(scene) != view.verdict:
        return "its content is not the same"
    return None if scene.get("screenshot") == view.screenshot.hash else "its text is the same, but not its pixels"


def scene_hash(scene: Scene) -> str:
    return _short_hash(json.dumps(scene, sort_keys=True))


def _text_hash(view: View) -> str:
    return _short_hash(json.dumps([view.heading, view.text]))


def _short_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]
