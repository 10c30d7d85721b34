"""Klotski with a screen and a mouse."""
