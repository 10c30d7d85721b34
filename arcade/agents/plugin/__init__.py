"""What the author of an agent plug-in may import, for type annotations and pictures. The rest is private."""

from arcade.agents.plugin.handles import Game, Model, Reply, Report, Result
from puzzles.core.blobs import Picture
from puzzles.core.world import Observation

__all__ = ["Game", "Model", "Observation", "Picture", "Reply", "Report", "Result"]
