"""What `import arcade` offers. It leaves the caller's environment, signals, logging and event loop alone."""

from arcade.api.data import failures, tables, training
from arcade.api.runs import arun, run
from arcade.api.sweeps import Sweep, asweep, sweep
from arcade.api.traces import Run, load_trace, review, verify
from arcade.errors import BadInput
from arcade.sweeps.data.failures import FailureReport

__all__ = [
    "BadInput",
    "FailureReport",
    "Run",
    "Sweep",
    "arun",
    "asweep",
    "failures",
    "load_trace",
    "review",
    "run",
    "sweep",
    "tables",
    "training",
    "verify",
]
