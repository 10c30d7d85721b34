"""The kinds of code. Each gets its lock's name as it reads in a sentence."""

from collections.abc import Callable
from functools import partial
from itertools import permutations

from puzzles.families.escape.generator.difficulties import Herring
from puzzles.families.escape.generator.logic import Statement, answers, marks
from puzzles.families.escape.generator.riddles import Clue, Riddle, Suggestion, fewest, order_text, order_truths
from puzzles.families.escape.generator.writer import Writer

COUNTS = {3: "three", 4: "four", 5: "five", 6: "six"}
DAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday")
SUMS = 24
"""A secret cannot add, so it is one of this many sums that are worked out here."""


def code_for(writer: Writer, kind: str, herring: Herring, lock: str) -> Riddle:
    riddle = KINDS[kind](writer, lock)
    asides = [clue for clue in riddle.clues if clue.red_herring]
    riddle.clues = [clue for clue in riddle.clues if not clue.red_herring]
    if herring == "plain":
        riddle.clues += asides or [_former_code(writer, lock, riddle.decoy)]
    elif herring == "rumour":
        riddle.clues.append(_rumour(writer, lock, riddle.decoy, riddle.clues[0]))
    return riddle


def _former_code(writer: Writer, lock: str, code: str) -> Clue:
    dismissal = writer.say("code.changed")
    text = writer.say("code.former", lock=lock, code=code, dismissal=dismissal)
    return Clue(text, lock, suggestion=Suggestion(code, dismissal), red_herring=True)


def _rumour(writer: Writer, lock: str, code: str, rule: Clue) -> Clue:
    """The clue that gives the rule also rules it out, so whoever can work out the code can dismiss it."""
    source = writer.setting.old_hand
    dismissal = writer.say("code.outdated", source=source)
    rule.text += f" {dismissal}"
    text = writer.say("code.rumour", source=source, lock=lock, code=code)
    return Clue(text, source, suggestion=Suggestion(code, dismissal), red_herring=True)


def _keypad(writer: Writer, count: int) -> str:
    return writer.say("lock.digits", count=COUNTS[count])


def _whole(writer: Writer, lock: str, code: str, hint: str, decoy: str) -> Riddle:
    clue = Clue(writer.say("code.whole", lock=lock, code=code), lock, [("part", 0, code)])
    return Riddle(code, [clue], [("parts", 1)], hint, decoy)


def _number(writer: Writer, lock: str) -> Riddle:
    digits = writer.secret("digits", digits=8).first(8)
    return _whole(writer, lock, "".join(digits[:4]), _keypad(writer, 4), "".join(digits[4:]))


def _word(writer: Writer, lock: str) -> Riddle:
    code, decoy = writer.secret("word", shuffle=list(writer.setting.words)).first(2)
    return _whole(writer, lock, code, writer.say("lock.word"), decoy)


def _pairs(names: tuple[str, ...], writer: Writer, lock: str) -> Riddle:
    """Two digits to a clue."""
    size = 2 * len(names)
    digits = writer.secret("digits", digits=10).first(10)
    pairs = ["".join(digits[start : start + 2]) for start in range(0, size, 2)]
    clues = [
        Clue(writer.say(f"code.{name}", lock=lock, part=pair), lock, [("part", place, pair)])
        for place, (name, pair) in enumerate(zip(names, pairs, strict=True))
    ]
    return Riddle("".join(pairs), clues, [("parts", len(names))], _keypad(writer, size), "".join(digits[-size:]))


def _backwards(writer: Writer, lock: str) -> Riddle:
    digits = writer.secret("digits", digits=8).first(8)
    numbers, serials = ("".join(digits[:4]), "".join(digits[4:])), writer.shuffled(writer.setting.serials)
    clues = [Clue(writer.say("code.backwards", lock=lock, serial=serials[0]), lock, [("backwards", serials[0])])]
    for serial, number in zip(serials, numbers, strict=True):
        text = writer.say("code.serial", serial=serial, number=number)
        clues.append(Clue(text, serial, [("value", serial, number)], red_herring=serial != serials[0]))
    return Riddle("".join(digits[3::-1]), clues, (), _keypad(writer, 4), numbers[1])


def _tallies(writer: Writer, numbers: list[str]) -> tuple[list[str], list[Clue]]:
    """What each number counts, and a clue for each. The last has nothing to do with the code."""
    things = [writer.draw(writer.setting.tallies) for _ in numbers]
    return things, [
        Clue(
            writer.say("code.tally", number=number, things=thing),
            f"the {thing}",
            [("value", thing, number)],
            red_herring=thing == things[-1],
        )
        for thing, number in zip(things, numbers, strict=True)
    ]


def _sum(phrase: str, sign: int, writer: Writer, lock: str) -> Riddle:
    rng, sums = writer.rng, []
    for total in rng.sample(range(300, 700), SUMS):
        second, other = rng.sample(range(101, 199), 2)
        sums.append({"first": total - sign * second, "second": second, "total": total, "other": other})
    secret = writer.secret("sum", one_of=[{key: str(number) for key, number in one.items()} for one in sums])
    (first, then, _), clues = _tallies(writer, [secret.shown(key) for key in ("first", "second", "other")])
    rule = Clue(writer.say(phrase, lock=lock, first=first, second=then), lock, [("sum", first, then, sign)])
    return Riddle(secret.shown("total"), [rule, *clues], (), _keypad(writer, 3), secret.shown("other"))


