"""Actions as text. A verb begins each one, so they need no other separator."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import dropwhile
from typing import NamedTuple, TypeVar

from puzzles.core.markup import read_marked_up
from puzzles.core.notation import MAX_MOVES, check_length, quoted, too_many
from puzzles.core.world import IllegalMove, Move

T = TypeVar("T")

FORMS = {
    "look": "look",
    "go": "go EXIT",
    "inspect": "inspect THING",
    "search": "search THING",
    "open": "open THING",
    "close": "close THING",
    "read": "read THING",
    "take": "take ITEM",
    "use": "use ITEM on THING",
    "combine": "combine ITEM with ITEM",
    "unlock": "unlock THING with ITEM",
    "enter": "enter CODE on THING",
    "talk": "talk PERSON about LINE",
    "theory": "theory who=A what=B why=C how=D citing CLUE CLUE",
    "escape": "escape",
}
ALIASES = {"examine": "inspect", "ask": "talk", "submit": "theory"}
LINKS = {"use": "on", "combine": "with", "unlock": "with", "enter": "on", "talk": "about"}
PREPOSITIONS = {"on", "with", "about", "and", "in", "into", "at", "to", "through", "using"}
PADDING = {"the", "a", "an", "then", "around"}
QUESTIONS = ("who", "what", "why", "how")
RESERVED = {*FORMS, *ALIASES, *PREPOSITIONS, *PADDING, "citing"}
LEAD_IN = ("the", "code", "password")
MAX_NAME, MAX_CITED = 60, 8
MAX_ACTION = MAX_NAME * (len(QUESTIONS) + MAX_CITED + 2)
"""No action that can be read is longer than this."""

_WORD = re.compile(r"[^\W_]+(?:[-_=][^\W_]+)*|[;\n]")
_VERB_IN_NOTE = re.compile(
    rf"(?<=\w)[ \t,.]*+((?:\(|#|//)[^()#/;\n]*?(?<![\w-])(?:{'|'.join([*FORMS, *ALIASES])}))(?![\w-])", re.IGNORECASE
)


class Action(NamedTuple):
    verb: str
    first: str = ""
    second: str = ""
    answers: tuple[str, ...] = ()
    """Of a theory, in the order of `QUESTIONS`."""
    cited: tuple[str, ...] = ()

    def __str__(self) -> str:
        if self.verb == "theory":
            return " ".join(["theory", *map("{}={}".format, QUESTIONS, self.answers), "citing", *self.cited])
        return " ".join(filter(None, (self.verb, self.first, self.second and LINKS[self.verb], self.second)))


def plain_code(code: str) -> str:
    """Case, spaces and punctuation make no difference to a lock."""
    return "".join(filter(str.isalnum, code.lower()))


def readings(code: str) -> set[str]:
    """How a right code can be read. In `enter the end on safe`, its first word passes for padding."""
    return {plain_code(code), plain_code("".join(dropwhile(LEAD_IN.__contains__, code.lower().split())))}


def read_actions(text: str) -> list[Action]:
    return read_marked_up(text, read_plain_actions)


def read_plain_actions(text: str, verbs: Iterable[str] = FORMS) -> list[Action]:
    """From text without markup. The `verbs` are those that a refusal lists."""
    if note := _VERB_IN_NOTE.search(text):
        raise IllegalMove(f"{quoted(note[1])} could be a note or another action. Send only the actions")
    sentences: list[list[str]] = []
    ended = True
    for word in _WORD.findall(re.sub(r" ?= ?", "=", text.lower())):
        said = [] if ended else sentences[-1]
        verb = ALIASES.get(word, word)
        # A password may be any word at all.
        in_code = said[:1] == ["enter"] and (len(said) == 1 or (len(said) < 9 and PREPOSITIONS.isdisjoint(said[2:])))
        if word in ";\n":
            ended = True
        elif in_code:
            said.append(word)
        elif word in PADDING or said == [verb] == ["theory"]:
            continue
        elif verb in FORMS:
            sentences.append([verb])
            ended = False
        elif said:
            said.append(word.replace("_", "-"))
        else:
            raise IllegalMove(f"{quoted(word)} is no action. Each begins with one of: {', '.join(verbs)}")
    if len(sentences) > MAX_MOVES:
        raise too_many("actions")
    return [_action(verb, words) for verb, *words in sentences]


def read_action(move: Move) -> Action:
    return read_one(move, read_plain_actions)


def read_one(move: Move, read: Callable[[str], Sequence[T]]) -> T:
    check_length(move)
    actions = read(move)
    if len(actions) != 1:
        raise IllegalMove(f"{quoted(move)} is not one action")
    return actions[0]


def _action(verb: str, words: list[str]) -> Action:
    if verb == "theory":
        return _theory(words)
    leading = LEAD_IN if verb == "enter" else PREPOSITIONS
    while words[2 * (verb == "enter") + 1 :] and words[0] in leading:
        words = words[1:]
    # A code is kept whole, whatever its first word.
    names = [words[:1]] if verb == "enter" else [[]]
    for word in words[len(names[0]) :]:
        if word in PREPOSITIONS:
            names.append([])
        else:
            names[-1].append(word)
    found = ["-".join(name) for name in names if name]
    if verb in ("talk", "combine", "use") and len(names) == 1 and len(words) == 2 and all(map(_could_be_id, words)):
        found = words
    if verb == "look" and found:
        verb = "inspect"
    if verb == "enter" and found:
        found[0] = plain_code(found[0])
    elif verb == "combine":
        found.sort()
    least, most = {"look": (0, 0), "escape": (0, 1), "unlock": (1, 2), "talk": (1, 2)}.get(
        verb, (2, 2) if verb in LINKS else (1, 1)
    )
    if not least <= len(found) <= most or not all(map(_could_be_id, found)):
        advice = ", with hyphens between the words of a code" * (verb == "enter" and len(found) > most)
        raise IllegalMove(f"{quoted(' '.join([verb, *words]), 40)} cannot be read. Write it as: {FORMS[verb]}{advice}")
    first, second, *_ = *found, "", ""
    return Action(verb, first, second)


def _theory(words: Sequence[str]) -> Action:
    said = [word.split("=") for word in words if "=" in word]
    answers = {pair[0]: pair[1] for pair in said if len(pair) == 2}
    cited = sorted({word for word in words if "=" not in word} - RESERVED)
    named = cited and all(map(_could_be_id, [*answers.values(), *cited]))
    if len(said) != len(QUESTIONS) or answers.keys() != set(QUESTIONS) or not named:
        raise IllegalMove(f"that theory cannot be read. Write it on one line, as: {FORMS['theory']}")
    if len(cited) > MAX_CITED:
        raise IllegalMove(f"a theory cites at most {MAX_CITED} clues. Choose those that prove it")
    return Action("theory", answers=tuple(answers[question] for question in QUESTIONS), cited=tuple(cited))


def _could_be_id(name: str) -> bool:
    return 0 < len(name) <= MAX_NAME
