import json
import random
from collections import deque
from contextlib import suppress

import pytest

from puzzles.core.solver import SearchLimits
from puzzles.core.workspace import Workspace
from puzzles.core.world import IllegalMove
from puzzles.families.escape import strategies as searches
from puzzles.registry import FAMILIES
from puzzles.views import view_of
from tests.puzzles.families.escape.manor import MANOR, TO_THE_PIN, changed, thing, world_of
from tests.puzzles.playing import build_world, play, refusal

ESCAPE = FAMILIES["escape"]
WORLD = world_of()
PIN = WORLD.index.locks["safe"].code
TRUTH = WORLD.index.scenario.theory.who.answer
TO_THE_CHEST = "search rug; take hush-key; unlock chest; open chest"
TO_THE_SIGN = f"{TO_THE_PIN}; enter {PIN} on safe; open safe; read hush-letter"
TO_THE_WORD = f"{TO_THE_SIGN}; talk cook about hush-ask"
THEORY = f"theory who={TRUTH} what=this why=this how=that citing"


@pytest.mark.parametrize(
    ("text", "moves"),
    [
        ("Look around, then take the Brass Key.", ["look", "take brass-key"]),
        ("look at old_desk and open old desk", ["inspect old-desk", "open old-desk"]),
        ("go through door\ngo to hall", ["go door", "go hall"]),
        ("talk to cook about boots; ask cook boots", ["talk cook about boots"] * 2),
        ("combine string and hook", ["combine hook with string"]),
        ("enter the code 12-34 into safe open safe", ["enter 1234 on safe", "open safe"]),
        ("enter Open Sesame on gate; enter on on gate", ["enter opensesame on gate", "enter on on gate"]),
        ("submit theory how=d, why = c, what=b, who=x citing z, y", ["theory who=x what=b why=c how=d citing y z"]),
    ],
)
def test_actions_are_read_as_people_write_them(text, moves):
    assert WORLD.parse(text) == moves == WORLD.parse(WORLD.format_moves(moves))


@pytest.mark.parametrize(
    ("moves", "reason"),
    [
        ("dance", "'dance' is no action"),
        ("enter safe 1234", "'enter safe 1234' cannot be read. Write it as: enter CODE on THING"),
        (
            "enter tea and cake on safe",
            "'enter tea and cake on safe' cannot be read. Write it as: enter CODE on THING, ",
        ),
        (f"{THEORY} {'x' * 61}", "that theory cannot be read"),
        ("take hush-key", "not discovered"),
        ("talk cook about hush-ask", "not discovered"),
        ("escape", "not discovered"),
        ("go arch; take stick", "not here: stick is in hall"),
        ("go arch; escape", "not here"),
        ("search rug; take hush-key; unlock chest; open chest; close chest; take hush-string", "not here"),
        ("open chest", "needs an item"),
        ("unlock chest", "needs an item"),
        ("take stick; unlock chest with stick", "needs an item: stick does not fit"),
        ("use stick on vase", "needs an item: take stick first"),
        ("enter 1 on chest", "needs an item"),
        (f"{TO_THE_CHEST}; take stick; use stick on hush-string", "needs an item: take hush-string first"),
        ("search rug; take stick; use stick on hush-key", "needs an item: take hush-key first"),
        ("open safe", "needs a code"),
        ("take stick; unlock safe with stick", "needs a code"),
        (f"{TO_THE_PIN}; enter 1 on safe", "needs a code: 1 is not the code"),
        ("take vase", "nothing to do"),
        ("read vase", "nothing to do"),
        ("talk vase", "nothing to do"),
        ("close vase", "nothing to do"),
        ("take stick; use stick on vase", "nothing to do"),
        (f"{TO_THE_PIN}; use stick on vase", "nothing to do: stick has served its purpose"),
        (f"{TO_THE_SIGN}; {THEORY} hush-word", "not discovered: you have no clue called"),
        (f"{TO_THE_SIGN}; {THEORY} hush-sign", "not discovered: you have too little evidence"),
        (f"{TO_THE_WORD}; {THEORY} hush-sign hush-pin", "nothing to do: that theory does not hold"),
        (f"{TO_THE_WORD}; {THEORY.replace('how=that', 'how=this')} hush-sign hush-word", "nothing to do"),
    ],
)
def test_a_refusal_names_its_kind(moves, reason):
    assert refusal(WORLD, moves).startswith(reason)


def test_a_theory_that_is_right_and_backed_opens_the_way_out():
    assert WORLD.solved(play(WORLD, f"{TO_THE_WORD}; {THEORY} hush-sign hush-word; escape"))


