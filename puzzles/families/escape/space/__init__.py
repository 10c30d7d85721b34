"""Any escape room with space added: a player has a position and a heading, and must be near a thing to use it."""
