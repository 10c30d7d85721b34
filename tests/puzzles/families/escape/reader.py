"""A player who sees only the text of observations, and shares no code with the generator.

It searches everything, and enters a code or a theory only when the words of its clues leave one answer.
"""

import re
from itertools import combinations, permutations

from puzzles.core.world import IllegalMove

ORDINALS = {"first": 0, "second": 1, "third": 2, "fourth": 3, "last": 3}
MOTIVE_WORDS = {"thieves": "gang", "book": "unfinished book", "art-school": "art school"}
"""Where an option's id is not a word of what the clues call it."""


class Unsure(Exception):
    """The clues so far do not settle it."""


def only(candidates):
    if len(found := set(candidates)) != 1:
        raise Unsure
    return found.pop()


def one(pattern, notes):
    return only(re.findall(pattern, notes))


def orders(names, notes):
    """Those that fit every sentence about an order."""
    any_name = "(" + "|".join(map(re.escape, names)) + ")"
    tests = {
        "@ [a-z ]+? (?:some time before|somewhere to the left of) @": lambda a, b: a < b,
        "@ [a-z ]+? (?:straight after|directly to the right of) @": lambda a, b: a == b + 1,
        "exactly one [a-z ]+? between @ and @": lambda a, b: abs(a - b) == 2,
        "@ [a-z ]+? (?:either first or last|at one end)()": lambda a: a in (0, len(names) - 1),
        "@ [a-z ]+? (?:neither first nor last|at neither end)()": lambda a: a not in (0, len(names) - 1),
    }
    said = [
        (test, [*filter(None, named)])
        for words, test in tests.items()
        for named in re.findall(words.replace("@", any_name), notes)
    ]
    return [order for order in permutations(names) if all(test(*map(order.index, named)) for test, named in said)]


def tally(things, notes):
    return one(rf"(\d+) {things}\.", notes)


def from_tries(lock, notes):
    def fits(code, guess, marks):
        right, shared = sum(map(str.__eq__, code, guess)), len(set(code) & set(guess))
        return shared == (0 if "none" in marks else 1 if "just one" in marks else 2) and right == (
            "right place" in marks
        )

    codes = list(map("".join, permutations("0123456789", 3)))
    for guess, marks in re.findall(rf"tried (\d+) on {lock}: (.*)", notes):
        codes = [code for code in codes if fits(code, guess, marks)]
    return only(codes)


def code_of(lock, hint, notes):
    rules = re.findall(rf"(?m)^(?:The code of {lock} is|To open {lock}, enter) ([^.]*)\.", notes)
    if not rules:
        middle = one(rf"middle two digits of the code of {lock} are (\d+)", notes) if "six" in hint.lower() else ""
        return one(rf"{lock} begins with (\d+)", notes) + middle + one(rf"{lock} ends with (\d+)", notes)
    rule = only(rules)
    if found := re.fullmatch(r"(.*?),? backwards", rule):
        return one(rf"(?i){found[1]} is (\d+)", notes)[::-1]
    if found := re.fullmatch(r"the number of (.*) (plus|minus) the number of (.*)", rule):
        first, second = int(tally(found[1], notes)), int(tally(found[3], notes))
        return str(first + second if found[2] == "plus" else first - second)
    if found := re.fullmatch(r"the number of (.*), then of (.*), then of (.*)", rule):
        return "".join(tally(things, notes) for things in found.groups())
    if found := re.fullmatch(r"kept as pictures, in this order: (.*)", rule):
        return "".join(one(rf"\b{picture} is (\d)\b", notes) for picture in found[1].split(", "))
    if found := re.fullmatch(r"the badge number of whoever locks up on (\w+)", rule):
        name = one(rf"([A-Z]\w+) on {found[1]}", notes)
        return one(rf"(\d+) for {name}", notes)
    if found := re.fullmatch(r"the first letters of the \w+ (.*), in the order .*", rule):
        return "".join(name[0] for name in only(orders(re.split(", | and ", found[1]), notes)))
    return from_tries(lock, notes) if rule.startswith("three different digits") else rule


def who(names, notes):
    if "signed a statement" in notes:
        said = re.findall(r"(\w+) says that it was (not )?(\w+)(?: or (\w+))?", notes)
        return only(
            name for name in names if all(((name in named) != bool(no)) == (by != name) for by, no, *named in said)
        )
    if "left supper one at a time" in notes:
        return only(order[ORDINALS[one(r"was the (\w+) to go", notes)]] for order in orders(names, notes))
    if ticket := re.search(r"dropped cloakroom ticket (\d+)", notes):
        coat = one(rf"{ticket[1]} for the (\w+) coat", notes)
        return one(rf"(\w+)'s is {coat}", notes)
    traces = re.findall(
        r"(?m)^The culprit (?:left the prints|got through a bag|left half a mug|worked by the light) of (\w+)", notes
    )
    return only(name for name in names if all(re.search(rf"{name} \w+ {trace}", notes) for trace in traces))


def what(names, notes):
    if rest := re.search(r"weigh (\d+) pounds together", notes):
        pounds = {name: int(one(rf"{name} (\d+)", notes)) for name in names}
        return only(name for name in names if sum(pounds.values()) - pounds[name] == int(rest[1]))
    if place := re.search(r"chose the (\w+) from the left", notes):
        return only(order[ORDINALS[place[1]]] for order in orders(names, notes))
    return only(name for name in names if not re.search(rf"untouched.*{name}|{name}.*untouched", notes))


