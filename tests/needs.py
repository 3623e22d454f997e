"""What some tests need from outside the project. Without it they skip out loud, and in CI they fail."""

import json
import os
import shutil
from pathlib import Path

import pytest

REFERENCE = Path(__file__).resolve().parents[2] / "shared" / "reference"


def missing(what):
    if os.environ.get("CI"):
        pytest.fail(f"{what} is missing, and CI must run every test")
    pytest.skip(f"needs {what}")


def program(name, also_in=()):
    """The path of a program on PATH or in the folders given."""
    path = os.pathsep.join([os.environ["PATH"], *map(str, also_in)])
    return shutil.which(name, path=path) or missing(f"the program {name}")


def reference(name=""):
    """A path in the reference data beside the checkout."""
    if not REFERENCE.is_dir():
        missing("the reference data in ../shared/reference")
    return REFERENCE / name


def reference_records(name):
    return [json.loads(line) for line in reference(name).read_text(encoding="utf-8").splitlines()]
