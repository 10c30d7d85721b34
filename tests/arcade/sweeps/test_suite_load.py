"""From a suite file and flags to a plan, its keys and its dry run."""

import json

import pytest
from pydantic import SecretStr

from arcade.cli.commands.bench import FLAGS
from arcade.cli.render.console import warn
from arcade.cli.stored import with_store
from arcade.cli.sweep import print_dry_run
from arcade.errors import BadInput
from arcade.journal.values import RunLimits
from arcade.levels.upload_reader import with_upload_id
from arcade.providers.built_in import ANTHROPIC
from arcade.providers.credentials import InvalidCredentials
from arcade.settings import Settings
from arcade.storage import uploads
from arcade.sweeps.execution.handle import SweepOptions
from arcade.sweeps.suite import levels as suite_levels
from arcade.sweeps.suite import load
from arcade.sweeps.suite.addresses import make_keyring
from arcade.sweeps.suite.load import BUILT_IN
from arcade.sweeps.suite.schema import read_suite
from puzzles.files import Entry
from puzzles.registry import FAMILIES, find_level

HAIKU = "anthropic:claude-haiku-5-5"
UNPRICED = "openai:no-such-model"
HERE, THERE = "http://127.0.0.1:9001", "http://127.0.0.1:9002"
KEYS = {name: SecretStr(f"dummy-{name}-key") for name in ("anthropic", "openai", "compatible")}
TWO_BOARDS = "#####\n#@$.#\n#####\n\n######\n#@ $.#\n######\n"
NO_PLAYER = "\n######\n#  $.#\n######\n"


@pytest.fixture
def write(tmp_path, monkeypatch):
    """Writes a suite beside a file of two levels, away from the working folder."""
    monkeypatch.setenv("ARCADE_DATA", str(tmp_path / "data"))
    (tmp_path / "my-levels.xsb").write_text(TWO_BOARDS)

    def write(rest="", levels=("maze/9x9@1..2",), agents=("planner", HAIKU)):
        path = tmp_path / "suite.toml"
        path.write_text(f'name = "trial"\nlevels = {json.dumps(levels)}\nagents = {json.dumps(agents)}\n{rest}')
        return str(path)

    return write


def load_plan(source, base_urls=(), **overrides):
    return load.load_plan(source, Settings(), warn, overrides=overrides, flags=FLAGS, base_urls=base_urls)


def ids(plan):
    return [level.id for level in plan.levels]


def test_a_suite_runs_every_combination_with_files_from_its_own_folder(write):
    rest = 'modes = ["solo", "team"]\nrepeats = 2\nmax_cost = 5.00  # the whole sweep\nconcurrency = 8\n'
    plan = load_plan(write(rest, ["maze/15x15@1..20", "my-levels.xsb"]))
    assert ids(plan)[-3:] == ["maze/15x15@20", "my-levels.xsb#1", "my-levels.xsb#2"]
    assert (plan.runs, plan.max_cost, plan.concurrency) == (22 * 2 * 2 * 2, 5, 8)


def test_a_level_does_not_show_where_its_file_is_kept(write, tmp_path):
    assert ids(load_plan(write(levels=[f"{tmp_path}/my-levels.xsb#2"]))) == ["my-levels.xsb#2"]


def test_an_uploaded_level_is_found_in_the_database(write):
    level = with_upload_id(find_level("sokoban/first-push"), "file", "")
    with pytest.raises(BadInput, match="There is no uploaded level"):
        load_plan(write(levels=[level.id]))
    with_store(lambda store: uploads.save(store, "u1", "token", "file", 1, [Entry(1, 1, level.title, level)]))
    assert ids(load_plan(write(levels=[level.id]))) == [level.id]


def test_a_family_is_not_hidden_by_a_folder_of_its_name(write, tmp_path):
    (tmp_path / "maze").mkdir()
    (tmp_path / "maze" / "a.xsb").write_text(TWO_BOARDS)
    plan = load_plan(write(levels=["maze", "maze/a.xsb#1..2"]))
    assert ids(plan) == [*(level.id for level in FAMILIES["maze"].levels()), "a.xsb#1", "a.xsb#2"]


def test_the_same_board_is_played_once_with_a_warning(write, tmp_path, capsys):
    (tmp_path / "copy.xsb").write_text(TWO_BOARDS)
    assert len(load_plan(write(levels=["my-levels.xsb", "copy.xsb#2"])).levels) == 2
    assert "copy.xsb#2 is the same as my-levels.xsb#2" in capsys.readouterr().err


