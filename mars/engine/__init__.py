"""The simulator's compiled kernel, and what builds, caches and drives it. Start at jobs.run()."""
