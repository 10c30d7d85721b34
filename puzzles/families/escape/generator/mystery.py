"""A crime, and for each of its four questions one kind of deduction."""

from collections.abc import Sequence
from itertools import combinations
from typing import Any

from puzzles.families.escape.generator.logic import Statement, answers
from puzzles.families.escape.generator.riddles import Clue, Riddle, Suggestion, fewest, order_text, order_truths
from puzzles.families.escape.generator.texts import Finding, Person, cases
from puzzles.families.escape.generator.writer import Secret, Writer, capital, fill, id_of

SIZE = 4
"""The options of each question."""
HERRINGS = 3
PLACES = ("first", "second", "third", "last")
HOURS = range(6, 10)
LEFT = ("left",)

Deduction = tuple[list[Clue], Sequence[Statement]]
"""Its clues, the first of which raises the matter, and what is given besides the options."""


class Mystery:
    """The truth is the first entry of a shuffle, so no text of the scenario says what it is."""

    def __init__(self, writer: Writer, suspects: Sequence[Person]) -> None:
        rng, case = writer.rng, writer.setting.case
        self._writer, self._say = writer, writer.say
        self._slots = {"owner": case.owner, "box": case.box, "boxes": case.boxes}
        self._crime = rng.pick(cases().crimes)
        treasures = [f"the {name}" for name in rng.sample(case.treasures, SIZE)]
        motives, self._ways = rng.sample(self._crime.motives, SIZE), rng.sample(cases().ways, SIZE)
        self._options = {
            "who": {id_of(one.name): f"{one.name}, {one.role}" for one in suspects},
            "what": {id_of(name): capital(name) for name in treasures},
            "why": {one.id: one.option for one in motives},
            "how": {one.id: one.option for one in self._ways},
        }
        self._entries = {
            "who": [{"id": id_of(one.name), "name": one.name} for one in suspects],
            "what": [{"id": id_of(name), "name": name} for name in treasures],
            "why": [{"id": one.id, "name": one.subject, "story": self._fill(one.story)} for one in motives],
            "how": [{"id": one.id, "name": one.name, "story": one.story, "mark": one.mark} for one in self._ways],
        }
        self._truth: dict[str, Secret] = {}
        self._computed: dict[str, list[str]] = {}
        kinds = {
            "who": (self._traits, self._ticket, self._supper, self._liar),
            "what": (self._weights, self._row, self._peeps),
            "why": (self._letters, self._worries),
            "how": (self._times, self._marks, self._shut),
        }
        self.riddles = {question: self._riddle(question, *rng.pick(some)()) for question, some in kinds.items()}
        for question in rng.sample(list(kinds), HERRINGS):
            clues = self.riddles[question].clues
            clues.append(self._herring(question, after=clues[0]))

    def story(self, scene: str) -> dict[str, str]:
        setting, crime = self._writer.setting, self._crime
        return {
            "title": self._fill(self._writer.rng.pick(crime.titles), box=setting.case.box.title()),
            "blurb": self._say("case.blurb", blurb=crime.blurb, place=setting.case.place),
            "intro": self._say(
                "case.intro",
                scene=scene,
                occasion=setting.case.occasion,
                crime=crime.text,
                place=setting.case.place,
                **self._slots,
            ),
        }

    def theory(self) -> dict[str, Any]:
        """Once the clues have their ids."""
        crime, truth = self._crime, self._truth
        asks = {"who": crime.who, "what": crime.what, "why": crime.why, "how": self._say("case.how")}
        text = self._say(
            "case.solution",
            culprit=truth["who"].shown("name"),
            entered=truth["how"].shown("story"),
            deed=fill(crime.deed, treasure=truth["what"].shown("name")),
            reason=truth["why"].shown("story"),
            ending=self._writer.setting.case.ending,
        )
        return {"text": text} | {
            question: {
                "ask": self._fill(asks[question]),
                "options": dict(sorted(self._options[question].items())),
                "answer": riddle.answer,
                "evidence": riddle.needed,
            }
            for question, riddle in self.riddles.items()
        }

    def _fill(self, template: str, **slots: str) -> str:
        return fill(template, **self._slots | slots)

    def _riddle(self, question: str, clues: list[Clue], given: Sequence[Statement]) -> Riddle:
        options = {entry["name"]: entry["id"] for entry in self._entries[question]}
        for clue in clues[1:]:
            clue.after = clues[0]
        answer, computed = self._truth[question].shown("id"), self._computed.get(question, ())
        return Riddle(answer, clues, [("options", *options), *given], computed=computed, options=options)

    def _herring(self, question: str, after: Clue) -> Clue:
        lead = self._writer.rng.pick([one for one in cases().herrings if one.question == question])
        # Drawn apart from the truth, so that it does not clear an option either.
        option = self._writer.secret("rumour", one_of=[entry["name"] for entry in self._entries[question]]).shown()
        text, suggestion = f"{fill(lead.text, option=option)} {lead.dismissal}", Suggestion(option, lead.dismissal)
        return Clue(
            text, lead.topic, suggestion=suggestion, red_herring=True, names_people=question == "who", after=after
        )

    def _shuffle(self, question: str) -> Secret:
        secret = self._writer.secret(question, shuffle=self._entries[question])
        self._truth[question] = secret.part(1)
        return secret

    def _names(self, question: str) -> list[str]:
        """The true one first."""
        return self._shuffle(question).first(SIZE, "name")

    def _finding(self, name: str) -> Finding:
        finding = cases().findings[name]
        return finding.model_copy(update={"name": self._fill(finding.name)})

    def _table(self, phrase: str, entry: str, topic: str, pairs: dict[str, list[str]], **more: Any) -> Clue:
        """A clue that links each of the first column to one of the second."""
        rows = list(zip(*pairs.values(), strict=True))
        entries = self._writer.listing([self._say(entry, **dict(zip(pairs, row, strict=True))) for row in rows])
        return Clue(self._say(phrase, entries=entries), topic, [("value", *row) for row in rows], **more)

    def _at_a_place(self, question: str) -> tuple[int, list[Statement]]:
        """Where the true one comes in an order, and the statements that show which it is."""
        first, *order = self._names(question)
        order.insert(place := self._writer.rng.below(SIZE), first)
        given = [("options", *order), ("place", place)]
        return place, fewest(
            self._writer, order_truths(order), lambda some: len(answers([*given, *some])) == 1, range(2, 4)
        )

    # Who

    def _traits(self) -> Deduction:
        names, shown, lists = self._names("who"), [], []
        # Each trait halves the suspects, and only the culprit is in both halves.
        halves = ((0, 0, 1, 1), (0, 1, 0, 1))
        for number, (trait, half) in enumerate(zip(self._writer.rng.sample(cases().traits, 2), halves, strict=True)):
            values = self._writer.secret("trait", shuffle=list(trait.values)).first(2)
            rows = [(name, values[side]) for name, side in zip(names, half, strict=True)]
            entries = self._writer.listing(
                [self._say("who.trait", name=name, verb=trait.verb, value=value) for name, value in rows]
            )
            has = [("has", name, number, value) for name, value in rows]
            lists.append(Clue(fill(trait.listing, entries=entries), trait.topic, has, names_people=True))
            shown.append(
                Clue(
                    fill(trait.shown, value=values[0]),
                    trait.topic,
                    [("shows", number, values[0])],
                    finding=trait.finding,
                )
            )
        return [*shown, *lists], [LEFT]

    def _ticket(self) -> Deduction:
        writer, names = self._writer, self._names("who")
        numbers = writer.secret("tickets", shuffle=[str(one) for one in writer.rng.sample(range(11, 99), 8)]).first(
            SIZE
        )
        coats = writer.secret("coats", shuffle=list(cases().coats)).first(SIZE)
        ticket = self._say("who.ticket", number=numbers[0])
        return [
            Clue(ticket, "the ticket", [("follow", numbers[0], 2)], finding=self._finding("ticket")),
            self._table("who.tickets", "who.ticket_entry", "the cloakroom", {"number": numbers, "coat": coats}),
            self._table(
                "who.coats", "who.coat_entry", "everybody's coats", {"coat": coats, "name": names}, names_people=True
            ),
        ], ()

    def _supper(self) -> Deduction:
        place, truths = self._at_a_place("who")
        texts = [order_text(self._writer, "sequence", one, noun="suspects", verb="left supper") for one in truths]
        return [
            Clue(self._say("who.place", place=PLACES[place]), "supper", [("place", place)]),
            *(Clue(text, "leaving supper", [one], names_people=True) for text, one in zip(texts, truths, strict=True)),
        ], ()

    def _liar(self) -> Deduction:
        names = self._names("who")
        while True:
            said = [self._claim(speaker, names) for speaker in names]
            if answers([("options", *names), ("liar",), *said]) == {names[0]}:
                break
        texts = []
        for kind, speaker, *named in said:
            shown = self._writer.secret("pair", shuffle=named).first(2) if named[1:] else named
            texts.append(self._say(f"who.{kind}", name=speaker, **dict(zip("ab", shown, strict=False))))
        statements = self._say("who.statements", entries=self._writer.listing(texts, "; "))
        return [
            Clue(self._say("who.liar"), "the inquiry", [("liar",)]),
            Clue(statements, "the statements", said, names_people=True),
        ], ()

    def _claim(self, speaker: str, names: list[str]) -> Statement:
        """True, unless the speaker is the culprit."""
        culprit, others = names[0], [name for name in names if name != speaker]
        claims: list[Statement] = [
            ("accuses", speaker, *two) for two in combinations(others, 2) if culprit in two or speaker == culprit
        ]
        claims += [("defends", speaker, name) for name in others if culprit not in (name, speaker)]
        return self._writer.rng.pick(claims)

    # What

    def _weights(self) -> Deduction:
        writer, names = self._writer, self._names("what")
        pounds = writer.rng.sample(range(3, 20), SIZE)
        weights = writer.secret(
            "weights", shuffle=[{"own": str(one), "rest": str(sum(pounds) - one)} for one in pounds]
        )
        self._computed["what"] = [weights]
        rows, rest = list(zip(names, weights.first(SIZE, "own"), strict=True)), weights.shown(1, "rest")
        entries = writer.listing([self._say("what.weight", treasure=name, pounds=own) for name, own in rows])
        return [
            Clue(
                self._say("what.rest", pounds=rest, **self._slots),
                "the weighing",
                [("rest", rest)],
                finding=self._finding("weighing"),
            ),
            Clue(
                self._say("what.weights", entries=entries, **self._slots),
                "the packing",
                [("weighs", *row) for row in rows],
            ),
        ], [LEFT]

    def _row(self) -> Deduction:
        place, truths = self._at_a_place("what")
        text = self._say("what.place", place=(*PLACES[:-1], "fourth")[place], **self._slots)
        return [
            Clue(text, "the row", [("place", place)], finding=self._finding("row")),
            *(
                Clue(order_text(self._writer, "row", one, noun=self._slots["boxes"]), "the packing", [one])
                for one in truths
            ),
        ], ()

    def _peeps(self) -> Deduction:
        clues = [
            Clue(
                self._say("what.safe", treasure=name, **self._slots), f"the {self._slots['boxes']}", [("cleared", name)]
            )
            for name in self._names("what")[1:]
        ]
        clues[0].finding = self._finding("boxes")
        return clues, [LEFT]

    # Why

    def _suspects(self) -> tuple[list[str], Statement]:
        """The suspects with the culprit first, which the answer to `who` has shown."""
        names = Secret("who").first(SIZE, "name")
        return names, ("value", "culprit", names[0])

    def _letters(self) -> Deduction:
        (names, culprit), subjects = self._suspects(), self._names("why")
        colours = self._writer.secret("papers", shuffle=list(cases().papers)).first(SIZE)
        return [
            Clue(self._say("why.letter"), "the note", [("follow", "culprit", 3)], finding=self._finding("note")),
            self._table(
                "why.post", "why.post_entry", "the morning post", {"name": names, "colour": colours}, names_people=True
            ),
            self._table("why.subjects", "why.subject_entry", "the letters", {"colour": colours, "subject": subjects}),
        ], [culprit]

    def _worries(self) -> Deduction:
        (names, culprit), subjects = self._suspects(), self._names("why")
        truths: list[Statement] = []
        for name, own in zip(names, subjects, strict=True):
            others = [subject for subject in subjects if subject != own]
            truths += [("none of", name, *two) for two in combinations(others, 2)]
            truths += [("one of", name, own, other) for other in others] + [("one of", name, own)] * (name != names[0])
        rule, given = ("paired", "culprit"), [("people", *names), culprit]

        def settle(some: Sequence[Statement]) -> bool:
            return (
                len({one[1] for one in some}) == len(some)
                and len(answers([("options", *subjects), rule, *given, *some])) == 1
            )

        clues = [Clue(self._say("why.worry"), "the note", [rule], finding=self._finding("note"))]
        for truth in fewest(self._writer, truths, settle, range(2, 4)):
            kind, name, *named = truth
            shown = self._writer.secret("pair", shuffle=named).first(2) if named[1:] else named
            phrase = "why.neither" if kind == "none of" else "why.either" if named[1:] else "why.is"
            text = self._say(phrase, name=name, **dict(zip("ab", shown, strict=False)))
            clues.append(Clue(text, "everybody's worries", [truth], names_people=True))
        return clues, given

    # How

    def _times(self) -> Deduction:
        writer = self._writer
        spans = [
            {"start": f"{hour}:00", "end": f"{hour + 1}:00", "time": f"{hour}:{10 + writer.rng.below(41)}"}
            for hour in HOURS
        ]
        hours = writer.secret("hours", shuffle=spans)
        # Each clue is about the same two ways in every run, so here the truth is drawn by itself.
        entries = [
            entry | {"time": time} for entry, time in zip(self._entries["how"], hours.first(SIZE, "time"), strict=True)
        ]
        self._truth["how"], self._computed["how"] = writer.secret("how", one_of=entries), [hours]
        time = self._truth["how"].shown("time")
        clues = [
            Clue(self._say("how.moment", time=time), "the clock", [("moment", time)], finding=self._finding("clock"))
        ]
        rows = list(
            zip([way.name for way in self._ways], hours.first(SIZE, "start"), hours.first(SIZE, "end"), strict=True)
        )
        for two in (rows[:2], rows[2:]):
            first, second = (self._say("how.span", way=way, start=start, end=end) for way, start, end in two)
            clues.append(
                Clue(self._say("how.spans", first=first, second=second), two[0][0], [("span", *row) for row in two])
            )
        return clues, [LEFT]

    def _marks(self) -> Deduction:
        ways = self._shuffle("how")
        mark, columns = ways.shown(1, "mark"), {"mark": ways.first(SIZE, "mark"), "way": ways.first(SIZE, "name")}
        return [
            Clue(
                self._say("how.trace", mark=mark), "the smudge", [("follow", mark, 1)], finding=self._finding("trace")
            ),
            self._table("how.marks", "how.mark", "the ways in", columns),
        ], ()

    def _shut(self) -> Deduction:
        ways = self._names("how")[1:]
        return [Clue(self._say("how.shut", way=way), "the ways in", [("cleared", way)]) for way in ways], [LEFT]