def test_a_broken_level_is_skipped_unless_it_was_asked_for(write, tmp_path, capsys):
    (tmp_path / "my-levels.xsb").write_text(TWO_BOARDS + NO_PLAYER)
    assert len(load_plan(write(levels=["my-levels.xsb"])).levels) == 2
    assert "Level 3" in capsys.readouterr().err
    with pytest.raises(BadInput, match=r"Level 3.*cannot be played"):
        load_plan(write(levels=["my-levels.xsb#2..3"]))


def test_every_missing_level_is_reported_before_any_is_generated(write, tmp_path, monkeypatch):
    asked, find = [], suite_levels.find_level
    monkeypatch.setattr(suite_levels, "find_level", lambda name: asked.append(name) or find(name))
    monkeypatch.setattr(suite_levels, "fresh_levels", lambda ids, *_: asked.extend(ids))
    (tmp_path / "notes.txt").write_text("No board here.")
    levels = ["maze/9x9@1", "my-level.xsb", "sokoban/frist-push", "my-levels.xsb#1..3", "gone/a.xsb", "notes.txt"]
    with pytest.raises(BadInput) as refused:
        load_plan(write(levels=levels))
    said = str(refused.value)
    assert "levels, item 2: there is no file my-level.xsb. Did you mean my-levels.xsb?" in said
    assert "Did you mean sokoban/first-push?" in said
    assert "levels, item 4: my-levels.xsb has levels 1 to 2" in said
    assert f"the suite's own folder, {tmp_path}" in said
    assert "item 6: notes.txt" in said
    assert "--family" not in said
    assert asked == ["sokoban/frist-push"]


@pytest.mark.parametrize(
    ("text", "said"), [("standrd", "Did you mean standard"), ("a.toml", "are hidden, quick, standard")]
)
def test_a_missing_suite_is_reported_with_the_built_in_ones(text, said):
    with pytest.raises(BadInput, match=said):
        load_plan(text)


def test_flags_override_the_file_and_a_replaced_agent_leaves_its_table_unused(write):
    path = write(f'seed_offset = 5\nmax_cost = 9\n[models."{HAIKU}"]\neffort = "low"')
    plan = load_plan(path, agents=[UNPRICED], modes=["solo"], max_cost=0, seed_offset=0, concurrency=2)
    assert [(one.config.agent, one.config.mode, one.config.effort) for one in plan.entries] == [
        (UNPRICED, "solo", None)
    ]
    assert (ids(plan), plan.max_cost, plan.concurrency) == (["maze/9x9@1", "maze/9x9@2"], 0, 2)
    assert load_plan(path, agents=[HAIKU]).entries[0].config.effort == "low"


def test_a_mistake_in_a_flag_names_the_flag(write):
    with pytest.raises(BadInput, match=r"--mode: 'sol' is not known\. Did you mean solo"):
        load_plan(write(), modes=["sol"])


def test_a_flag_gives_the_address_of_its_providers_models_that_name_none(write):
    path = write(f'[models."openai:a"]\nbase_url = "{THERE}"', agents=["openai:a", "openai:b", HAIKU])
    plan = load_plan(path, base_urls=[f"openai={HERE}"])
    assert [entry.config.base_url for entry in plan.entries] == [THERE, HERE, ANTHROPIC.address]
    assert load_plan(write(), base_urls=[HERE]).entries[1].config.base_url == HERE


@pytest.mark.parametrize(
    ("flags", "said"),
    [
        ([HERE], "Say whose address it is"),
        ([f"antropic={HERE}"], "Did you mean anthropic"),
        (["openai="], "is empty"),
        (["openai=localhost"], "--base-url: The base URL must be"),
        ([f"openai={HERE}", f"openai={THERE}"], "several addresses"),
    ],
)
def test_an_address_is_never_guessed(write, flags, said):
    with pytest.raises(InvalidCredentials, match=said):
        load_plan(write(agents=[HAIKU, UNPRICED]), base_urls=flags)


def test_a_compatible_model_needs_an_address(write):
    with pytest.raises(BadInput, match=r'models\."compatible:small"\.base_url'):
        load_plan(write(agents=["compatible:small"]))


@pytest.mark.parametrize(
    ("flags", "providers", "setting", "trusted"),
    [
        ([], ["anthropic", "openai"], [], [False, False]),
        ([f"openai={HERE}/"], ["anthropic", "openai"], [], [False, True]),
        ([HERE], ["anthropic"], [], [True, False]),
        ([THERE], ["anthropic", "openai"], [], [False, False]),
        ([], [], [HERE], [True, True]),
    ],
)
def test_a_key_goes_only_where_the_operator_said(write, flags, providers, setting, trusted):
    tables = "".join(f'[models."{agent}"]\nbase_url = "{HERE}"\n' for agent in (HAIKU, UNPRICED))
    plan = load_plan(write(tables, agents=[HAIKU, UNPRICED]))
    ring = make_keyring(flags, providers, Settings(provider_urls=setting), KEYS)
    assert [ring.trusts(entry.config.models[0]) for entry in plan.entries] == trusted


