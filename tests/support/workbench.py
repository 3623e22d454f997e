"""Run the workbench's commands on files in the working directory."""

import shlex
from pathlib import Path

from click.testing import CliRunner

from corehill.cli import main

STONE = ";redcode-tiny\n;name Stone\nloop add #12, bomb\n  mov bomb, @bomb\n  jmp loop\nbomb dat #0, #0\n"
CLEAR = ";name Clear\nwipe mov 2, <-1\njmp -1\ndat 0, 0\n"
IMP = ";name Imp\nmov 0, 1\n"
OWN_RULES = "-s 8191\n-p 200\n-l 20\n"


def save(files):
    for name, text in files.items():
        Path(name).parent.mkdir(parents=True, exist_ok=True)
        Path(name).write_text(text, encoding="utf-8")


def corehill(line, exit_code=0):
    result = CliRunner().invoke(main, shlex.split(line), catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result
