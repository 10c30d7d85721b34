"""Runs one piece of untrusted Python. Knows nothing of puzzles."""

from sandbox.choice import ChosenSandbox, open_sandbox
from sandbox.contract import Choice, Limits, Report, Result, Sandbox, Status

__all__ = ["Choice", "ChosenSandbox", "Limits", "Report", "Result", "Sandbox", "Status", "open_sandbox"]
