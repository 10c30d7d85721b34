"""Who plays each branch of a run."""

from typing import NamedTuple

from arcade.journal.events import RunStarted
from arcade.journal.values import LEAD, Effort, RoleName, split_agent
from arcade.sweeps.suite.traits import endpoint_of


class Player(NamedTuple):
    """The model that plays a branch, if one does."""

    provider: str | None = None
    model: str | None = None
    endpoint: str | None = None
    effort: Effort | None = None
    temperature: float | None = None
    top_p: float | None = None


def player_of(started: RunStarted, branch: str) -> Player:
    if (role := started.roles.of(branch)) is None:
        return Player()
    agent, address = (role.agent, role.base_url) if role.agent else (started.agent, started.base_url)
    sampling = dict(role.sampling or ())
    return Player(split_agent(agent).provider, role.model, endpoint_of(address), role.effort, **sampling)


def role_of(branch: str) -> RoleName:
    return "lead" if branch == LEAD else "explorer"
