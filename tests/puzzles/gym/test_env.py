import copy
import pickle
import subprocess
import sys
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.error import ResetNeeded
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AsyncVectorEnv, AutoresetMode
from PIL import Image

from puzzles.core.solver import SearchLimits
from puzzles.core.world import BadLevel, Level
from puzzles.cursor.world import base_world
from puzzles.gym import MAX_EPISODE_STEPS, UnknownDistance
from puzzles.gym.observations import as_frame
from puzzles.gym.spaces import UnicodeText
from puzzles.registry import FAMILIES, find_level, pure_families
from tests.support.families import install_example
from tests.support.service import environment

ENV = "puzzles.gym:Puzzle-v0"
VIEWS = [(family.levels()[0].id, kind) for family in pure_families().values() for kind in family.observations[:2]]
HALL = Level("hall", "sokoban", "", "", {"rows": ["#######", "#     #", "#@ $ .#", "#     #", "#######"]})


def started(level, seed=0, **options):
    env = gymnasium.make(ENV, level=level, **options)
    env.reset(seed=seed)
    return env


def solution(env):
    board = env.unwrapped._board
    solver = board.view.family.open_solver(base_world(board.view.world), "moves")
    return solver.solve(board.workspace.state, SearchLimits()).moves


@pytest.mark.parametrize(("level", "kind"), [*VIEWS, ("maze/9x9", "both"), ("sokoban/easy", "text")])
def test_gymnasiums_checker_finds_nothing(level, kind):
    with warnings.catch_warnings(action="error"):
        check_env(gymnasium.make(ENV, level=level, observation=kind, reward="distance").unwrapped)


@pytest.mark.parametrize(
    "family", [family for family in pure_families().values() if not family.base], ids=lambda f: f.name
)
def test_a_shortest_solution_earns_one_a_move_or_one_at_the_end(family):
    dense, sparse = (started(family.levels()[0].id, reward=reward) for reward in ("distance", "sparse"))
    moves = solution(dense)
    ends = [False] * (len(moves) - 1) + [True]
    steps = [dense.step(move) for move in moves]
    assert [step[1:4] for step in steps] == [(1, end, False) for end in ends]
    assert all(step[0] in dense.observation_space for step in steps)
    assert [sparse.step(move)[1:4] for move in moves] == [(end, end, False) for end in ends]


def test_in_3d_a_walk_earns_nothing_and_costs_nothing():
    env = started("escape-3d/the-spare-key", reward="distance")
    moves = ["search doormat", "take brass-key", "go to door", "unlock door", "escape"]
    assert [env.step(move)[1] for move in moves] == [1, 1, 0, 1, 1]


def test_a_drag_is_read_in_the_observations_own_pixels():
    env = started(FAMILIES["jigsaw-cursor"].levels()[0].id, reward="distance")
    world = env.unwrapped._board.view.world
    x, y = world.scene(world.start)["screen"]["tray"][world.inner.tiles[0]]
    to_x, to_y = world.grid.point(world.inner.homes[0])
    seen, reward, *_, info = env.step(f"{x + 9},{y + 9}>{to_x},{to_y}")
    assert (seen.shape, reward, info["refusal"]) == ((750, 1000, 3), 1, "")


def test_a_seed_decides_the_level_and_those_after_it():
    env = gymnasium.make(ENV, level="maze/11x7")
    runs = [[env.reset(seed=seed)[1]["level"], env.reset()[1]["level"], env.reset()[1]["level"]] for seed in (7, 8, 7)]
    assert runs[0][0] == "maze/11x7@7"
    assert runs[0] == runs[2]
    assert len({*runs[0], *runs[1]}) == 6
    assert env.unwrapped.level == find_level(runs[2][-1])


@pytest.mark.parametrize("family", [one for one in pure_families().values() if one.hides_answer], ids=lambda f: f.name)
def test_the_secret_follows_the_seed_and_stays_out_of_the_info(family):
    env, secrets = gymnasium.make(ENV, level=family.levels()[0].id, reward="distance"), []
    for seed in (1, 2, 1):
        assert env.reset(seed=seed)[1] == {"rules": env.unwrapped.rules}
        secrets.append(env.unwrapped._board.secret)
    assert secrets[0] == secrets[2] != secrets[1]
    assert set(env.step("?")[4]) == {"played", "refusal", "is_success", "lost"}


def test_a_pool_has_only_its_seeds_and_generates_each_once():
    env = started("sokoban/easy", seeds=range(3, 6))
    levels = [env.reset() and env.unwrapped.level for _ in range(30)]
    assert {level.id for level in levels} == {f"sokoban/easy@{seed}" for seed in (3, 4, 5)}
    assert len(set(map(id, levels))) == 3