def test_a_key_that_is_used_on_its_lock_is_reported_as_unlocking_it():
    state = play(WORLD, "search rug; take hush-key; use hush-key on chest")
    assert ESCAPE.guide(WORLD).narrate(state) == "> unlock chest with hush-key: It unlocks."


def test_no_view_shows_what_is_hidden():
    state = play(WORLD, "look; inspect rug; inspect chest; inspect safe; inspect arch; talk cook about weather")
    shown = json.dumps(
        [WORLD.scene(state), WORLD.helper_input(state), WORLD.observe(state).text, WORLD.render_text(state)]
    )
    assert "hush" not in shown.lower()
    assert PIN not in shown


@pytest.mark.parametrize(
    "form",
    [
        "go",
        "inspect",
        "search",
        "open",
        "close",
        "read",
        "take",
        "talk",
        "talk cook about",
        "unlock",
        "unlock chest with",
        "use stick on",
        "combine stick with",
        "enter 1 on",
        "escape",
        f"{THEORY}",
    ],
)
def test_a_hidden_name_is_refused_like_one_that_does_not_exist(form):
    names = [
        name for name in (*WORLD.index.things, *WORLD.index.scenario.clues, "hush-den", "hush-ask") if "hush" in name
    ]
    said = {
        refusal(WORLD, f"take stick; {form} {name}").replace(name, "X")
        for name in (*names, "hush-nothing", "safe-lock")
    }
    assert len(said) == 1


def test_the_right_code_is_no_use_without_its_clues_and_differs_by_seed():
    assert refusal(WORLD, f"enter {PIN} on safe") == refusal(WORLD, "enter 0 on safe")
    others = [world_of(seed=str(seed)) for seed in range(12)]
    assert len({world.index.locks["safe"].code for world in others}) == 12
    assert {world.index.scenario.theory.who.answer for world in others} == {"this", "that"}
    assert refusal(others[0], TO_THE_SIGN).startswith(f"needs a code: {PIN} is not the code")


def test_the_observation_keeps_the_inventory_the_clues_and_the_map():
    text = WORLD.observe(play(WORLD, "take stick; go arch")).text
    assert "Inventory:\n- stick" in text
    assert "- hall: gate (the way out), arch (to hush-den), rug, vase, chest (locked by a key)" in text
    assert f"Clues:\n- hush-pin: Hush: {PIN}." in WORLD.observe(play(WORLD, TO_THE_PIN)).text


def test_lessons_last_until_they_no_longer_apply():
    view, workspace = view_of(ESCAPE, WORLD), Workspace(WORLD, WORLD.start)

    def after(*calls):
        for moves in calls:
            workspace.play(moves)
        return [lesson.partition(":")[0] for lesson in view.lessons(workspace)]

    assert after("open chest", "open chest", "take hush-key", "inspect vase; inspect vase") == [
        "'open chest' was refused 2 times",
        "'take hush-key' was refused",
        repeat := "'inspect vase' was done 2 times, and finds nothing new",
    ]
    assert after("search rug") == ["'open chest' was refused 2 times", repeat]
    assert after("take hush-key; unlock chest") == [repeat]
    view.gives_lessons = False
    assert after("take vase") == []


def lessons_after(world, *calls):
    """A number among the calls is a rewind."""
    workspace = Workspace(world, world.start)
    for one in calls:
        (workspace.rewind if isinstance(one, int) else workspace.play)(one)
    return view_of(ESCAPE, world).lessons(workspace)


def test_a_lesson_goes_with_its_lock_even_if_the_action_never_named_it():
    world = world_of(changed(locks__chest_lock__on="gate"))
    assert len(lessons_after(world, "escape", "search rug; take hush-key; go arch")) == 1
    assert lessons_after(world, "escape", "search rug; take hush-key; unlock gate") == []


def test_a_lesson_goes_once_its_item_is_spent():
    tried = "search rug; take hush-key; use hush-key on vase"
    assert len(lessons_after(WORLD, tried, "go arch")) == 1
    assert lessons_after(WORLD, tried, "unlock chest") == []


def test_an_action_that_was_taken_back_is_no_repeat():
    assert lessons_after(WORLD, "search rug", 0, "search rug; look", 3) == []


def test_the_order_of_the_notebook_is_not_the_authors():
    backwards = world_of(MANOR | {"clues": dict(reversed(MANOR["clues"].items()))})
    assert backwards.observe(play(backwards, TO_THE_WORD)) == WORLD.observe(play(WORLD, TO_THE_WORD))


