"""Rules, levels, searches and pictures. Pure: no async, network or database."""
