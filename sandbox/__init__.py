"""Runs one piece of untrusted Python. Knows nothing of puzzles."""