@pytest.mark.parametrize("typed", ["the {}", "The-{}", "the{}", "the code the {}"])
def test_a_code_may_begin_with_a_word_that_passes_for_padding(typed):
    world = world_of(changed(locks__safe_lock__code="The {pin}"))
    assert play(world, f"{TO_THE_PIN}; enter {typed.format(PIN)} on safe").has("unlocked", "safe")


def test_two_carried_items_are_used_together_either_way_round():
    world = world_of(changed(uses__0__on="hush-key", locks__chest_lock=None))
    rod = "open chest; take hush-string; take stick; use stick on hush-string"
    assert play(world, f"{rod}; search rug; take hush-key; use hush-key on hush-rod").has("seen", "hush-pin")


def test_a_thing_in_a_hidden_container_does_not_give_its_room_away():
    world = world_of(
        changed(
            containers__nook=thing("hall", hidden=True),
            items__ring=thing("nook", hidden=True),
            objects__vase__reveals=["ring"],
        )
    )
    assert world.scene(play(world, "inspect vase"))["things"]["ring"]["rooms"] == []
    assert refusal(world, "inspect vase; take ring") == "not here: ring is somewhere else"


def test_the_planner_leaves_alone_what_it_has_heard_of_and_cannot_reach():
    world = world_of(changed(items__ring=thing("safe", hidden=True), objects__vase__reveals=["ring"]))
    view, workspace = view_of(ESCAPE, world), Workspace(world, world.start)
    for _ in range(30):
        for move in searches.room_by_room(view.helper_input(workspace)) or ():
            workspace.play(move)
    assert workspace.state.has("held", "ring")
    assert searches.room_by_room(view.helper_input(workspace)) is None


def test_a_long_game_keeps_one_copy_of_what_is_known():
    workspace = Workspace(WORLD, play(WORLD, TO_THE_CHEST))
    assert not workspace.play("look; close chest; go arch; go arch; open chest; " * 50).refusal
    assert len({id(position.state.facts) for position in workspace.history}) <= 5


def fewest_by_brute_force(world, start):
    """Breadth-first, through the rules themselves."""
    moves = [
        str(step.action)
        for step in world.index.steps
        if step.action.verb not in ("inspect", "search") or len(step.adds) > 1
    ]
    queue, seen = deque([(start, 0)]), set()
    while not world.solved(queue[0][0]):
        state, length = queue.popleft()
        for move in dict.fromkeys(moves):
            with suppress(IllegalMove):
                after = world.apply(state, move)
                if (key := (after.room, after.facts)) not in seen:
                    seen.add(key)
                    queue.append((after, length + 1))
    return queue[0][1]


def test_the_solver_agrees_with_brute_force_where_there_is_more_than_one_way():
    spare = thing("hush-den", reveals=["hush-pin"])
    world = world_of(
        changed(documents__spare=spare, exits__back=thing("hush-den"), characters__cook__lines__weather=None)
    )
    chance, state = random.Random(1), world.start
    for _ in range(8):
        answer = ESCAPE.solver(world, "moves").solve(state, SearchLimits())
        assert (answer.optimal, answer.length) == (True, fewest_by_brute_force(world, state))
        assert world.solved(play(world, world.format_moves(answer.moves), state))
        for step in chance.sample(world.index.steps, 15):
            with suppress(IllegalMove):
                state = state if step.action.verb == "escape" else world.apply(state, str(step.action))


def test_a_solver_with_no_time_still_finds_a_way_and_claims_no_more():
    world = build_world("escape/the-lantern-house")
    answer = ESCAPE.solver(world, "moves").solve(world.start, SearchLimits(nodes=1))
    assert (answer.status, answer.optimal) == ("solved", False)
    assert world.solved(play(world, world.format_moves(answer.moves)))


@pytest.mark.parametrize("level", ESCAPE.levels(), ids=lambda level: level.id)
def test_no_order_of_actions_spoils_a_scenario(level):
    world, chance = build_world(level.id), random.Random(level.id)
    moves = [str(step.action) for step in world.index.steps if step.action.verb != "escape"]
    moves += [f"close {name}" for name in world.index.scenario.containers]
    state = world.start
    for _ in range(6):
        for move in chance.choices(moves, k=150):
            with suppress(IllegalMove):
                state = world.apply(state, move)
        way = ESCAPE.solver(world, "moves").solve(state, SearchLimits()).moves
        assert world.solved(play(world, world.format_moves(way), state))
