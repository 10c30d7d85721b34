"""The append-only list of events that a run is, and the database that keeps it."""
