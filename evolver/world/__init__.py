"""Living worlds, where warriors eat, breed and die with no fitness function. Start at engine.World."""
