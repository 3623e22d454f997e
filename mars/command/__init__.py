"""The parts of the `mars` command, which starts at mars.cli.main()."""
