"""Tries a real provider, for a few cents at most, through the code that runs use."""
