"""Escape rooms: worlds that hide things, where a player must find out before it can plan."""
