"""A sweep or a run as data: tidy tables, training conversations, and the count of its failures."""
