"""What a `SimpleWorld` gets for nothing: a notation, a solver, the planner's searches and a `Family`."""
