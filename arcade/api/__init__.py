"""What `import arcade` offers. It leaves the caller's environment, signals, logging and event loop alone."""

from arcade.api.runs import arun, run
from arcade.api.sweeps import Sweep, asweep, sweep
from arcade.api.traces import Run, load_trace, review, verify
from arcade.errors import BadInput

__all__ = ["BadInput", "Run", "Sweep", "arun", "asweep", "load_trace", "review", "run", "sweep", "verify"]
