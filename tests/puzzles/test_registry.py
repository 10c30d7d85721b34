import subprocess
import sys
from pathlib import Path

import pytest

from puzzles.core.world import BadLevel
from puzzles.registry import find_level


@pytest.mark.parametrize(
    ("level_id", "advice"),
    [
        ("sokoban/frist-push", "Did you mean sokoban/first-push?"),
        ("Red Donkey", "Did you mean klotski/red-donkey?"),
        ("maze/gridlock", "Did you mean sokoban/gridlock?"),
        ("maze/7", "The maze levels are maze/front-door, maze/the-bend, "),
        ("", "A level is FAMILY/NAME, such as sokoban/first-push. The families are sokoban, maze, maze-fog, klotski,"),
    ],
)
def test_an_unknown_level_comes_with_advice(level_id, advice):
    with pytest.raises(BadLevel) as refused:
        find_level(level_id)
    assert str(refused.value).startswith(f"There is no level {level_id!r}. {advice}")


def test_a_path_is_not_a_level(tmp_path):
    file = tmp_path / "level.txt"
    file.write_text("#####\n#@$.#\n#####\n")
    for level_id in (str(file), f"sokoban/{file}", "sokoban/../maze/front-door", "sokoban/\0"):
        with pytest.raises(BadLevel):
            find_level(level_id)


def test_listing_levels_loads_no_imaging_library():
    code = (
        "import sys; from puzzles.registry import FAMILIES\n"
        "for family in FAMILIES.values(): family.levels()\n"
        "print(sorted({'PIL', 'numpy'} & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True, cwd=Path(__file__).parents[2]) == "[]\n"
