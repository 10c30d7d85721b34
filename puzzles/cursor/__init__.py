"""Playing a puzzle with a screen and a mouse."""
