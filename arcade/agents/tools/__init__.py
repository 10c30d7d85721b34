"""The tools that players call."""
