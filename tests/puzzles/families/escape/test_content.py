"""The built-in scenarios are fair: a reader who has only the clues' words gets every answer right, first time."""

import json
import re
from collections import Counter
from contextlib import redirect_stdout
from functools import cache
from io import StringIO
from itertools import pairwise, permutations
from pathlib import Path

import pytest

from puzzles.core.workspace import Workspace
from puzzles.core.world import BadLevel
from puzzles.families.escape import parser as files
from puzzles.families.escape import strategies as searches
from puzzles.families.escape.family import ESCAPE
from puzzles.families.escape.loading import scenario_of
from puzzles.families.escape.secrets import with_secrets
from puzzles.views import view_of

LEVELS = {level.id.removeprefix("escape/"): level for level in ESCAPE.levels()}
PLAIN, INFERRED, MYSTERY = list(LEVELS)[:3], list(LEVELS)[3:], "the-lantern-house"
SEEDS = [f"seed {number}" for number in range(20)]
GUIDE = (Path(__file__).parents[4] / "docs/scenarios.md").read_text(encoding="utf-8")
NUMBERS = ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"]


class Notebook:
    """Clues are found by their words alone. It remembers which were consulted."""

    def __init__(self, clues):
        self._texts = {name: clue["text"] for name, clue in clues.items()}
        self.consulted = []

    def all(self, pattern):
        found = {name: matches for name, text in self._texts.items() if (matches := re.findall(pattern, text))}
        self.consulted += found
        return [match for matches in found.values() for match in matches]

    def one(self, pattern):
        return only(self.all(pattern))


def only(candidates):
    (one,) = candidates
    return one


def birds_code(notes):
    notes.one("number of birds in each of the four paintings, in the order of the tour")
    birds = dict(notes.all(r"The (\w+) has (\w+) (?:hens|gulls|swans|crows)"))
    first, not_last = notes.one(r"begins with the (\w+), and does not end with the (\w+)")
    later, earlier = notes.one(r"the (\w+) comes straight after the (\w+)")
    tour = only(
        order
        for order in permutations(birds)
        if order[0] == first and order[-1] != not_last and (earlier, later) in pairwise(order)
    )
    return "".join(str(NUMBERS.index(birds[painting])) for painting in tour)


def comet_code(notes):
    notes.one("the year when the comet will next come")
    return str(int(notes.one(r"last came in (\d+)")) + int(notes.one(r"comes every (\d+) years")))


def moons_code(notes):
    notes.one("first letters of the five moons, from the nearest")
    farther = notes.all(r"(\w+) is somewhere farther out than (\w+)")
    outer, inner = notes.one(r"(\w+) is the very next one out from (\w+)")
    one, other = notes.one(r"Exactly two moons lie between (\w+) and (\w+)")
    moons = only(
        order
        for order in permutations({outer, inner, one, other}.union(*farther))
        if (inner, outer) in pairwise(order)
        and abs(order.index(one) - order.index(other)) == 3
        and all(order.index(far) > order.index(near) for far, near in farther)
    )
    return "".join(moon[0] for moon in moons)


def bureau_code(notes):
    notes.one("the year when the lamp was first lit, backwards")
    return notes.one(r"first lit in (\d+)")[::-1]


def who(notes):
    shoe, wax = notes.one(r"crossed the lamp room in (\w+)"), notes.one(r"sealed with (\w+) candle wax")
    shod, lit = notes.all(rf"(\w+) wears {shoe}"), notes.all(rf"(\w+) burns {wax}")
    assert len(shod) == len(lit) == 2, "neither trait may be enough by itself"
    return only(set(shod) & set(lit)).lower()


def what(notes):
    pounds = {name: int(weight) for name, weight in re.findall(r"(\w+) (\d+)", notes.one("weighed in pounds: (.*)"))}
    left = int(notes.one(r"are left weigh (\d+) pounds"))
    return only(name for name, weight in pounds.items() if weight + left == sum(pounds.values()))


