"""The `corehill` command line, and the launcher that starts a server."""
