"""The speed targets, each measured on loopback. See docs/speed.md."""
