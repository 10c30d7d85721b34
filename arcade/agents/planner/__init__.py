"""The built-in agent that searches, and calls no model."""
