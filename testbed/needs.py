"""Find what some tests need from outside the project, or skip them with a message that says what is missing.

In CI a missing program fails the test instead. The warrior archive is optional there too.
"""

import json
import os
import shutil
from pathlib import Path

import pytest

# Made absolute now, because tests change the working directory.
ARCHIVE = Path(os.environ["COREWAR_ARCHIVE"]).resolve() if os.environ.get("COREWAR_ARCHIVE") else None


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI must run every test")
    pytest.skip(f"needs {what}")


def program(name, also_in=()):
    """The path of a program on PATH or in the folders given."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    return shutil.which(name, path=path) or missing(f"the program {name}")


def reference(name=""):
    """A path in the warrior archive, which is the folder that COREWAR_ARCHIVE names."""
    if ARCHIVE is None:
        pytest.skip("needs the optional warrior archive: set COREWAR_ARCHIVE to its folder")
    if not (ARCHIVE / name).exists():
        pytest.fail(f"COREWAR_ARCHIVE is set, but {ARCHIVE / name} does not exist")
    return ARCHIVE / name


def reference_records(name):
    """The records of one of the archive's .jsonl files."""
    return [json.loads(line) for line in reference(name).read_text(encoding="utf-8").splitlines()]
