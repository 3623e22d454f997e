"""Real servers and sites to run Corehill against, shared by the tests and the benchmarks."""
