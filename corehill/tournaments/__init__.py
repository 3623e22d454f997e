"""The parts of `corehill tournament`: its files, its grading and what it shows."""
