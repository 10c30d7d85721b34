"""Mazes in fog: the walls come from the secret seed, and a player knows only those that it has seen."""