@pytest.mark.parametrize(("cap", "each", "total"), [(5, 0.5, 1), (0.75, 0.5, 0.75), (0.3, 0.3, 0.3), (0, 0, 0)])
def test_the_most_a_sweep_can_cost_is_the_lesser_of_its_cap_and_its_runs_caps(write, capsys, cap, each, total):
    plan = load_plan(write(f'max_cost = {cap}\nmodes = ["solo", "team"]\n[limits]\nmax_cost = 0.25'))
    print_dry_run(plan, SweepOptions(), as_json=True)
    shown = json.loads(capsys.readouterr().out)
    assert (shown["runs"], shown["max_cost_usd"]) == (8, total)
    assert [entry["max_cost_usd"] for entry in shown["entries"]] == [0, 0, each, each]
    print_dry_run(plan, SweepOptions(), as_json=False)
    assert f"8 runs, which can cost at most ${total:.2f}" in capsys.readouterr().out


def test_a_model_with_no_known_price_is_bounded_by_the_caps(write, capsys):
    plan = load_plan(write("[limits]\nmax_cost = 0.25", agents=[UNPRICED]))
    print_dry_run(plan, SweepOptions(), as_json=True)
    assert json.loads(capsys.readouterr().out)["max_cost_usd"] == 0.5
    print_dry_run(plan, SweepOptions(), as_json=False)
    assert "$0.50 (assumed price)" in capsys.readouterr().out


def test_a_suite_sets_the_reply_limits(write):
    plan = load_plan(write("[limits]\nmax_reply_tokens = 64_000\nmax_explorer_reply_tokens = 4_000"))
    limits = plan.entries[0].config.limits
    assert (limits.max_reply_tokens, limits.max_explorer_reply_tokens) == (64_000, 4_000)


@pytest.mark.parametrize("name", ["quick", "standard", "hidden", "web"])
def test_the_built_in_suites_have_the_default_limits_which_suit_a_thinking_model(name):
    assert dict(read_suite((BUILT_IN / f"{name}.toml").read_bytes()).limits) == dict(RunLimits())


def test_a_model_said_to_be_free_costs_nothing_and_the_price_is_marked(write, capsys):
    plan = load_plan(write(f'[models."{UNPRICED}"]\nprice = {{ input = 0, output = 0 }}', agents=[UNPRICED]))
    print_dry_run(plan, SweepOptions(), as_json=False)
    assert "$0.00 (your price)" in capsys.readouterr().out


def test_the_quick_suite_needs_no_key_even_beside_a_folder_of_its_name(tmp_path, monkeypatch):
    (tmp_path / "quick").mkdir()
    monkeypatch.chdir(tmp_path)
    plan = load_plan("quick")
    assert {level.family for level in plan.levels} == {"sokoban", "maze", "klotski", "jigsaw", "escape"}
    assert [(one.config.agent, one.config.mode) for one in plan.entries] == [
        ("planner", mode) for mode in ("solo", "explorers", "helpers", "team")
    ]


def test_the_standard_suites_levels_cannot_change_without_its_version():
    """Add a row for a new version, and leave the old rows alone."""
    seeds = {
        1: {
            **{f"sokoban/{grade}": (1, last) for grade, last in (("easy", 7), ("medium", 7), ("hard", 6))},
            **{f"maze/{size}": (1, last) for size, last in (("9x9", 7), ("15x15", 7), ("31x31", 6))},
            **{f"klotski/{grade}": (1, last) for grade, last in (("easy", 7), ("medium", 7), ("hard", 6))},
            "jigsaw/3x3": (1, 7),
            "jigsaw/4x4": (1, 7),
            "jigsaw/4x4-blind": (8, 13),
            "klotski-cursor/easy": (11, 20),
            "jigsaw-cursor/2x2": (21, 25),
            "jigsaw-cursor/3x3": (26, 30),
        }
    }
    rooms = {1: "the-spare-key sticky-fingers the-clockwork-mouse counting-birds five-small-moons the-lantern-house"}
    seeds[2], rooms[2] = seeds[1], rooms[1]
    seeds[3] = seeds[2] | {f"escape/{grade}": (1, 6) for grade in ("easy", "medium", "hard", "mystery")}
    rooms[3] = rooms[2]
    suite = read_suite((BUILT_IN / "standard.toml").read_bytes())
    assert suite.level_names() == [
        f"{preset}@{seed}" for preset, (first, last) in seeds[suite.version].items() for seed in range(first, last + 1)
    ] + [f"escape/{name}" for name in rooms[suite.version].split()]
