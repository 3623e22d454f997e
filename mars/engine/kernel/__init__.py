"""The numba source of the kernel. Only mars.engine.build imports it, in a process of its own."""