def test_presets_can_be_mixed_and_a_family_stands_for_its_built_in_levels():
    env = started(["maze/9x9", "sokoban/easy"], seeds=np.arange(2))
    drawn = {env.reset()[1]["level"] for _ in range(60)}
    assert drawn == {f"{preset}@{seed}" for preset in ("maze/9x9", "sokoban/easy") for seed in (0, 1)}
    assert started("klotski").unwrapped.level in FAMILIES["klotski"].levels()
    with pytest.raises(BadLevel, match=r'level="maze/9x9", seeds=range\(1, 6\)'):
        started("maze/9x9@1..5")


@pytest.mark.parametrize("level", ["web/click-button@7", "web", "tab"])
def test_a_live_level_is_refused_in_a_sentence(level):
    with pytest.raises(BadLevel, match=r"is a running program|lists no levels"):
        started(level)


def test_a_files_playable_levels_are_drawn(tmp_path):
    (file := tmp_path / "mine.xsb").write_text("#####\n#@$.#\n#####\n\n#####\n#@$ #\n#####\n\n######\n#@ $.#\n######\n")
    with pytest.warns(UserWarning, match="mine.xsb: Level 2"):
        env = started(str(file))
    assert {env.reset()[1]["level"] for _ in range(20)} == {"mine.xsb#1", "mine.xsb#3"}


def test_pictures_of_boards_of_different_sizes_lie_in_one_space():
    env, boards = started("sokoban/easy", observation="picture"), set()
    for seed in range(8):
        assert env.reset(seed=seed)[0] in env.observation_space
        rows = env.unwrapped.level.description["rows"]
        boards.add((len(rows), max(map(len, rows))))
    assert len(boards) > 2


def test_a_picture_that_does_not_fit_is_scaled_and_not_cut():
    frame = as_frame(Image.new("L", (40, 10), 255), (20, 20))
    assert frame[:5].all()
    assert not frame[5:].any()


def test_a_batch_stops_at_a_refusal_or_at_the_solution():
    env = started(HALL, reward="distance")
    seen, reward, terminated, _, info = env.step("r up up r")
    assert (reward, terminated, info["played"], info["distance"]) == (0, False, 2, 3)
    assert info["refusal"] == "you cannot go up from 1,2: there is a wall at 0,2"
    for unreadable in ("", "☃\0\ud800", "r" * 200_000):
        again, reward, *_, info = env.step(unreadable)
        assert (again, reward, info["played"], bool(info["refusal"])) == (seen, 0, 0, True)
    _, reward, terminated, _, info = env.step("drrll")
    assert (reward, terminated, info["played"], info["is_success"]) == (3, True, 3, True)
    with pytest.raises(ResetNeeded):
        env.step("l")


def test_what_an_action_reveals_is_in_the_observation():
    seen = started("escape/the-spare-key").step("search doormat; take brass-key")[0]
    assert seen.startswith("> search doormat: You lift the corner.")
    assert "> take brass-key" in seen


def test_a_cycle_earns_nothing_and_a_lost_board_ends_below_zero():
    env = started(HALL, reward="distance")
    assert [env.step(move)[1] for move in ("r", "l", "u", "d", "rr", "ur")] == [1, -1, -1, 1, 2, -2]
    _, reward, terminated, truncated, info = env.step("d")
    assert (reward, terminated, truncated, info["lost"], info["is_success"]) == (-3, True, False, True, False)


def test_distance_can_count_pushes():
    env = started(HALL, reward="distance", metric="pushes")
    assert [env.step(move)[1] for move in "rrr"] == [0, 1, 1]


@pytest.mark.parametrize("ends", [False, True])
def test_a_sparse_episode_ends_on_a_lost_board_only_if_asked(ends):
    assert started(HALL, end_when_lost=ends).step("urrd")[1:4] == (0, ends, False)


def test_an_unproved_distance_is_never_a_reward():
    with pytest.raises(UnknownDistance, match="Raise search_nodes"):
        started("maze/15x15@1", reward="distance", search_nodes=5)
    corridor = Level("corridor", "maze", "", "", {"rows": ["#" * 45, f"#E S{' ' * 40}#", "#" * 45]})
    env = started(corridor, reward="distance", search_nodes=10)
    with pytest.warns(UserWarning, match="a distance was not proved"):
        _, reward, terminated, truncated, info = env.step("40r")
    assert (reward, terminated, truncated, info["unknown_distance"], "distance" in info) == (
        0,
        False,
        True,
        True,
        False,
    )


def test_random_steps_move_and_an_episode_is_bounded():
    env = started("maze/45x45")
    env.action_space.seed(0)
    steps = [env.step(env.action_space.sample()) for _ in range(MAX_EPISODE_STEPS)]
    assert [step[3] for step in steps] == [False] * (MAX_EPISODE_STEPS - 1) + [True]
    assert sum(step[4]["played"] for step in steps) > 300


@pytest.mark.parametrize("level", ["sokoban/easy", "escape/the-spare-key", "jigsaw/2x2"])
@pytest.mark.parametrize("clone", [copy.deepcopy, lambda env: pickle.loads(pickle.dumps(env))])
def test_a_copy_goes_on_alone_from_the_same_position(level, clone):
    env = started(level, reward="distance")
    first, second, *_ = solution(env)
    env.step(first)
    other = clone(env)
    assert data_equivalence(other.step(second), env.step(second), exact=True)
    assert data_equivalence(other.reset(), env.reset(), exact=True)