def _counts(writer: Writer, lock: str) -> Riddle:
    digits = writer.secret("counts", shuffle=list("23456789")).first(7)
    (first, second, third, _), clues = _tallies(writer, digits[:4])
    text = writer.say("code.counts", lock=lock, first=first, second=second, third=third)
    rule = Clue(text, lock, [("joined", first, second, third)])
    return Riddle("".join(digits[:3]), [rule, *clues], (), _keypad(writer, 3), "".join(digits[4:]))


def _pictures(writer: Writer, lock: str) -> Riddle:
    count = len(writer.setting.symbols)
    pictures = writer.secret("pictures", shuffle=list(writer.setting.symbols)).first(count)
    digits = writer.secret("digits", digits=count).first(count)
    table = list(zip(pictures, digits, strict=True))
    entries = writer.listing([writer.say("code.entry", picture=picture, digit=digit) for picture, digit in table])
    clues = [
        Clue(
            writer.say("code.pictures", lock=lock, pictures=", ".join(pictures[:4])), lock, [("joined", *pictures[:4])]
        ),
        Clue(writer.say("code.table", entries=entries), "the little pictures", [("value", *row) for row in table]),
    ]
    return Riddle("".join(digits[:4]), clues, (), _keypad(writer, 4), "".join(digits[-4:]))


def _rota(writer: Writer, lock: str) -> Riddle:
    count = len(DAYS)
    days = writer.secret("days", shuffle=list(DAYS)).first(count)
    names = writer.secret("staff", shuffle=[person.name for person in writer.setting.people]).first(count)
    badges = writer.secret("badges", shuffle=[str(one) for one in writer.rng.sample(range(100, 1000), 24)])
    turns, numbers = list(zip(days, names, strict=True)), list(zip(names, badges.first(count), strict=True))
    rota = writer.listing([writer.say("code.turn", name=name, day=day) for day, name in turns])
    worn = writer.listing([writer.say("code.badge", name=name, number=number) for name, number in numbers])
    clues = [
        Clue(writer.say("code.rota", lock=lock, day=days[0]), lock, [("follow", days[0], 2)]),
        Clue(
            writer.say("code.turns", entries=rota), "locking up", [("value", *one) for one in turns], names_people=True
        ),
        Clue(
            writer.say("code.badges", entries=worn),
            "the badges",
            [("value", *one) for one in numbers],
            names_people=True,
        ),
    ]
    return Riddle(badges.shown(1), clues, (), _keypad(writer, 3), badges.shown(count + 1))


def _initials(writer: Writer, lock: str) -> Riddle:
    series, count = writer.setting.series, 5
    secret = writer.secret("order", shuffle=[{"name": name, "initial": name[0]} for name in series.names])
    names, topic = secret.first(count, "name"), f"the {series.noun}"
    # With the options given, a place is one answer for each name.
    truths = fewest(
        writer,
        order_truths(names),
        lambda some: all(len(answers([("options", *names), ("place", at), *some])) == 1 for at in range(count)),
        range(3, 5),
    )
    text = writer.say("code.initials", lock=lock, noun=series.noun, names=writer.listing(names), order=series.order)
    clues = [Clue(text, lock, [("initials", *names)])]
    clues += [
        Clue(order_text(writer, "sequence", one, noun=series.noun, verb=series.verb), topic, [one]) for one in truths
    ]
    initials = secret.first(count, "initial")
    return Riddle(
        "".join(initials), clues, (), writer.say("lock.letters", count=COUNTS[count]), "".join(initials[::-1])
    )


def _guesses(writer: Writer, lock: str) -> Riddle:
    # Worked out for the code 012, and then each digit stands for that place of the secret.
    digits, rule = writer.secret("digits", digits=10).first(10), ("different digits", 3)
    tries: list[Statement] = [("tried", "".join(one), *marks(one, "012")) for one in permutations("01234567", 3)]
    telling = [one for one in tries if one[2] < 2 and one[2] + one[3] < 3]
    clues = [Clue(writer.say("code.guesses", lock=lock), lock, [rule])]
    for _, guess, right, misplaced in fewest(
        writer, telling, lambda some: len(answers([rule, *some])) == 1, range(3, 5)
    ):
        shown = "".join(digits[int(digit)] for digit in guess)
        text = writer.say("code.tried", lock=lock, guess=shown, marks=writer.say(f"marks.{right}-{misplaced}"))
        clues.append(Clue(text, "the wrong tries", [("tried", shown, right, misplaced)]))
    return Riddle("".join(digits[:3]), clues, (), _keypad(writer, 3), "".join(digits[-3:]))


KINDS: dict[str, Callable[[Writer, str], Riddle]] = {
    "number": _number,
    "word": _word,
    "halves": partial(_pairs, ("begins", "ends")),
    "thirds": partial(_pairs, ("begins", "middle", "ends")),
    "backwards": _backwards,
    "sum": partial(_sum, "code.sum", 1),
    "difference": partial(_sum, "code.difference", -1),
    "counts": _counts,
    "pictures": _pictures,
    "rota": _rota,
    "initials": _initials,
    "guesses": _guesses,
}
