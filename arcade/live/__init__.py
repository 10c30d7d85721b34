"""Worlds that are running programs, such as a web page, and the `Session` that plays them."""
