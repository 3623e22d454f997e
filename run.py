"""Run Corehill from a checkout with nothing but Python.

    python3 run.py serve [OPTIONS]    start the server; every other `corehill` command works too
    python3 run.py mars [OPTIONS]     the simulator's command
    python3 run.py test [OPTIONS]     the tests, with pytest's options
    python3 run.py lint               ruff, mypy and import-linter
    python3 run.py bench [NAME ...]   every benchmark, or one with its options

The first call installs the pinned dependencies in .venv. PostgreSQL's driver follows when it is first needed.
"""

import hashlib
import os
import platform
import signal
import subprocess
import sys
import sysconfig
from pathlib import Path

ROOT = Path(__file__).resolve().parent
VENV = ROOT / ".venv"
SCRIPTS = VENV / ("Scripts" if os.name == "nt" else "bin")
PYTHON = str(SCRIPTS / "python")
LINTERS = (["ruff", "check", "."], ["ruff", "format", "--check", "."], ["mypy"], ["lint-imports"])


def python_problem(build: str, machine: str, version: tuple[int, int]) -> str:
    """Why this Python will not do, or "". For some, numba has no wheel, and pip would fail obscurely."""
    if version < (3, 11):
        return "Corehill needs Python 3.11 or newer."
    if build == "win32":
        return "Corehill needs a 64-bit Python, and this one is 32-bit."
    if build == "win-arm64" and version < (3, 12):
        return "On Windows on ARM, Corehill needs Python 3.12 or newer."
    if build.startswith("macosx") and machine == "x86_64" and version > (3, 13):
        return "On an Intel Mac, Corehill needs Python 3.11, 3.12 or 3.13."
    return ""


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
    # Python 3.11 on Windows misreads accents in the path that pip wrote. A relative path has none.
    for link in VENV.glob("Lib/site-packages/*corehill*.pth"):
        link.write_text(os.path.relpath(ROOT, link.parent))
    stamp.touch()


def become(tool: str, arguments: list[str]) -> None:
    """Hand this process to a tool, so that signals and the exit status are the tool's own."""
    command = [str(SCRIPTS / tool), *arguments]
    if os.name == "nt":  # Windows has no exec: there the console sends Ctrl-C to the child too
        signal.signal(signal.SIGINT, lambda *_: None)
        sys.exit(subprocess.call(command))
    os.execv(command[0], command)


def main(arguments: list[str]) -> None:
    if problem := python_problem(sysconfig.get_platform(), platform.machine(), sys.version_info[:2]):
        sys.exit(problem)
    if not arguments:
        sys.exit(__doc__)
    install("requirements.txt")
    is_developing = arguments[0] in ("test", "lint", "bench")
    if is_developing or os.environ.get("COREHILL_DATABASE_URL", "").startswith("postgres"):
        install("requirements-postgresql.txt")
    if is_developing:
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
