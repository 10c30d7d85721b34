"""Finds, keeps and measures levels, off the event loop."""
