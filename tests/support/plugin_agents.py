"""Plug-in agents for tests: a function registered in this process, or the example as an installed package."""

import sys
import tomllib
from pathlib import Path
from types import SimpleNamespace

from arcade.agents.registry import AGENTS
from tests.support.plugins import install
from tests.support.provider import Answer

EXAMPLE = Path(__file__).parents[2] / "examples" / "vote"
MODEL = "anthropic:claude-haiku-5-5"


def register(monkeypatch, function, name="mine", version="1.0"):
    """As if a package had this entry point. With None for the function, as if none had."""
    package = SimpleNamespace(name="research", version=version, files=None)
    # A top-level module, since a plug-in's version is a hash of its whole package.
    module = SimpleNamespace(__name__=Path(__file__).stem, __file__=__file__)
    monkeypatch.setitem(sys.modules, module.__name__, module)
    point = SimpleNamespace(name=name, module=module.__name__, load=lambda: function, dist=package)
    points = {name: point} if function else {}
    for attribute, value in {"_installed": points, "_loaded": {}, "_problems": {}}.items():
        monkeypatch.setitem(vars(AGENTS), attribute, value)


def install_example(folder):
    """Returns the variables with which a command finds it."""
    points = tomllib.loads((EXAMPLE / "pyproject.toml").read_text())["project"]["entry-points"]["agent_arcade.agents"]
    ((name, target),) = points.items()
    module, function = target.split(":")
    return install(folder, module, (EXAMPLE / f"{module}.py").read_text(), agents={name: function})


def samples(*plans, **options):
    """A script that answers with these plans in turn, and then begins again."""
    answers = [Answer(f"I think so.\nMOVES: {plan}", **options) for plan in plans] * 100
    return lambda _request: answers.pop(0)
