"""Self-consistency: sample several plans at once, play the most common, and look again.

pip install ./examples/vote
arcade run maze/front-door --agent vote@anthropic:claude-sonnet-5-5
"""

import asyncio
import re
from collections import Counter

from arcade.agents.plugin import Game, Model

SAMPLES = 5
TASK = "Plan the next moves. End your reply with one line: MOVES: and then the moves, in the notation of the rules."


async def play(game: Game, model: Model) -> None:
    """Plays the most common of five plans."""
    if "act" not in game.tools:
        await game.give_up("This agent writes moves, and cannot drag.")
    last = "Nothing has been played yet."
    while True:  # Solving the board, or reaching a cap, ends the run.
        seen = game.observation
        prompt = f"{last}\n\n{seen.text}\n\n{TASK}"
        samples = (model.ask(prompt, system=game.rules, pictures=seen.pictures) for _ in range(SAMPLES))
        plans = [re.findall(r"^MOVES:\s*(\S.*)$", reply.text, re.MULTILINE) for reply in await asyncio.gather(*samples)]
        votes = Counter(found[-1].strip()[:2_000] for found in plans if found)
        if not votes:
            await game.give_up("No sample held a plan.")
        plan, count = votes.most_common(1)[0]
        await game.publish(f"{count} of {SAMPLES} samples agree.", f"Play {plan}")
        last = f"You played {plan}. {(await game.act(plan)).text}"
