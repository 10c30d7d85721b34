"""Jigsaws: put the square tiles of a photograph back in place."""
