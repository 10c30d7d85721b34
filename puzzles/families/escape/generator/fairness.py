"""Proves that a scenario's codes and answers follow from its clues, whatever its secrets turn out to be.

Every entry of a `one_of` is tried, and every order of a shuffle that is calculated with. Any other shuffle, and any
run of digits, only renames things. Its entries are checked to be all different, so one order stands for the rest.
"""

from collections.abc import Iterator, Mapping, Sequence
from itertools import permutations, product

from puzzles.families.escape.generator.logic import answers
from puzzles.families.escape.generator.riddles import Clue, Riddle
from puzzles.families.escape.scenario import Scenario
from puzzles.families.escape.secrets import Option, filled_in, in_order, options_of, secrets_in, values_of
from puzzles.families.escape.solver import reachable
from puzzles.families.escape.steps import ScenarioIndex


def unfairness(scenario: Scenario, riddles: Mapping[str, Riddle]) -> Iterator[str]:
    """The faults, each as `place: what is wrong`. `riddles` are by lock id and by question."""
    index = ScenarioIndex(scenario)
    asked = {name: (lock.code, lock.clues, f"unlocked {lock.on}") for name, lock in scenario.locks.items() if lock.code}
    if scenario.theory:
        asked |= {key: (one.answer, one.evidence, "proved theory") for key, one in scenario.theory.questions.items()}
    for name, (answer, needed, reward) in asked.items():
        before = reachable([step for step in index.steps if reward not in step.adds], index.arrival(scenario.start))
        faults = [f"{clue} cannot be found before it is needed" for clue in needed if f"seen {clue}" not in before]
        faults += _faults(scenario, riddles[name], answer, needed)
        yield from (f"{name}: {fault}" for fault in dict.fromkeys(faults))


def _faults(scenario: Scenario, riddle: Riddle, answer: str, needed: Sequence[str]) -> Iterator[str]:
    clues = {clue.id: clue for clue in riddle.clues}
    texts = {name: scenario.clues[name].text for name in clues}
    herrings = [name for name in clues if name not in needed]
    shown = secrets_in((answer, texts, *map(tuple, riddle.given)))
    secrets = in_order(scenario)
    for name, secret in reversed(secrets):
        if name in shown:
            shown |= secrets_in(secret)
    secrets = [(name, secret) for name, secret in secrets if name in shown]
    choices: list[Sequence[Sequence[Option]]] = []
    for name, secret in secrets:
        options = options_of(secret)
        if secret.one_of:
            choices.append([[option] for option in options])
        else:
            choices.append(list(permutations(options)) if name in riddle.computed else [options])
            if _has_repeats(options):
                yield f"two entries of the secret {name} read the same"
    for orders in product(*choices):
        reading = _Reading(riddle, texts, values_of(secrets, orders))
        truth = {reading.fill(answer)}
        yield from (f"{name} does not show all that it is meant to" for name in clues if not reading.shows(clues[name]))
        if reading.answers(needed) != truth:
            yield "its clues do not settle it"
        yield from (f"{name} supports another answer" for name in herrings if reading.answers([*needed, name]) != truth)
        for name in needed:
            # Or a player who has worked it out would be told that it is a guess.
            if reading.answers([other for other in needed if other != name]) == truth:
                yield f"{name} is demanded, and not needed"


def _has_repeats(options: Sequence[Option]) -> bool:
    rows = [[option] if isinstance(option, str) else list(option.values()) for option in options]
    return any(len(set(column)) < len(rows) for column in zip(*rows, strict=True))


class _Reading:
    """A riddle under one value of the secrets."""

    def __init__(self, riddle: Riddle, texts: Mapping[str, str], values: Mapping[str, str]) -> None:
        self._riddle, self._values = riddle, values
        self._clues = {clue.id: clue for clue in riddle.clues}
        self._texts = {name: self.fill(text) for name, text in texts.items()}
        self._statements = {
            name: [
                (kind, *(self.fill(term) if isinstance(term, str) else term for term in terms)) for kind, *terms in some
            ]
            for name, some in [("", riddle.given), *((clue.id, clue.statements) for clue in riddle.clues)]
        }

    def fill(self, text: str) -> str:
        return filled_in(text, self._values)

    def shows(self, clue: Clue) -> bool:
        terms = (term for _, *terms in self._statements[clue.id] for term in terms if isinstance(term, str))
        return all(term.lower() in self._texts[clue.id].lower() for term in terms)

    def answers(self, found: Sequence[str]) -> set[str]:
        """Those that these clues allow, with any that a red herring suggests and none of them rules out."""
        fitting = answers(statement for name in ("", *found) for statement in self._statements[name])
        for suggestion in filter(None, (self._clues[name].suggestion for name in found)):
            if not any(suggestion.dismissal in self._texts[name] for name in found):
                fitting.add(self.fill(suggestion.answer))
        return {self._riddle.options.get(one, one) for one in fitting}