def test_rendering():
    assert started(HALL, render_mode="ansi").render().splitlines()[2] == "# @   $   . #"
    env = started("jigsaw/2x2", render_mode="rgb_array")
    first = env.render()
    env.step(" ".join(solution(env)))
    assert first.shape == env.render().shape
    assert not np.array_equal(first, env.render())


@pytest.mark.parametrize(
    ("mode", "kind", "options"),
    [("async", "text", {}), ("async", "both", {}), ("async", "text", {"shared_memory": False}), ("sync", "text", {})],
)
def test_a_vector_gives_what_its_environments_give(mode, kind, options):
    asked = {"level": "maze/5x7", "observation": kind, "reward": "distance", "max_episode_steps": 2}
    vector = gymnasium.make_vec(ENV, 2, mode, options, **asked)
    singles = [gymnasium.make(ENV, **asked) for _ in range(2)]
    try:
        batches = [vector.reset(seed=4)[0], *(vector.step(("l", "r"))[0] for _ in range(3))]
    finally:
        vector.close()
    for index, (env, move) in enumerate(zip(singles, "lr", strict=True)):
        expected = [env.reset(seed=4 + index)[0], env.step(move)[0], env.step(move)[0], env.reset()[0]]
        seen = [one[index] if kind == "text" else {key: one[key][index] for key in one} for one in batches]
        assert data_equivalence(seen, expected, exact=True)
    assert all(batch in vector.observation_space for batch in batches)


def test_any_text_crosses_shared_memory():
    def echo():
        env = gymnasium.make(ENV, level=HALL)
        return gymnasium.wrappers.TransformObservation(env, lambda text: "é☃😀"[len(text) % 3 :], UnicodeText(3))

    vector, single = AsyncVectorEnv([echo], autoreset_mode=AutoresetMode.SAME_STEP), echo()
    try:
        assert vector.reset(seed=0)[0] == (single.reset(seed=0)[0],)
        assert vector.step(["rrr"])[4]["final_obs"][0] == single.step("rrr")[0]
    finally:
        vector.close()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"level": "sokoban/first-psuh"}, "Did you mean sokoban/first-push"),
        ({"level": "maze/4x4"}, "too small"),
        ({"level": []}, "empty"),
        ({"level": 3}, "an id, a file's path or a Level"),
        ({"level": ["sokoban/first-push", "jigsaw/2x2@1"]}, "different ways: both and text"),
        ({"level": "sokoban/easy@1", "seeds": range(3)}, "no seed of its own"),
        ({"level": "maze/9x9", "seeds": 100}, "a range or a list"),
        ({"level": "maze/9x9", "seeds": [1, -1]}, "a range or a list"),
        ({"reward": "dense"}, "Use sparse or distance"),
        ({"level": "maze/9x9", "metric": "pushes"}, "no metric 'pushes'"),
        ({"level": "escape/the-spare-key", "observation": "picture"}, "only as 'text'"),
        ({"level": "escape/the-spare-key", "render_mode": "rgb_array"}, "Use ansi"),
        ({"search_nodes": 0}, "from 1"),
    ],
)
def test_a_bad_option_is_refused_with_the_reason(options, message):
    with pytest.raises(ValueError, match=message):
        gymnasium.make(ENV, **options)


def test_calls_out_of_order_or_of_the_wrong_kind_are_refused():
    with pytest.raises(ResetNeeded):
        gymnasium.make(ENV, level=HALL).unwrapped.step("r")
    with pytest.raises(TypeError, match="as text, and not int"):
        started(HALL).step(2)
    with pytest.raises(BadLevel, match="stuck cannot be solved"):
        started(Level("stuck", "sokoban", "", "", {"rows": ["#####", "#$@.#", "#####"]}), reward="distance")


def test_an_installed_family_plays_and_nothing_of_the_service_is_loaded(tmp_path):
    script = f"""
import pickle, sys, gymnasium
from gymnasium.utils.env_checker import check_env
check_env(gymnasium.make({ENV!r}, level="hanoi/scattered", reward="distance").unwrapped)
env = gymnasium.make({ENV!r}, level="hanoi/two-disks", reward="distance")
env.reset()
env.step("A>B")
print(pickle.loads(pickle.dumps(env)).step("A>C B>C")[1:3], "arcade" in sys.modules)
"""
    variables = environment(tmp_path, **install_example(tmp_path))
    printed = subprocess.check_output([sys.executable, "-W", "error", "-c", script], env=variables, text=True)
    assert printed == "(2.0, True) False\n"


def test_without_the_extra_one_sentence_says_what_to_install():
    script = "import sys; sys.modules['gymnasium'] = None; import puzzles.gym"
    said = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True).stderr.splitlines()[-1]
    assert said.startswith("ImportError: puzzles.gym needs Gymnasium")
