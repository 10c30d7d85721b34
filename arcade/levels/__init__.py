"""Finds, stores and solves levels, off the event loop."""
