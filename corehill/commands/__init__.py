"""One module for each `corehill` command, named after it and exporting it as `command`."""
