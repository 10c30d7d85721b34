"""Jigsaws with a screen and a mouse."""
