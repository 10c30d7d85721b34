from hypothesis import given
from hypothesis import strategies as st

from arcade.journal.patches import merge_patch

keys = st.sampled_from("abc")
values = st.recursive(st.integers(0, 2) | st.lists(st.integers(0, 1)), lambda inner: st.dictionaries(keys, inner))
scenes = st.dictionaries(keys, values)


def apply(target, patch):
    """RFC 7386."""
    if not isinstance(patch, dict):
        return patch
    target = target if isinstance(target, dict) else {}
    merged = target | {key: apply(target.get(key), value) for key, value in patch.items()}
    return {key: value for key, value in merged.items() if value is not None}


@given(scenes, scenes)
def test_a_patch_turns_one_scene_into_the_other(before, after):
    assert apply(before, merge_patch(before, after)) == after


def test_a_patch_holds_only_what_changed():
    before = {"grid": ["#"], "pieces": {"a": [0, 0], "b": [1, 1]}}
    assert merge_patch(before, {"grid": ["#"], "pieces": {"a": [0, 1], "b": [1, 1]}}) == {"pieces": {"a": [0, 1]}}
