"""Reviews a finished run as a chess engine reviews a game."""
