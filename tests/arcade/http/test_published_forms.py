"""Each sample of a form that people publish, as an upload."""

from pathlib import Path

import pytest

from puzzles.files import read_collection
from puzzles.solving.check import check_moves
from tests.arcade.http.test_levels import service as service

FILES = Path(__file__).parents[2] / "fixtures" / "files"


def send(service, name):
    return service.http.post("/api/levels", content=(FILES / name).read_bytes(), params={"name": name})


@pytest.mark.parametrize(
    ("name", "family", "titles", "solution", "warning"),
    [
        ("with-solution.sok", "sokoban", ["Corridor"], "rr", ""),
        ("picture-above.sok", "sokoban", ["Kettle", "Second"], "rr", ""),
        ("question-goals.txt", "sokoban", ["Level 1"], "rr", "? as a goal"),
        ("quoted.xsb", "sokoban", ["quoted"], "r", ""),
        ("letters-sokoban.txt", "sokoban", ["letters-sokoban"], "rr", "TextArena"),
        ("plus-walls-sokoban.txt", "sokoban", ["plus-walls-sokoban"], "rr", "reasoning-gym"),
        ("maze-01.txt", "maze", ["maze-01"], "rrd", "1 was read as wall"),
        ("maze-art.txt", "maze", ["maze-art"], "rrddll", "2 moves"),
        ("maze-ab.txt", "maze", ["maze-ab"], "urru", ""),
        ("open.txt", "maze", ["open"], "rrrdd", ""),
        ("arrows-klotski.txt", "klotski", ["arrows-klotski"], "A:rrr", ""),
        ("digit-klotski.txt", "klotski", ["digit-klotski"], "A:d", "0 was read as empty"),
        ("rush-dots.txt", "klotski", ["rush-dots"], "A:ddrrrr C:ll A:uu", "all four directions"),
        ("maze.png", "jigsaw", ["maze"], "", "always becomes a jigsaw"),
        ("panorama-trailer.jpg", "jigsaw", ["panorama-trailer"], "", ""),
    ],
)
def test_a_file_gives_its_levels(service, name, family, titles, solution, warning):
    upload = send(service, name).json()
    assert (upload["family"], [level["title"] for level in upload["levels"]]) == (family, titles)
    assert (upload["problems"], upload["levels"][0]["number"]) == ([], 1)
    said = " ".join(upload["levels"][0]["warnings"])
    assert warning in said if warning else not said
    if solution:
        workspace, _ = check_moves(read_collection((FILES / name).read_bytes(), name).levels[0], solution)
        assert workspace.world.solved(workspace.state)


@pytest.mark.parametrize(
    ("name", "cause"),
    [
        ("trioban.sok", "Trioban, another game"),
        ("hexoban.sok", "hexagonal"),
        ("rush-o.txt", "Rush Hour"),
        ("rush-line.txt", "Rush Hour"),
        ("tiny.map", "Moving AI"),
        ("gnome-style.txt", "GNOME Klotski"),
    ],
)
def test_another_games_file_is_refused_by_its_name(service, name, cause):
    answer = send(service, name)
    assert answer.status_code == 400
    assert cause in answer.json()["detail"]
