"""Finished runs as self-contained files: reading, replaying, verifying, importing and exporting them."""
