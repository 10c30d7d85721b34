"""Klotski: slide blocks until one of them reaches its goal."""
