"""Files that other people wrote."""

import csv
import json

import pytest

from puzzles.registry import FAMILIES
from tests.puzzles.files.samples import described, drawn, read


def test_microban_is_the_same_from_both_files_and_each_solution_replays(corpus):
    text, xml = (read((corpus / "sokoban" / name).read_bytes()) for name in ("Microban.txt", "microban.slc"))
    assert len(text.levels) == 155
    assert described(text) == described(xml)
    assert text.levels[43].title == "44 'Duh!'"
    table = csv.DictReader((corpus / "sokoban/microban-optima.csv").read_text().splitlines())
    for level, row in zip(text.levels, table, strict=True):
        world = FAMILIES["sokoban"].build(level, "")
        state = world.start
        for move in world.parse(row["a_solution"]):
            state = world.apply(state, move)
        assert world.solved(state), level.id


@pytest.mark.parametrize(
    ("name", "count"), [("boxoban-medium-valid-000.txt", 1000), ("Essai.slc", 7), ("Patera.slc", 10)]
)
def test_every_level_of_a_real_collection_loads(corpus, name, count):
    collection = read((corpus / "sokoban" / name).read_bytes())
    assert len(collection.levels) == len(collection.entries) == count


def test_outside_mazes_load(corpus):
    mazes = json.loads((corpus / "maze/maze-dataset.json").read_text())
    text = "\n".join(drawn(maze["rows"]) for maze in mazes)
    assert described(read(text)) == [{"rows": maze["rows"]} for maze in mazes]
    assert described(read(json.dumps(mazes, indent=1), "mazes.json")) == described(read(text))


def test_traditional_klotski_layouts_load_with_their_names(corpus):
    layouts = json.loads((corpus / "klotski/layouts.json").read_text())
    goal = "goal: {piece} {row} {col}"
    text = "".join(drawn(each["name"], each["rows"], goal.format(**each["goal"])) for each in layouts)
    assert [(level.title, level.description["rows"]) for level in read(text).levels] == [
        (each["name"], each["rows"]) for each in layouts
    ]
