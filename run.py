"""Run Corehill from a checkout with nothing but Python.

    python3 run.py serve [OPTIONS]    start the server; every other `corehill` command works too
    python3 run.py mars [OPTIONS]     the simulator's command
    python3 run.py test [OPTIONS]     the tests, with pytest's options
    python3 run.py lint               ruff, mypy and import-linter
    python3 run.py bench [NAME ...]   every benchmark, or one with its options

The first call installs the pinned dependencies in .venv.
"""

import hashlib
import os
import signal
import subprocess
import sys
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")
LINTERS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])


def install(requirements: str) -> None:
    """Install one file of pins and the project, unless nothing has changed since the last time."""
    pins = (ROOT / requirements).read_bytes() + (ROOT / "pyproject.toml").read_bytes()
    stamp = VENV / f"installed-{hashlib.sha256(pins + os.fsencode(ROOT)).hexdigest()[:16]}"
    if stamp.exists():
        return
    print(f"Installing {requirements} in {VENV}. This happens once.", file=sys.stderr)
    pip = [PYTHON, "-m", "pip", "install", "--quiet", "--disable-pip-version-check", "--no-deps"]
    try:
        subprocess.run([sys.executable, "-m", "venv", str(VENV)], check=True)
        subprocess.run([*pip, "--requirement", str(ROOT / requirements), "--editable", str(ROOT)], check=True)
    except subprocess.CalledProcessError:
        sys.exit("The installation failed. The lines above say why.")
    stamp.touch()


def become(tool: str, arguments: list[str]) -> None:
    """Hand this process to a tool, so that signals and the exit status are the tool's own."""
    command = [str(SCRIPTS / tool), *arguments]
    if os.name == "nt":  # Windows has no exec: there the console sends Ctrl-C to the child too
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if sys.version_info < (3, 11):  # noqa: UP036
        sys.exit("Corehill needs Python 3.11 or newer.")
    if not arguments:
        sys.exit(__doc__)
    install("requirements.txt")
    if arguments[0] in ("test", "lint", "bench"):
        install("requirements-dev.txt")
        os.chdir(ROOT)
    if arguments[0] == "lint":
        sys.exit(max(subprocess.call([str(SCRIPTS / tool), *options]) for tool, *options in LINTERS))
    if arguments[0] == "test":
        become("pytest", ["--numprocesses=auto", "--maxprocesses=4", "--dist=worksteal", *arguments[1:]])
    if arguments[0] == "bench":
        install("requirements-bench.txt")
        become("python", ["-m", ".".join(["benchmarks", *arguments[1:2]]), *arguments[2:]])
    if arguments[0] == "mars":
        become("mars", arguments[1:])
    become("corehill", arguments)


if __name__ == "__main__":
    main(sys.argv[1:])
