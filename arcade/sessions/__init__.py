"""What a branch plays on: a board that can be stepped, observed, copied and closed."""
