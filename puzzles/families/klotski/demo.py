"""Klotski's searches, for a class to watch."""

from puzzles.core.world import Move
from puzzles.families.klotski.bitboard import Box, Slide
from puzzles.families.klotski.strategies import lowest_weighted_total, slide_space
from puzzles.families.klotski.world import Klotski, Position
from puzzles.teaching.demo import A_STAR, BREADTH_FIRST, DEPTH_FIRST, GREEDY, SearchDemo

WEIGHTED_A_STAR = A_STAR._replace(
    name="Weighted A*",
    idea="Like A*, but counts its guess eight times over, so it can miss the shortest.",
    order=lowest_weighted_total,
)


def demo(world: Klotski) -> SearchDemo:
    box = Box(world.helper_input(world.start))

    def moves(position: Position, slide: Slide) -> list[Move]:
        bit, path = slide
        return [f"{world.owners(position)[divmod(bit % box.size, box.width)]}:{path}"]

    return SearchDemo(
        slide_space(box),
        moves,
        guess="the red block's steps to its goal if nothing were in the way",
        algorithms=(BREADTH_FIRST, DEPTH_FIRST, GREEDY, WEIGHTED_A_STAR),
    )
