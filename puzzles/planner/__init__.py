"""The planner's searches, and how they become sandbox scripts."""
