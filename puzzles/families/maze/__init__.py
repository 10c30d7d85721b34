"""Mazes: walk from the start to the exit."""
