"""The notation of actions on a web page. A move is one action, written in its canonical form."""

import json
import re
from collections.abc import Iterator
from functools import partial
from typing import Any, NamedTuple

from puzzles.core.notation import quoted, too_many
from puzzles.core.world import IllegalMove, Move

MAX_ACTIONS, MAX_TEXT, MAX_POINTS, MAX_WAIT_SECONDS = 100, 10_000, 50, 30

Action = dict[str, Any]
"""As the page's script takes it: see `PageAction` in `web/extension/page/types.d.ts`."""


class Form(NamedTuple):
    pattern: str
    """Of its arguments, a letter for each: Target, String, Number, Word or Object."""
    example: str


PAGE_FORMS = {
    "click": Form("T", "click e3, or click 120,80"),
    "double_click": Form("T", "double_click e3"),
    "hover": Form("T", "hover e3"),
    "type": Form("T?S|ST", 'type e3 "some text"'),
    "press": Form("T?[WSN]", "press Enter, or press Control+a"),
    "select": Form("TS+", 'select e3 "An option"'),
    "scroll": Form("T?WN?|WN?T", "scroll down, or scroll e3 up 200"),
    "drag": Form(f"T{{2,{MAX_POINTS}}}", "drag e3 e5, or drag 40,100 200,100"),
    "wait": Form("N?", "wait 2"),
}
TAB_FORMS = PAGE_FORMS | {
    "go": Form("S", 'go "/pricing"'),
    "back": Form("", "back"),
    "call": Form("[WS]O?", 'call add_item {"name": "milk"}'),
}
SYNONYMS = {
    "left_click": "click",
    "tap": "click",
    "dblclick": "double_click",
    "doubleclick": "double_click",
    "fill": "type",
    "key": "press",
    "select_option": "select",
    "drag_and_drop": "drag",
    "goto": "go",
    "navigate": "go",
    "go_back": "back",
    "noop": "wait",
}
DIRECTIONS = ("up", "down", "left", "right")

_NUMBER, _REF = r"-?[0-9]{1,6}(?:\.[0-9]{1,20})?", "[eE][0-9]{1,9}"
_TOKEN = re.compile(
    rf"""(?P<end>[;\n])
    |(?P<skip>[^\S\n]+|[,()\[\]`]|@(?=[0-9])|->|→|(?:ref|text|value|key|at)[=:])
    |(?P<ref>{_REF})(?![\w+])
    |(?:x=)?(?P<x>{_NUMBER})(?:[ ]*,[ ]*(?:y=)?|[ ]+y=)(?P<y>{_NUMBER})(?![\w.])
    |(?P<ms>{_NUMBER})[ ]?ms\b
    |(?P<number>{_NUMBER})(?:s|px)?(?![\w+])
    |"(?P<double>(?:[^"\\]|\\.)*)"|'(?P<single>(?:[^'\\]|\\.)*)'|\u201c(?P<curly>[^\u201d]*)\u201d
    |(?P<object>\{{)
    |(?P<word>[^\s;,()\[\]`"'{{\u201c]+)""",
    re.VERBOSE | re.DOTALL,
)
_ESCAPE = re.compile(r"(?:\\u[0-9a-fA-F]{4})+|\\[\\\"/nrtbf']")
_UNQUOTED = re.compile(rf"(?:type|select) +(?:{_REF}|[0-9]+,[0-9]+) +(?!Enter$|Tab$)([\w.@/+-]+)")
_JOINT = re.compile(r"(?:,|\bthen)\s*$")
_FILLER = {"to", "on", "at", "into", "from", "then"}
_json = partial(json.dumps, ensure_ascii=False)


class _Token(NamedTuple):
    kind: str
    value: Any


def parse_page_actions(text: str) -> list[Move]:
    return _parse(text, PAGE_FORMS)


def parse_tab_actions(text: str) -> list[Move]:
    return _parse(text, TAB_FORMS)


def action_of(move: Move) -> Action:
    """A move that was parsed, as data."""
    ((_, tokens),) = _split(move)
    return _read(tokens, TAB_FORMS)


