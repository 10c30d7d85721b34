"""Plays a sweep's trials under its shared cap and rate limits."""
