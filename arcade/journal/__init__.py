"""The append-only list of events that a run is, and what is derived from it directly."""