def _parse(text: str, forms: dict[str, Form]) -> list[Move]:
    moves: list[Move] = []
    for source, tokens in _split(text):
        if len(moves) == MAX_ACTIONS:
            raise too_many("actions", MAX_ACTIONS)
        if word := _UNQUOTED.fullmatch(source):
            tokens[2:] = [_Token("S", _checked(word[1]))]
        try:
            moves.append(_write(_read(tokens, forms)))
        except IllegalMove as problem:
            if source == text.strip():
                raise
            raise IllegalMove(f"no action was done, because of {quoted(source)}: {problem}") from None
    if not moves:
        raise IllegalMove("the text holds no action")
    return moves


def _split(text: str) -> Iterator[tuple[str, list[_Token]]]:
    """Each action as it was written, with its tokens."""
    tokens: list[_Token] = []
    start = at = 0
    while at < len(text):
        if not (found := _TOKEN.match(text, at)):
            raise IllegalMove(f"the quotation {quoted(text[at:])} is never closed")
        at, kind = found.end(), found.lastgroup or ""
        # As in "click e3, click e4" and "click e3 then click e4".
        is_name = kind == "word" and _kind_named(found[kind]) in TAB_FORMS
        joint = _JOINT.search(text, max(start, found.start() - 10), found.start()) if is_name else None
        if kind == "end" or joint:
            if tokens:
                yield text[start : (joint or found).start()].strip(), tokens
            tokens, start = [], found.start() if joint else at
        match kind:
            case "ref":
                tokens.append(_Token("T", {"ref": found[kind].lower()}))
            case "y":
                tokens.append(_point(found["x"], found["y"]))
            case "number":
                tokens.append(_Token("N", found[kind]))
            case "ms":
                tokens.append(_Token("M", found[kind]))
            case "double" | "single" | "curly":
                tokens.append(_Token("S", _checked(_ESCAPE.sub(_unescaped, found[kind]))))
            case "object":
                value, at = _read_object(text, found.start())
                tokens.append(_Token("O", value))
            case "word":
                tokens.append(_Token("W", _checked(found[kind])))
    if tokens:
        yield text[start:].strip(), tokens


def _unescaped(escape: re.Match[str]) -> str:
    return "'" if escape[0] == "\\'" else str(json.loads(f'"{escape[0]}"'))


def _checked(text: str) -> str:
    if len(text) > MAX_TEXT:
        raise IllegalMove(f"a text is too long: the limit is {MAX_TEXT:,} characters")
    if re.search("[\0\ud800-\udfff]", text):
        raise IllegalMove("a text holds a character that cannot be typed")
    return text


def _read_object(text: str, at: int) -> tuple[object, int]:
    try:
        value, end = json.JSONDecoder().raw_decode(text, at)
        _checked(_json(value, allow_nan=False))
    except (ValueError, RecursionError):
        raise IllegalMove(f"{quoted(text[at:])} is not a JSON object") from None
    return value, end


def _kind_named(word: str) -> str:
    name = word.lower().replace("-", "_")
    return SYNONYMS.get(name, name)


def _read(tokens: list[_Token], forms: dict[str, Form]) -> Action:
    first, *rest = tokens
    if first.kind != "W" or (kind := _kind_named(first.value)) not in forms:
        start = f"{quoted(first.value)} is no action" if first.kind == "W" else "an action starts with its name"
        raise IllegalMove(f"{start}. The actions are {', '.join(forms)}")
    # BrowserGym's noop counts milliseconds.
    if kind == "wait" and (_kinds(rest) == "M" or (first.value == "noop" and _kinds(rest) == "N")):
        rest = [_Token("N", float(rest[0].value) / 1000)]
    arguments = _arguments(kind, rest)
    if not re.fullmatch(forms[kind].pattern, _kinds(arguments)):
        raise IllegalMove(f"that is not the form of {kind}. Write it as in: {forms[kind].example}")
    targets, values = ([one.value for one in arguments if (one.kind == "T") == wanted] for wanted in (True, False))
    return {"kind": kind, "targets": targets, **_options(kind, values)}


