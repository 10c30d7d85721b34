import json
import random
from contextlib import suppress
from itertools import accumulate, combinations
from math import dist

import pytest

from puzzles.core.solver import SearchLimits
from puzzles.core.workspace import Workspace
from puzzles.core.world import IllegalMove
from puzzles.files import read_collection
from puzzles.registry import FAMILIES, find_level
from puzzles.solving.check import base_level, check_moves, solve_level
from puzzles.solving.grading import Grader
from puzzles.views import view_of
from tests.puzzles.families.escape.manor import MANOR, changed, level_of, thing
from tests.puzzles.playing import build_world, play, refusal

SPATIAL = FAMILIES["escape-3d"]
# From the start, by the south wall and facing north, the bell is in view and the stove is behind.
HUT = {
    "title": "Hut",
    "intro": "Get out.",
    "start": "hut",
    "rooms": {"hut": {"name": "Hut", "text": "Bare.", "at": [1, 0]}, "loft": {"name": "Loft", "text": "Low."}},
    "exits": {"ladder": thing("hut", to="loft"), "skylight": thing("loft", x=50)},
    "objects": {
        "bell": thing("hut", x=60, y=78),
        "hush-stove": thing("hut", art="stove", x=0, search={"text": "Aha.", "reveals": ["hush-key"]}),
    },
    "items": {"hush-key": thing("hut", hidden=True)},
    "locks": {"latch": {"on": "skylight", "key": "hush-key"}},
}


def world_of(scenario=HUT):
    return SPATIAL.build(SPATIAL.convert(level_of(scenario)), "secret")


WORLD = world_of()


def space(text, world=WORLD):
    return world.scene(play(world, text))["space"]


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("Turn left, then turn 30° to the right.", ["turn left 90", "turn right 30"]),
        ("turn around; look behind you; turn -45", ["turn right 180", "turn right 180", "turn left 45"]),
        ("look to the North East; face sw; turn to 200", ["look north-east", "look south-west", "look 200"]),
        ("look around and search rug", ["turn right 120"] * 3 + ["search rug"]),
        ("walk up to the old desk and open old desk", ["go to old-desk", "open old-desk"]),
        ("approach door go door go to safe", ["go to door", "go door", "go to safe"]),
        ("move to (3, 4.5) facing west; go to x=1 y=2m", ["move to 3 4.5 facing 270", "move to 1 2"]),
        ("1. move to 2 3\n2. What can I do now?\n3. look", ["move to 2 3", "options", "look"]),
        ("inspect options; talk cook about turn", ["inspect options", "talk cook about turn"]),
        ("look at north; go turn", ["inspect north", "go turn"]),
        ("enter turn left on safe; turn left", ["enter turnleft on safe", "turn left 90"]),
        ("look west-window; go to 2nd-door", ["inspect west-window", "go to 2nd-door"]),
    ],
)  # fmt: skip
def test_motions_are_read_as_people_write_them_and_ids_stay_ids(text, moves):
    assert WORLD.parse(text) == moves
    assert WORLD.parse(" ".join(moves).replace(" options look", "; options; look")) == moves


@pytest.mark.parametrize("text", ["move forward 2", "turn", "walk", "turn left 0", "turn right 720", "face bell"])
def test_a_motion_that_cannot_be_read_says_how_to_write_one(text):
    assert any(advice in refusal(WORLD, text) for advice in ("move to X Y", "1 to 359 degrees"))


def test_a_thing_is_known_only_once_it_has_been_in_view():
    view, workspace = view_of(SPATIAL, WORLD), Workspace(WORLD, WORLD.start)
    workspace.play("options")
    told = [
        view.observe(workspace).text,
        view.narrate(workspace),
        view.helper_input(workspace),
        WORLD.scene(WORLD.start),
    ]
    assert "hush" not in json.dumps(told)
    for move in ("go to {}", "search {}"):
        known, unknown = (refusal(WORLD, move.format(name)).replace(name, "") for name in ("hush-stove", "unicorn"))
        assert known == unknown
    assert play(WORLD, "turn around").last.found == ("hush-stove",)
    assert not space("turn around; turn around")["things"]["hush-stove"]["in_view"]


def test_what_is_in_the_next_room_is_seen_from_its_door_and_only_ahead():
    world = world_of({**HUT, "objects": HUT["objects"] | {"trunk": thing("loft", art="shelf", x=0)}})
    assert play(world, "go to ladder; go ladder").last.found == ("loft", "skylight")
    after = space("go to ladder; go ladder", world)
    assert (after["at"], after["heading"], after["things"]["ladder"]["at"]) == ([4, 1.2], 0, [4, 0])


def test_a_room_is_surveyed_only_by_looking_all_round_from_one_spot():
    assert space("look around")["surveyed"] == ["hut"]
    assert space("turn right 120; turn right 110")["surveyed"] == []
    assert space("turn right 120; move to 4 2 facing 240")["surveyed"] == []


def test_too_far_is_told_from_the_other_refusals():
    assert refusal(WORLD, "inspect ladder") == "too far: ladder is 6.5 m away. Write: go to ladder"
    in_loft = "go to ladder; go ladder"
    for move in ("escape", "unlock skylight", "open skylight", "enter 123 on skylight"):
        assert refusal(WORLD, f"{in_loft}; {move}").startswith("too far: skylight")
        assert refusal(WORLD, f"{in_loft}; go to skylight; {move}").startswith("needs an item")
    assert refusal(WORLD, f"{in_loft}; go to bell") == "not here: bell is in hut"
    assert refusal(WORLD, f"{in_loft}; go to skylight; go to hut").startswith("too far: ladder")


