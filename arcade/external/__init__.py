"""Agents that people bring: their tools, MCP, and their own leaderboard."""
