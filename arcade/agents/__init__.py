"""The players, their tools, and the one loop that joins them."""
