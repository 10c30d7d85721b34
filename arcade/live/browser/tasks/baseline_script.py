"""Matches a goal's words with a page's tree. The planner's script is made from this code.

It knows a few kinds of clause, and no task. A wrong answer is final, so it plans nothing unless it can account for
every word of the goal.
"""

from itertools import pairwise
from json import dumps
from re import IGNORECASE, findall, fullmatch, split
from typing import Any

from puzzles.planner.plan import LOOK_AGAIN, Plan

Node = dict[str, Any]

ROLES = {
    "radio button": ("radio",),
    "button": ("button",),
    "link": ("link", "clickable"),
    "checkbox": ("checkbox",),
    "text field": ("textbox",),
    "text input": ("textbox",),
    "input textbox": ("textbox",),
    "textbox": ("textbox",),
    "date": ("date",),
    "time": ("time",),
    "section": ("tab",),
    "tab": ("tab",),
}
"""What a goal may call an element, with its roles in the tree."""
NOUN = "|".join(ROLES)
CLICK = "(?:find and )?(?:click|press|hit|push|check|focus|expand)"
CLAUSE_BREAK = (
    rf"(?<![Ff]ind)(?:,? and then|,? and|,? then|,? to|[.,]) (?=(?i:{CLICK}|enter|type|select|choose|submit)\b)"
    r'(?=(?:[^"]*"[^"]*")*[^"]*$)'  # Outside quotation marks.
)
ELEMENT = (
    rf"(?:the )?(?:(?P<place>[1-9]\d*)(?:st|nd|rd|th) )?(?:(?P<before>{NOUN})\b ?)?(?:in the dialog box )?"
    rf'(?:labeled |named )?(?:"(?P<quoted>[^"]*)"|(?P<bare>\w+))??(?: (?P<after>{NOUN}))?(?: ?below)?'
)
SYMBOLS = {"x": "Close"}
"""What the tree calls a button that shows only a symbol."""


class NoMatch(Exception):
    """Says what could not be matched."""


def match_goal(board: dict[str, Any]) -> Plan:
    if "nodes" not in board:
        print("The planner matches the goal's words with the page's tree, and this run shows only a screenshot.")
        return None
    nodes = board["nodes"]
    clauses = split(CLAUSE_BREAK, " ".join(board["goal"].split()).removesuffix("."))
    may_open_tabs = fullmatch("(?:expand|switch between) the (?:sections|tabs)(?: below)?", clauses[0], IGNORECASE)
    try:
        return [move for clause in clauses[bool(may_open_tabs) :] for move in moves_for(clause, nodes)]
    except NoMatch as problem:
        if may_open_tabs and (tab := next_tab(nodes)):
            print(problem, LOOK_AGAIN)
            return [f"click {tab['ref']}"]
        print(problem)
        return None


def moves_for(clause: str, nodes: list[Node]) -> list[str]:
    if found := fullmatch(f"(?:{CLICK}|.+ by clicking)(?: on| into)? (.+)|(submit)", clause, IGNORECASE):
        return [f"click {element(found[1] or found[2], nodes)['ref']}"]
    if found := fullmatch(r'(?:enter|type) ((?:(?: and )?(?:the \w+ )?"[^"]*")+) in(?:to)? (.+)', clause, IGNORECASE):
        return typing(findall(r'(?:the (\w+) )?"([^"]*)"', found[1]), found[2], nodes)
    if found := fullmatch(r"enter (.+) as (the \w+)", clause, IGNORECASE):
        return typing([("", found[1])], found[2], nodes)
    if found := fullmatch(r"(?:select|choose) (.+?)(?: from the (?:\w+ )?list)?", clause, IGNORECASE):
        return [] if found[1] == "nothing" else choosing(found[1].split(", "), nodes)
    raise NoMatch(f"The planner only matches words, and cannot turn “{clause}” into an action.")


def element(words: str, nodes: list[Node]) -> Node:
    """The one that these words describe, by its name, its kind, its place among its kind, or several of those."""
    # A container can take its name from the one thing that it holds, and is then not the thing to click.
    nested = [(outer, inner) for outer, inner in pairwise(nodes) if inner["depth"] > outer["depth"] and inner["ref"]]
    wrappers = [outer for outer, inner in nested if outer["name"] and outer["name"] == inner["name"]]
    usable = [node for node in nodes if node["ref"] and node["role"] != "text" and node not in wrappers]
    name, place, roles = words, None, None
    if said := fullmatch(ELEMENT, words, IGNORECASE):
        name, place = said["quoted"] or said["bare"], said["place"]
        roles = ROLES.get((said["before"] or said["after"] or "").lower())
    matches = [node for node in usable if not roles or node["role"] in roles]
    if name:
        # Case counts within quotation marks, where a page may offer both "ok" and "Ok".
        is_quoted = bool(said and said["quoted"])
        named = [node for node in matches if node["name"] == name]
        loosely = [node for node in matches if node["name"].lower() == name.lower() and not is_quoted]
        matches = named or loosely or [node for node in matches if node["name"] == SYMBOLS.get(name)]
    if place:
        matches = matches[int(place) - 1 : int(place)]
    if not matches:
        raise NoMatch(f"Nothing in the page's tree matches “{words}”.")
    if len(matches) > 1 and not name:
        raise NoMatch(f"“{words}” could be any of {len(matches)} elements of the page.")
    return matches[0]


def typing(texts: list[tuple[str, str]], where: str, nodes: list[Node]) -> list[str]:
    """Each text comes with the word that the goal calls it by, if any."""
    fields = [node for node in nodes if node["role"] == "textbox"]
    if len(texts) > 1:
        pairs = [(labelled(label, nodes), text) for label, text in texts]
    elif where.startswith("both ") and len(fields) == 2:
        pairs = [(field, texts[0][1]) for field in fields]
    else:
        pairs = [(element(where, nodes), texts[0][1])]
    return [f"type {field['ref']} {dumps(text, ensure_ascii=False)}" for field, text in pairs]


def labelled(label: str, nodes: list[Node]) -> Node:
    """The text field with this name, or else right after this text."""
    for before, node in pairwise([{"name": ""}, *nodes]):
        name = node["name"] or before["name"]
        if node["role"] == "textbox" and label and name.lower().rstrip(":") == label.lower():
            return node
    raise NoMatch(f"No text field of the page is labelled “{label}”.")


def choosing(names: list[str], nodes: list[Node]) -> list[str]:
    moves, options = [], dict[str, list[str]]()
    for name in names:
        matches = [at for at, node in enumerate(nodes) if node["name"] == name.strip('"')]
        matches = [at for at in matches if nodes[at]["role"] in ("checkbox", "radio", "option")]
        if not matches:
            raise NoMatch(f"No option, checkbox or radio button of the page is named “{name}”.")
        node = nodes[matches[0]]
        lists = [one for one in nodes[: matches[0]] if one["role"] in ("combobox", "listbox")]
        if node["role"] == "option" and lists:
            options.setdefault(lists[-1]["ref"], []).append(dumps(node["name"], ensure_ascii=False))
        elif "checked" not in node["states"]:
            moves.append(f"click {node['ref']}")
    return moves + [f"select {ref} {' '.join(chosen)}" for ref, chosen in options.items()]


def next_tab(nodes: list[Node]) -> Node | None:
    """The one after the last that is open."""
    tabs = [node for node in nodes if node["role"] == "tab"]
    after = max((at + 1 for at, tab in enumerate(tabs) if {"selected", "expanded"} & set(tab["states"])), default=0)
    return tabs[after] if after < len(tabs) else None
