"""The speed targets, each measured on loopback. See benchmarks/README.md."""
