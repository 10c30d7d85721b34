"""Exact solving, and the grading that is built on it."""