def why(ids, names, culprit, notes):
    def meant(words):
        return [motive for motive in ids if MOTIVE_WORDS.get(motive, motive) in words]

    if "because of my letter" in notes:
        colour = one(rf"([a-z]+) for {culprit}", notes)
        return only(meant(one(rf"the {colour} one is about (.*?)(?:, the| and the|\.)", notes)))
    one("a different thing on our minds", notes)
    said = re.findall(r"on (\w+)'s mind is (neither )?(.*)", notes)
    return only(
        order[names.index(culprit)]
        for order in permutations(ids)
        if all((order[names.index(name)] in meant(words)) != bool(no) for name, no, words in said)
    )


def how(names, notes):
    if hour := re.search(r"It stopped at (\d+):", notes):
        return only(name for name in names if f"{name} could be used only from {hour[1]}:00" in notes)
    if mark := re.search(r"came in with (.*) on both sleeves", notes):
        return only(name for name in names if f"{mark[1]} from {name}" in notes)
    return only(name for name in names if f"Nobody came in by {name}" not in notes)


class Reader:
    def __init__(self, world):
        self._world, self._state = world, world.start
        self._tried = set()
        self.text = world.observe(self._state).text
        self.wrong = []
        """The codes and theories that were refused as wrong, and the codes that were refused as guesses."""
        self.answers = {}

    def escapes(self):
        """It walks the whole map again and again, until a round turns up nothing."""
        done = -1
        while done < (done := len(self._tried) + len(self.answers)) and not self._world.solved(self._state):
            self._tour({self._room()})
        return self._world.solved(self._state)

    def _act(self, move):
        try:
            self._state = self._world.apply(self._state, move)
        except IllegalMove as refusal:
            if re.search("is not the code|does not hold|have not found all", str(refusal)):
                self.wrong.append(move)
            return False
        self.text = self._world.observe(self._state).text
        return True

    def _section(self, title):
        return self.text.partition(f"\n{title}:\n")[2].partition("\n\n")[0]

    def _room(self):
        return one(r"You are in (\S+) \(", self.text)

    def _things(self, title):
        return re.findall(
            r"(?m)^- (\S+): (.*?) \(((?:exit|object|container|item|document|character).*?)\)(.*)$", self._section(title)
        )

    def _tour(self, visited):
        while moves := [move for move in self._moves() if move not in self._tried]:
            for move in moves:
                self._tried.add(move)
                self._act(move)
        self._think()
        for name, _, notes, _ in self._things("Here"):
            if "locked" in notes or self._world.solved(self._state):
                continue
            if "the way out" in notes:
                self._act("escape")
            elif notes.startswith("exit") and one(r", to ([\w-]+)", notes) not in visited:
                self._act(f"go {name}")
                self._tour(visited := visited | {self._room()})
                self._act(f"go {name}")

    def _moves(self):
        carried = [name for name, *_ in self._things("Inventory")]
        yield from (f"combine {first} with {second}" for first, second in combinations(carried, 2))
        for name, _, notes, _ in self._things("Here"):
            kind = notes.partition(",")[0]
            verb = {"object": "search", "container": "open", "item": "take", "document": "read"}.get(kind)
            if verb and "locked" not in notes:
                yield f"{verb} {name}"
            if kind in ("object", "character") or "by a key" in notes:
                yield from (f"use {item} on {name}" for item in carried)
        for person, lines in re.findall(r"(?m)^- (\S+): .*((?:\n  - line .*)+)", self._section("Here")):
            yield from (f"talk {person} about {line}" for line in re.findall(r"- line (\S+):", lines))

    def _think(self):
        clues = dict(re.findall(r"(?m)^- (\S+): (.*)$", self._section("Clues")))
        notes = "\n".join(clues.values())
        for name, title, status, hint in self._things("Here"):
            if "locked by a code" in status:
                try:
                    code = code_of(f"the {title[0].lower()}{title[1:]}", hint, notes)
                except Unsure:
                    continue
                if self._act(f"enter {code} on {name}"):
                    self.answers[name] = code
        if "- who:" in self.text:
            try:
                self._accuse(clues, notes)
            except Unsure:
                return

    def _accuse(self, clues, notes):
        asked = {
            key: dict(re.findall(r"(\S+) \((.*?)\)", line))
            for key, line in re.findall(r"- (\w+): (.*)", self._section("Theory"))
        }
        people = {label.partition(",")[0]: key for key, label in asked["who"].items()}
        treasures = {f"t{label[1:]}": key for key, label in asked["what"].items()}
        ways = {label[label.index("the ") :]: key for key, label in asked["how"].items()}
        readers = {
            "who": lambda some: people[who(list(people), some)],
            "what": lambda some: treasures[what(list(treasures), some)],
            "why": lambda some: why(list(asked["why"]), list(people), who(list(people), notes), some),
            "how": lambda some: ways[how(list(ways), some)],
        }
        answers = {key: reader(notes) for key, reader in readers.items()}
        cited = [next(name for name in clues if _rests_on(reader, clues, name)) for reader in readers.values()]
        said = " ".join(f"{key}={answer}" for key, answer in answers.items())
        if self._act(f"theory {said} citing {' '.join(cited)}"):
            self.answers |= answers


def _rests_on(reader, clues, name):
    try:
        reader("\n".join(text for other, text in clues.items() if other != name))
    except Unsure:
        return True
    return False