def why(notes, thief):
    notes.one("because of my letter this morning")
    colour = notes.one(rf"(\w+) for {thief.title()}")
    letter = notes.one(rf"the {colour} one ([^;]+)")
    signs = {"debt": "payment", "kindness": "bedridden friend", "rescue": "scrap", "wager": "bets"}
    return only(motive for motive, sign in signs.items() if sign in letter)


def how(notes):
    side, hour = notes.one(r"stopped at .* (past|to) (\w+) this evening")
    moment = NUMBERS.index(hour) + (0.5 if side == "past" else -0.5)
    spans = notes.all(r"(door|hoist|ladder|roof) .*only from (\w+) to (\w+)")
    return only(way for way, start, end in spans if NUMBERS.index(start) < moment < NUMBERS.index(end))


CODES = {"street-door": birds_code, "safe": comet_code, "front-door": moons_code, "bureau": bureau_code}


class Player:
    def __init__(self, name, seed):
        self.world = ESCAPE.build(LEVELS[name], seed)
        self.view = view_of(ESCAPE, self.world)
        self.workspace = Workspace(self.world, self.world.start)
        self.answers, self.consulted = {}, {}

    @property
    def board(self):
        return self.view.helper_input(self.workspace)

    def search(self, search):
        """Until it is out or has nothing left to try. Gives the number of looks."""
        for looks in range(100):
            with redirect_stdout(StringIO()):
                moves = None if self.workspace.solved else search(self.board)
            if not moves:
                return looks
            for move in moves:
                self.workspace.play(move)
        raise AssertionError("the search does not end")

    def work_out(self, question, reader, *known):
        notes = Notebook(self.board["clues"])
        self.answers[question] = reader(notes, *known)
        self.consulted[question] = notes.consulted
        return self.answers[question]

    def route(self, room):
        return searches.routes(self.board, self.board["room"])[room]

    def must(self, *moves):
        assert self.workspace.play("; ".join(moves)).refusal is None


@cache
def finished(name, seed):
    """The planner does the searching, and the readers above do the thinking."""
    player = Player(name, seed)
    player.search(searches.room_by_room)
    for lock, reader in CODES.items():
        if thing := player.board["things"].get(lock):
            player.must(*player.route(thing["rooms"][0]), f"enter {player.work_out(lock, reader)} on {lock}")
            player.search(searches.room_by_room)
    if "theory" in player.board:
        thief = player.work_out("who", who)
        answers = thief, player.work_out("what", what), player.work_out("why", why, thief), player.work_out("how", how)
        cited = [player.consulted[question][0] for question in ("who", "what", "why", "how")]
        player.must("theory who={} what={} why={} how={} citing {}".format(*answers, " ".join(cited)))
        player.must(*player.route("garden"), "escape")
    return player


@pytest.mark.parametrize("level", LEVELS.values(), ids=LEVELS)
def test_a_par_is_the_proved_one_and_nothing_is_out_of_reach(level):
    assert files.prove_solvable(level) == (level.par, ())
    assert 10 <= len(level.blurb) <= 90


def test_pars_rise_through_five_rooms_to_the_mystery():
    assert all(easier.par["moves"] < harder.par["moves"] for easier, harder in pairwise(LEVELS.values()))
    assert [scenario_of(level).theory is not None for level in LEVELS.values()] == [False] * 5 + [True]


@pytest.mark.parametrize("search", [searches.onward_first, searches.room_by_room])
@pytest.mark.parametrize("name", LEVELS)
def test_searching_alone_finishes_just_the_plain_rooms_and_soon_stops_in_the_rest(name, search):
    player = Player(name, SEEDS[0])
    assert player.search(search) <= 30
    assert player.workspace.solved == (name in PLAIN)


@pytest.mark.parametrize("name", LEVELS)
def test_a_careful_reader_gets_out_first_time_under_every_seed(name):
    assert all(finished(name, seed).workspace.solved for seed in SEEDS)


