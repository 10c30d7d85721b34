"""Worlds, levels, families, workspaces and views."""