def test_an_action_turns_the_player_to_its_thing_and_what_is_carried_needs_no_walk():
    assert space("go to ladder; turn around; inspect ladder")["heading"] == 0
    holding = "turn around; go to hush-stove; search hush-stove; take hush-key"
    assert play(WORLD, f"{holding}; go to ladder; inspect hush-key").last.move == "inspect hush-key"
    assert refusal(WORLD, f"{holding}; go to hush-key") == "nothing to do: you are carrying hush-key"


def test_a_walk_stops_at_walls_and_furniture_and_a_hidden_thing_is_in_nobodys_way():
    assert space("move to -5 99")["at"] == [0.3, 7.7]
    bell = space("look")["things"]["bell"]
    assert dist(space("move to {} {}".format(*bell["at"]))["at"], bell["at"]) == pytest.approx(bell["radius"] + 0.3)
    world = world_of({**HUT, "objects": HUT["objects"] | {"ghost": thing("hut", hidden=True)}})
    x, y = world.layout.spots["hut"]["ghost"].at
    assert space(f"move to {x / 10} {y / 10}", world)["at"] == [x / 10, y / 10]


def test_every_option_on_offer_is_within_reach():
    world = world_of(MANOR)
    view, workspace = view_of(SPATIAL, world), Workspace(world, world.start)
    workspace.play("look around; go to rug; options")
    now, walks = view.narrate(workspace).partition("You can now: ")[2].split(". To get about: ")
    plain = [move for move in now.split("; ") if move.islower()]
    assert "search rug" in plain
    assert "go to arch" in walks
    for move in plain:
        world.apply(workspace.state, move)


def test_a_lesson_about_distance_ends_with_the_walk():
    view, workspace = view_of(SPATIAL, WORLD), Workspace(WORLD, WORLD.start)
    workspace.play("inspect ladder")
    workspace.play("turn left 5")
    assert "too far" in view.lessons(workspace)[0]
    workspace.play("go to ladder")
    assert view.lessons(workspace) == []


@pytest.mark.parametrize("art", ["table", "painting", "bed", "key"])
def test_a_crowded_room_grows_and_every_thing_can_be_reached(art):
    world = world_of({**HUT, "objects": HUT["objects"] | {f"n{n}": thing("hut", art=art) for n in range(40)}})
    state = play(world, "look around")
    spots = world.layout.spots["hut"]
    assert all(dist(spots[f"n{a}"].at, spots[f"n{b}"].at) >= 12 for a, b in combinations(range(40), 2))
    for name in (f"n{n}" for n in range(40)):
        assert play(world, f"go to {name}; inspect {name}", state).last.move == f"inspect {name}"


@pytest.mark.parametrize("level", [*(one.id for one in SPATIAL.levels()), "escape-3d/hard@3", "escape-3d/mystery@3"])
def test_par_is_the_flat_rooms_and_the_solver_finishes_from_anywhere(level):
    level, world, rng = find_level(level), build_world(level), random.Random(level)
    solver = SPATIAL.solver(world, "actions")
    best = solver.solve(world.start, SearchLimits())
    assert level.par == {"actions": best.length} == {"actions": base_level(level).par["moves"]}
    state = play(world, "; ".join(best.moves[: len(best.moves) // 2]))
    for _ in range(30):
        with suppress(IllegalMove):
            walk = f"move to {rng.randrange(99) / 10} {rng.randrange(99) / 10} facing {rng.randrange(360)}"
            state = world.apply(state, rng.choice([walk, rng.choice(best.moves[:-1])]))
    assert world.solved(play(world, "; ".join(solver.solve(state, SearchLimits()).moves), state))


def test_a_file_is_checked_and_solved_by_the_rules_of_space():
    (level,) = read_collection(json.dumps(changed()).encode(), "manor.json", family="escape-3d").levels
    assert level.par == {"actions": level_of().par["moves"]}
    found = solve_level(level, "moves", SearchLimits())
    assert (found.result.optimal, found.result.at_least) == (False, level.par["actions"])
    assert check_moves(level, found.text)[0].solved
    flat = solve_level(base_level(level), "moves", SearchLimits()).text
    assert not check_moves(level, flat)[0].solved


def test_a_motion_is_best_on_the_way_to_an_action_exploring_if_it_shows_more_and_otherwise_wasted():
    graded = {
        "turn right 120": "exploring",
        "look 240": "exploring",
        "turn right 10": "wasted",
        "options": "exploring",
        "go to hush-stove": "best",
        "search hush-stove": "best",
        "go to bell": "wasted",
        "go to hush-key": "best",
        "take hush-key": "best",
        "move to 4 4": "best",
        "go to ladder": "best",
        "inspect ladder": "exploring",
        "move to 1 1": "wasted",
    }
    states = list(accumulate(graded, WORLD.apply, initial=WORLD.start))
    verdicts = Grader(SPATIAL, WORLD).grade(states)
    assert dict(zip(graded, (one.grade for one in verdicts), strict=True)) == graded
    assert [one.distance for one in verdicts[::4]] == [5, 5, 3, 3]
