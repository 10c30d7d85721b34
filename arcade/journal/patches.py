"""JSON merge patches (RFC 7386), which carry each change of a scene to the page."""

from typing import Any


def merge_patch(before: dict[str, Any], after: dict[str, Any]) -> dict[str, Any]:
    """The smallest patch that turns `before` into `after`. Neither may hold a null."""
    patch: dict[str, Any] = dict.fromkeys(key for key in before if key not in after)
    for key, new in after.items():
        old = before.get(key)
        if new != old:
            patch[key] = merge_patch(old, new) if isinstance(old, dict) and isinstance(new, dict) else new
    return patch


def patched(scene: dict[str, Any], patch: dict[str, Any]) -> dict[str, Any]:
    """A new scene, which shares what has not changed."""
    result = dict(scene)
    for key, new in patch.items():
        old = result.pop(key, None)
        if new is not None:
            result[key] = patched(old if isinstance(old, dict) else {}, new) if isinstance(new, dict) else new
    return result
