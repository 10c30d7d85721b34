"""The Tower of Hanoi, as a family for Agent Arcade.

pip install ./examples/hanoi
arcade run hanoi/three-disks --agent planner
"""

from itertools import permutations

from puzzles.plugin import BadLevel, IllegalMove, LevelSpec, SeededRandom, SimpleWorld, simple_family

RULES = """
    Move every disk to peg C. Fewer moves are better.

    There are three pegs: A, B and C. Disks are numbered by size, and 1 is the smallest. A move takes the top disk of
    one peg and puts it on another. A disk may never lie on a smaller one.

    Write a move as two pegs: "A>C" moves the top disk of A to C. Separate moves with spaces: "A>B A>C B>C".
"""
PEGS = "ABC"
MAX_DISKS = 10

State = str
"""The peg of each disk, smallest first: "BAA" has disk 1 on B, and disks 2 and 3 on A."""


class Hanoi(SimpleWorld[State]):
    moves = tuple(f"{source}>{target}" for source, target in permutations(PEGS, 2))

    def __init__(self, disks: State) -> None:
        if not (isinstance(disks, str) and 1 <= len(disks) <= MAX_DISKS and set(disks) <= set(PEGS)):
            raise BadLevel(f"A level has 1 to {MAX_DISKS} disks, each on peg A, B or C.")
        self.start = disks

    def next_state(self, state: State, move: str) -> State:
        source, target = move.split(">")
        if source not in state:
            raise IllegalMove(f"peg {source} is empty")
        # The first disk that is on a peg is its smallest, and so its top one.
        moved, covered = state.find(source), state.find(target)
        if 0 <= covered < moved:
            raise IllegalMove(f"disk {moved + 1} cannot lie on the smaller disk {covered + 1}")
        return state.replace(source, target, 1)

    def solved(self, state: State) -> bool:
        return set(state) == {"C"}

    def text(self, state: State) -> str:
        width = 2 * len(state) + 3
        columns = []
        for peg in PEGS:
            disks = [f"{'=' * size}{size}{'=' * size}" for size, on in enumerate(state, 1) if on == peg]
            rows = ["|"] * (len(state) + 1 - len(disks)) + disks + ["-" * width, peg]
            columns.append([row.center(width) for row in rows])
        return "\n".join(" ".join(row).rstrip() for row in zip(*columns, strict=True))


def scattered(rng: SeededRandom) -> dict[str, State]:
    """Five disks, each on any peg."""
    return {"disks": "".join(rng.pick(PEGS) for _ in range(5))}


HANOI = simple_family(
    name="hanoi",
    title="Hanoi",
    rules=RULES,
    world=Hanoi,
    levels={
        "two-disks": LevelSpec({"disks": "AA"}, blurb="The small disk must step aside first.", par=3),
        "three-disks": LevelSpec({"disks": "AAA"}, blurb="The two-disk puzzle, twice.", par=7),
        "interrupted": LevelSpec({"disks": "CABA"}, blurb="Somebody began, and began badly.", par=10),
        "five-disks": LevelSpec({"disks": "AAAAA"}, blurb="Too long to see at a glance.", par=31),
        "seven-disks": LevelSpec({"disks": "AAAAAAA"}, blurb="One slip costs many moves.", par=127),
    },
    presets={"scattered": scattered},
)
