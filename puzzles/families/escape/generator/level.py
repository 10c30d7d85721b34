"""One try at a fresh level. It is kept only if it is valid, fair and finishable, with a par in its preset's band."""

from dataclasses import replace

from puzzles.core.blobs import Document
from puzzles.core.solver import SearchLimits
from puzzles.core.world import Level
from puzzles.families.escape.generator.author import Author
from puzzles.families.escape.generator.difficulties import Difficulty
from puzzles.families.escape.generator.fairness import unfairness
from puzzles.families.escape.generator.texts import SETTINGS, setting
from puzzles.families.escape.generator.writer import DoesNotFit
from puzzles.families.escape.loading import read_scenario
from puzzles.families.escape.proof import prove
from puzzles.generation import SeededRandom

PROOF = SearchLimits()
"""No limit of time, which would make a level depend on the machine. These maps have a few hundred positions."""


def attempt(difficulty: Difficulty, seed: int, level_id: str, rng: SeededRandom) -> Level | None:
    try:
        # By the seed, so that a range of seeds has every setting equally often.
        written, riddles = Author(difficulty, setting(SETTINGS[seed % len(SETTINGS)]), rng).write()
    except DoesNotFit:
        return None
    document = Document.of(written)
    scenario = read_scenario(document.data)
    level = Level(
        level_id, "escape", f"{scenario.title} #{seed}", written["blurb"], {"scenario": document.hash}, (document,)
    )
    proof = prove(level, PROOF)
    if proof.unseen or len(proof.solution) not in difficulty.par or any(unfairness(scenario, riddles)):
        return None
    return replace(level, par={"moves": len(proof.solution)})