def _arguments(kind: str, tokens: list[_Token]) -> list[_Token]:
    """Without filler words, and with the targets that were written loosely: `click 120 80`, `click("e3")`."""
    if kind in ("go", "call"):
        return tokens
    tokens = [one for one in tokens if not (one.kind == "W" and one.value.lower() in _FILLER)]
    takes_text = kind in ("type", "select", "press")
    if kind in ("click", "double_click", "hover", "drag") and re.fullmatch("(NN)+", _kinds(tokens)):
        return [_point(x.value, y.value) for x, y in zip(tokens[::2], tokens[1::2], strict=True)]
    if kind in ("click", "double_click", "hover") and _is_line_of_tree(tokens):
        return tokens[:1]
    if kind == "scroll" and _kinds(tokens) == "T" and [*tokens[0].value.values()].count(0) == 1:
        x, y = tokens[0].value.values()  # BrowserGym's scroll(0, 200).
        return [_Token("W", DIRECTIONS[2 * bool(x) + (x + y > 0)]), _Token("N", abs(x + y))]
    # Where a text must follow the target, only a first argument that is not the text can be a reference.
    places = int(len(tokens) > 1 and "T" not in _kinds(tokens)) if takes_text else len(tokens)
    return [
        _Token("T", {"ref": one.value.lower()})
        if at < places and one.kind == "S" and re.fullmatch(_REF, one.value)
        else one
        for at, one in enumerate(tokens)
    ]


def _is_line_of_tree(tokens: list[_Token]) -> bool:
    """As in `e3 button "Submit" @240,90`. A word with no name after it may be an option, such as `right`."""
    is_ref = ["ref" in one.value for one in tokens if one.kind == "T"]
    words = [one.value for one in tokens if one.kind == "W"]
    are_roles = all(word.isalpha() and _kind_named(word) not in TAB_FORMS for word in words)
    return bool(re.fullmatch("T(W?S)?T?", _kinds(tokens))) and is_ref in ([True], [True, False]) and are_roles


def _kinds(tokens: list[_Token]) -> str:
    return "".join(token.kind for token in tokens)


def _point(x: str, y: str) -> _Token:
    return _Token("T", {"x": int(float(x)), "y": int(float(y))})


def _options(kind: str, values: list[Any]) -> Action:
    match kind:
        case "type" | "press" | "go":
            return {"text": values[0]}
        case "select":
            return {"options": values}
        case "call":
            return {"text": values[0], "input": values[1] if len(values) > 1 else {}}
        case "wait":
            if not 0 < (seconds := float(values[0]) if values else 1) <= MAX_WAIT_SECONDS:
                raise IllegalMove(f"a wait lasts up to {MAX_WAIT_SECONDS} seconds")
            return {"seconds": max(round(seconds, 3), 0.001)}
        case "scroll":
            if (direction := values[0].lower()) not in DIRECTIONS:
                raise IllegalMove(f"{quoted(direction)} is no direction. Use {', '.join(DIRECTIONS)}")
            if len(values) > 1 and float(values[1]) < 1:
                raise IllegalMove("a scroll goes at least 1 pixel. Its direction says which way")
            return {"text": direction} | ({"pixels": int(float(values[1]))} if len(values) > 1 else {})
    return {}


def _write(action: Action) -> Move:
    kind, text = action["kind"], action.get("text")
    words = [kind, *(target.get("ref") or "{x},{y}".format(**target) for target in action["targets"])]
    if text is not None:
        is_word = kind in ("press", "scroll", "call") and re.fullmatch(r"[A-Za-z][A-Za-z_+]*", text)
        words.append(text if is_word and text.lower() not in _FILLER else _json(text))
    words += map(_json, action.get("options", ()))
    words += (f"{action[name]:g}" for name in ("pixels", "seconds") if name in action)
    return " ".join([*words, *([_json(action["input"])] if action.get("input") else [])])