@pytest.mark.parametrize("name", INFERRED)
def test_locks_and_questions_demand_just_the_clues_that_the_reader_needs(name):
    scenario = scenario_of(LEVELS[name])
    demanded = {lock.on: set(lock.clues) for lock in scenario.locks.values() if lock.code}
    if scenario.theory:
        demanded |= {key: set(question.evidence) for key, question in scenario.theory.questions.items()}
    assert {key: set(clues) for key, clues in finished(name, SEEDS[0]).consulted.items()} == demanded
    herrings = {key for key, clue in scenario.clues.items() if clue.red_herring}
    assert herrings == set(scenario.clues).difference(*demanded.values())


def test_each_answer_joins_clues_from_two_places_and_every_place_has_evidence():
    player = finished(MYSTERY, SEEDS[0])
    found_in = {thing: at.state.room for at in player.workspace.history[1:] for thing in at.state.last.found}
    places = [{found_in[clue] for clue in player.consulted[key]} for key in player.board["theory"]["questions"]]
    assert min(map(len, places)) >= 2
    assert set().union(*places) == set(player.board["rooms"])


@pytest.mark.parametrize("name", LEVELS)
def test_codes_vary_with_the_seed(name):
    seeded_locks = [ESCAPE.build(LEVELS[name], seed).index.locks for seed in SEEDS]
    for thing in (thing for thing, lock in seeded_locks[0].items() if lock.code):
        assert len({locks[thing].code for locks in seeded_locks}) >= 10


@pytest.mark.parametrize("name", INFERRED)
def test_no_clue_spells_out_a_code_that_must_be_worked_out(name):
    for seed in range(200):
        seeded = with_secrets(scenario_of(LEVELS[name]), str(seed))
        written = " ".join(clue.text for clue in seeded.clues.values())
        assert not [lock.code for lock in seeded.locks.values() if lock.code and lock.code in written]


def test_every_option_can_be_the_answer_and_no_story_is_common():
    questions = scenario_of(LEVELS[MYSTERY]).theory.questions
    seeded = [finished(MYSTERY, seed).answers for seed in SEEDS]
    for key, question in questions.items():
        assert {answers[key] for answers in seeded} == set(question.options)
    assert max(Counter(tuple(answers[key] for key in questions) for answers in seeded).values()) <= 2


@pytest.mark.parametrize("clue", ["footwear", "candles", "morning-post"])
def test_the_thief_has_no_fixed_place_in_a_list_of_suspects(clue):
    def place(player):
        named = re.findall("barnaby|odile|quill|wren", player.board["clues"][clue]["text"].lower())
        return named.index(player.answers["who"])

    assert {place(finished(MYSTERY, seed)) for seed in SEEDS} == {0, 1, 2, 3}


@pytest.mark.parametrize("name", LEVELS)
def test_no_placeholder_is_left_unfilled(name):
    for seed in SEEDS:
        seeded = ESCAPE.build(LEVELS[name], seed).index.scenario.model_dump_json()
        assert not re.findall(r"\{[\w.]+\}?", seeded)


def example():
    return re.findall(r"```json file=my-room.json\n(.*?)```", GUIDE, re.DOTALL)[0]


def test_the_guides_example_has_the_par_that_the_guide_gives():
    (draft,) = files.read((), example(), "guide.json")
    assert (draft.par, draft.warnings) == ({"moves": int(only(re.findall(r"Its par is (\d+)", GUIDE)))}, ())


def test_the_guides_fault_is_worded_as_the_loader_words_it():
    scenario = json.loads(example())
    scenario["locks"]["tin-lock"]["key"] = "kee"
    with pytest.raises(BadLevel) as refused:
        list(files.read((), json.dumps(scenario), "guide.json"))
    assert f"```text\n{refused.value}\n```" in GUIDE
