from corehill.cli import main

main(prog_name="corehill")
