"""Every tool, in the order that players are given them."""

from arcade.agents.tools.board import Act, Drag, Finish, GiveUp, Observe, Publish
from arcade.agents.tools.executor import Role, Tool
from arcade.agents.tools.explore import Adopt, Explore, Report, Reset
from arcade.agents.tools.external import OpenBranch, ReadRules, Rewind
from arcade.agents.tools.helper import RunHelper
from arcade.agents.tools.memory import Remember
from arcade.journal.values import Mode

TOOLS: tuple[type[Tool], ...] = (
    Act,
    Drag,
    Observe,
    Publish,
    Remember,
    RunHelper,
    Explore,
    OpenBranch,
    Adopt,
    Rewind,
    ReadRules,
    Reset,
    Report,
    Finish,
    GiveUp,
)
EXTERNAL_TOOLS: tuple[type[Tool], ...] = (
    ReadRules,
    Observe,
    *(tool for tool in TOOLS if "external" in tool.roles and tool not in (ReadRules, Observe)),
)
"""Of every mode and family, since a client reads the list once. A run refuses those that it lacks."""


def tools_for(
    role: Role, mode: Mode, by_cursor: bool, checked: bool = True, keeps_memory: bool = False
) -> list[type[Tool]]:
    return [tool for tool in TOOLS if tool.is_offered(role, mode, by_cursor, checked, keeps_memory)]
