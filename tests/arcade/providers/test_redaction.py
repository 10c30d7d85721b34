import pytest

from arcade.providers.redaction import safe_quote, without_reasoning


@pytest.mark.parametrize(
    ("text", "public"),
    [
        ("a < b, I think > c", "a < b, I think > c"),
        ("<think>secret</think>A<THINK>secret</THINK>B", "AB"),
        ("<thinking>secret</thinking>A", "A"),
        ("[THINK]secret[/THINK]A", "A"),
        ("<think>secret <think> secret</think> secret</think>A", "A"),
        ("<think>secret </think> secret</think>A", "A"),
        ("secret</think>A<think>secret", "A"),
    ],
)
def test_thoughts_are_dropped_however_they_are_marked(text, public):
    assert without_reasoning(text) == public


def test_a_short_key_is_scrubbed_as_a_word():
    assert safe_quote("Unexpected key x here", "x", ()) == "Unexpected key [key] here"


def test_an_echo_is_seen_through_its_escapes():
    assert safe_quote(r"Bad text 'push it\nleft'", "", ["Push it\nleft"]) == ""
