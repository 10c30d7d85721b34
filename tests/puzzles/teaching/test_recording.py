import re
from pathlib import Path

import pytest

from puzzles.core.world import Level
from puzzles.families.sokoban.solver.bitboard import Floor
from puzzles.families.sokoban.solver.deadlocks import Deadlocks
from puzzles.registry import FAMILIES, find_level
from puzzles.teaching import recording
from puzzles.teaching.recording import compare
from tests.puzzles.playing import build_world, output, play

LESSON = Path(__file__).parents[3] / "docs" / "teaching.md"


def drawn(family, *rows):
    return Level(f"{family}/drawn", family, "Drawn", "", {"rows": list(rows)})


def positions(comparison, search):
    """Each node's pieces, rebuilt as the page does it."""
    found = []
    for node in search.nodes:
        found.append((comparison.scene["pieces"] if node.parent is None else found[node.parent]) | node.pieces)
    return found


@pytest.mark.parametrize("level_id", ["maze/two-plazas", "sokoban/three-in-a-row", "klotski/elbow-room"])
def test_a_recording_has_the_count_and_the_plan_of_the_planners_own_script(level_id):
    world, comparison = build_world(level_id), compare(find_level(level_id))
    scripts = {one.name: one for one in FAMILIES[level_id.partition("/")[0]].strategies()}
    for search in comparison.searches:
        moves = [step.move for step in search.plan]
        end = play(world, world.format_moves(moves))
        assert world.solved(end)
        assert positions(comparison, search)[search.visits[-1]] == world.scene(end)["pieces"]
        # The planner's breadth-first search of Sokoban goes by steps, not pushes.
        if (comparison.metric, search.key) != ("pushes", "breadth-first"):
            searched, *_, offered = output(scripts[search.name], world.helper_input(world.start)).splitlines()
            assert searched == f"Searched {len(search.visits):,} positions."
            assert world.parse(offered.removeprefix("moves:")) == moves


def test_a_mazes_frontier_is_always_the_unvisited_cells_beside_visited_ones():
    comparison = compare(find_level("maze/courtyard"))
    grid = comparison.scene["grid"]
    assert any(node.replaces for node in comparison.searches[1].nodes)
    for search in comparison.searches:
        cells = [tuple(pieces["player"]) for pieces in positions(comparison, search)]
        for step in range(1, len(search.visits)):
            done = set(search.visits[:step])
            joined = {number for number, node in enumerate(search.nodes) if node.parent in done}
            waiting = joined - done - {search.nodes[number].replaces for number in joined}
            seen = {cells[number] for number in done}
            beside = {cell for r, c in seen for cell in ((r - 1, c), (r + 1, c), (r, c - 1), (r, c + 1))}
            assert sorted(cells[one] for one in waiting) == sorted(
                (r, c) for r, c in beside - seen if grid[r][c] != "#"
            )


def test_dead_squares_are_the_exact_solvers_and_only_an_unpruned_search_goes_there():
    level = find_level("sokoban/wrong-way-first")
    pruned, unpruned = compare(level), compare(level, prune=False)
    floor = Floor(pruned.scene["grid"], lambda: None)
    assert floor.pack(map(tuple, pruned.dead)) == floor.cells & ~Deadlocks(floor).live
    for comparison, goes_there in (pruned, False), (unpruned, True):
        for search in comparison.searches:
            on_dead = [
                any(cell in pruned.dead for piece, cell in pieces.items() if piece != "player")
                for pieces in positions(comparison, search)
            ]
            assert [node.lost for node in search.nodes] == on_dead
            assert any(on_dead) == goes_there


def test_a_search_stops_at_the_budget_and_then_proves_no_par(monkeypatch):
    monkeypatch.setattr(recording, "BUDGET", 30)
    monkeypatch.setattr(recording, "LONGEST_PLAYED", 5)
    comparison = compare(drawn("maze", "S      ", *[" " * 7] * 5, "      E"))
    flood, _, greedy, _ = comparison.searches
    assert (flood.status, flood.length, len(flood.nodes)) == ("out_of_budget", None, 30)
    assert (greedy.status, greedy.length, greedy.plan, comparison.par) == ("solved", 12, None, None)


def test_a_lost_board_is_unsolvable_and_a_solved_one_takes_no_pushes():
    assert {search.status for search in compare(drawn("maze", "S #E")).searches} == {"unsolvable"}
    solved = compare(drawn("sokoban", "####", "#@*#", "####"))
    assert (solved.par, [search.plan for search in solved.searches]) == (0, [[]] * 4)


def test_the_lesson_gives_the_counts_that_the_class_will_see():
    rows = re.findall(r"^\| `(\w+/\S+)`(, not skipping)? \| (.+) \|$", LESSON.read_text(), re.MULTILINE)
    assert len(rows) == 4
    for level_id, careless, counts in rows:
        searches = compare(find_level(level_id), prune=not careless).searches
        assert counts == " | ".join(f"{len(search.visits):,} → {search.length}" for search in searches)
    assert set(re.findall(r"teach\?level=([^&)]+)", LESSON.read_text())) == {level_id for level_id, *_ in rows}
