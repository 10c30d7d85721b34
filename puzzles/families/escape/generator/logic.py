"""What follows from a set of clues, for a reader who knows only what they state.

A statement is a kind and its terms. A term that is a text is shown in the clue, and one that is a number is in its
wording. Names are only ever compared, so what is proved of one order of a shuffle holds for all of them.
"""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import permutations
from typing import Any

Statement = tuple[Any, ...]
Told = dict[str, list[Statement]]
"""The terms of the statements, by kind."""

ORDER_TESTS: dict[str, Callable[..., bool]] = {
    "before": lambda order, a, b: order.index(a) < order.index(b),
    "next": lambda order, a, b: order.index(a) + 1 == order.index(b),
    "apart": lambda order, a, b: abs(order.index(a) - order.index(b)) == 2,
    "end": lambda order, a: a in (order[0], order[-1]),
    "inside": lambda order, a: a not in (order[0], order[-1]),
}


def answers(statements: Iterable[Statement]) -> set[str]:
    """Every answer that fits. It is empty if the question, or something that it rests on, is not stated."""
    told: Told = defaultdict(list)
    for kind, *terms in statements:
        told[kind].append(tuple(terms))
    return {answer for kind, reader in READERS.items() for terms in told[kind] for answer in reader(told, *terms)}


def marks(guess: Sequence[str], code: Sequence[str]) -> tuple[int, int]:
    """How many of its digits are in the right place, and how many are in the code at another."""
    right = sum(one == other for one, other in zip(guess, code, strict=True))
    return right, len({*guess} & {*code}) - right


def _values(told: Told, name: str | int) -> list[str]:
    return [value for subject, value in told["value"] if subject == name]


def _options(told: Told) -> Statement:
    return told["options"][0]


def _joined(told: Told, *names: str | int) -> list[str]:
    codes = [""]
    for name in names:
        codes = [code + value for code in codes for value in _values(told, name)]
    return codes


def _parts(told: Told, count: int) -> list[str]:
    return _joined({"value": told["part"]}, *range(count))


def _backwards(told: Told, name: str) -> list[str]:
    return [value[::-1] for value in _values(told, name)]


def _sum(told: Told, first: str, second: str, sign: int) -> list[str]:
    return [str(int(one) + sign * int(other)) for one in _values(told, first) for other in _values(told, second)]


def _follow(told: Told, start: str, steps: int) -> list[str]:
    reached = [start]
    for _ in range(steps):
        reached = [value for name in reached for value in _values(told, name)]
    return reached


def _orders(told: Told, names: Sequence[str]) -> Iterator[tuple[str, ...]]:
    tests = [(test, terms) for kind, test in ORDER_TESTS.items() for terms in told[kind]]
    return (order for order in permutations(names) if all(test(order, *terms) for test, terms in tests))


def _initials(told: Told, *names: str) -> list[str]:
    return ["".join(name[0] for name in order) for order in _orders(told, names)]


def _place(told: Told, place: int) -> list[str]:
    return [order[place] for order in _orders(told, _options(told))]


def _different_digits(told: Told, count: int) -> list[str]:
    codes = list(permutations("0123456789", count))
    for guess, right, misplaced in told["tried"]:
        codes = [code for code in codes if marks(guess, code) == (right, misplaced)]
    return list(map("".join, codes))


def _liar(told: Told) -> list[str]:
    def fits(culprit: str) -> bool:
        claims = [(speaker, culprit in named) for speaker, *named in told["accuses"]]
        claims += [(speaker, culprit != named) for speaker, named in told["defends"]]
        return all(true == (speaker != culprit) for speaker, true in claims)

    return list(filter(fits, _options(told)))


def _paired(told: Told, name: str) -> list[str]:
    """Each of the people has a different option."""
    pairings = (dict(zip(told["people"][0], order, strict=True)) for order in permutations(_options(told)))
    return [
        pairing[person]
        for pairing in pairings
        if all(pairing[who] in some for who, *some in told["one of"])
        and all(pairing[who] not in some for who, *some in told["none of"])
        for person in _values(told, name)
    ]


def _left(told: Told) -> list[str]:
    """The options that nothing rules out."""
    out = {name for (name,) in told["cleared"]}
    out |= {
        name for name, trait, value in told["has"] for shown in told["shows"] if shown[0] == trait if shown[1] != value
    }
    for (time,) in told["moment"]:
        out |= {name for name, start, end in told["span"] if not _minutes(start) < _minutes(time) < _minutes(end)}
    weights = {name: int(pounds) for name, pounds in told["weighs"]}
    for (rest,) in told["rest"]:
        out |= {name for name, pounds in weights.items() if sum(weights.values()) - pounds != int(rest)}
    return [name for name in _options(told) if name not in out]


def _minutes(time: str) -> int:
    hour, minute = time.split(":")
    return 60 * int(hour) + int(minute)


READERS: dict[str, Callable[..., list[str]]] = {
    "parts": _parts,
    "joined": _joined,
    "backwards": _backwards,
    "sum": _sum,
    "follow": _follow,
    "initials": _initials,
    "place": _place,
    "different digits": _different_digits,
    "liar": _liar,
    "paired": _paired,
    "left": _left,
}
"""For each kind of statement that puts a question, what finds its answers."""
