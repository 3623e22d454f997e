"""The simulator: its kernel, and the code that compiles, caches and calls it. Start at jobs.run()."""
