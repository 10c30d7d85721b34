"""Step-by-step recordings of searches, for a class to watch."""
