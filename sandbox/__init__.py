"""Runs one piece of untrusted Python. Knows nothing of puzzles."""

from sandbox.protocol import Choice, Limits, Report, Result, Sandbox, Status
from sandbox.select import ChosenSandbox, open_sandbox

__all__ = ["Choice", "ChosenSandbox", "Limits", "Report", "Result", "Sandbox", "Status", "open_sandbox"]
