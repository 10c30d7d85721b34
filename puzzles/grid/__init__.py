"""What grid puzzles share: cells, step notation and drawing."""
