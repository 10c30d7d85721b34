"""The built-in families, a folder for each."""
