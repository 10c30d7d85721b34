"""Exact solving, and the grading that rests on it."""
