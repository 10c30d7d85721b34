"""What seeded level generators share."""
