"""Start a server's processes, and check that they are well. Start at launcher.py."""
