"""The manual, and the programs that generate its reference and the page's types."""
