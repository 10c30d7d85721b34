"""A tab of the operator's own browser, reached through the extension."""
