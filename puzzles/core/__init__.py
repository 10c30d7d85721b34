"""The bottom layer: what a family implements, and the workspace that plays its worlds."""
