from functools import reduce

from hypothesis import given
from hypothesis import strategies as st

from puzzles.plugin import IllegalMove, SearchLimits, SimpleWorld
from puzzles.simple.solver import BreadthFirstSolver

NODES = range(12)


class Graph(SimpleWorld):
    moves = tuple(map(str, NODES))

    def __init__(self, edges):
        self.edges = edges

    def next_state(self, state, move):
        if (state, int(move)) not in self.edges:
            raise IllegalMove("there is no such edge")
        return int(move)

    def solved(self, state):
        return state == 0

    def text(self, state):
        return str(state)


class Endless(Graph):
    def next_state(self, state, move):
        return state + move


@given(st.sets(st.tuples(*[st.sampled_from(NODES)] * 2), min_size=12), st.permutations(NODES), st.integers(0, 6))
def test_every_answer_is_exact_whatever_was_asked_and_cut_short_before(edges, order, nodes):
    distances = {0: 0}
    for distance in NODES:
        distances = {before: distance + 1 for before, after in edges if after in distances} | distances
    world = Graph(edges)
    solver = BreadthFirstSolver(world, "moves")
    for state in order:
        hurried = solver.solve(state, SearchLimits(nodes=nodes))
        assert not (hurried.optimal or hurried.status == "unsolvable") or hurried.length == distances.get(state)
        result = solver.solve(state, SearchLimits())
        assert (result.length, result.optimal) == (distances.get(state), state in distances)
        assert result.status == "unsolvable" or reduce(world.apply, result.moves, state) == 0


def test_an_endless_world_is_unknown_at_each_limit():
    for limits in (SearchLimits(nodes=50), SearchLimits(seconds=0.01), SearchLimits(memory_mb=1)):
        assert BreadthFirstSolver(Endless(()), "moves").solve("", limits).status == "unknown"
