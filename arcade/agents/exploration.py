"""What the explorers of one `explore` call share."""

from dataclasses import dataclass

from arcade.agents.clock import Clock
from arcade.agents.endings import CalledOff


@dataclass
class Exploration:
    clock: Clock
    unfinished: int
    max_parallel: int
    wait_for_all: bool
    solved_by: str | None = None
    """The first explorer whose replay solved the board."""

    def at_work(self) -> int:
        return min(self.unfinished, self.max_parallel)

    def require_open(self) -> None:
        """Before an explorer starts a turn, or pays for one."""
        if self.solved_by and not self.wait_for_all:
            raise CalledOff(self.solved_by)
