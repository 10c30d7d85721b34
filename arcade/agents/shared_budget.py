"""Whoever pays for a run along with others, and so has a say in each model call."""

from arcade.agents.endings import Ending, RunEnding


class SharedBudget:
    """That of a run on its own, which allows everything. Waits for it are not charged to the agent's clock."""

    async def wait_for_turn(self) -> None:
        """Until the provider may be called."""

    async def hold_off(self, seconds: float) -> None:
        """The provider is busy, for the other runs too."""

    async def grant(self, held: float, least: float, most: float, *, calling: bool) -> float | None:
        """Dollars for one more call, beyond those `held`. None means to ask again.

        `calling` says that some of what is held may yet come back. Raises `withdraw()` when no money is left.
        """
        return most

    def withdraw(self) -> Ending:
        """End the whole run, whichever branch asks."""
        return RunEnding("stopped", "service", "There is no money left for this run.")
