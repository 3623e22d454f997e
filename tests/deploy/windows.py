"""Run the README's first command on Windows Python, under Wine: `python -m tests.deploy.windows`.

It takes some minutes, so CI leaves it out. docs/testing.md names the programs that it needs.
"""

import os
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager
from pathlib import Path

import httpx

from testbed.processes import started
from testbed.servers import Server, wait_until

ROOT = Path(__file__).resolve().parents[2]
FOLDER = ROOT / "build" / "windows"
PYTHON, WHEELS, CHECKOUT = FOLDER / "python", FOLDER / "wheels", FOLDER / "My Corehill é"
PYTHON_VERSION = f"{sys.version_info.major}.{sys.version_info.minor}"  # so that pip picks the same pins
START_SECONDS = 900  # pip installs everything first
DWARF = ";redcode-nano\n;name Zoë\n;assert 1\nadd #4, 3\nmov 2, @2\njmp -2\ndat #0, #0\n"


def windows_path(path):
    return "Z:" + str(path).replace("/", "\\")


WINE = os.environ | {
    "WINEPREFIX": str(FOLDER / "wine"),
    "WINEDEBUG": "-all",
    # Download neither .NET nor a browser. Prefer Python's own C library, as Wine's lacks what numpy needs.
    "WINEDLLOVERRIDES": "mscoree,mshtml=;ucrtbase=native,builtin",
    "WINEPATH": f"{windows_path(PYTHON)};{windows_path(PYTHON / 'Library' / 'bin')}",
    "LC_ALL": "C.UTF-8",
    "PYTHONPATH": "",
    "PIP_NO_INDEX": "1",
    "PIP_CONSTRAINT": "",
    "PIP_FIND_LINKS": windows_path(WHEELS),
}


def wine(*command):
    """Run a Windows program in the checkout, and return what it printed."""
    pipes = {"input": b"", "stdout": subprocess.PIPE, "stderr": subprocess.STDOUT}
    done = subprocess.run(["wine", *command], env=WINE, cwd=CHECKOUT, timeout=START_SECONDS, **pipes)
    output = done.stdout.decode(errors="replace")
    assert done.returncode == 0, output
    return output


def prepare():
    """Fetch Python and the wheels with this machine's tools, so that Wine needs no network."""
    if not PYTHON.exists():
        create = ["micromamba", "create", "--yes", "--quiet", "--prefix", PYTHON, "--platform", "win-64"]
        create += ["--channel", "conda-forge", f"python={PYTHON_VERSION}"]
        subprocess.run(create, check=True, env=os.environ | {"CONDA_OVERRIDE_WIN": "10"})
    download = [sys.executable, "-m", "pip", "download", "--quiet", "--dest", WHEELS]
    pins = ["--platform", "win_amd64", "--no-deps", "--requirement", ROOT / "requirements.txt"]
    subprocess.run([*download, *pins], check=True)
    subprocess.run([*download, "hatchling", "editables", "setuptools"], check=True)  # they build wheels
    for name in subprocess.check_output(["git", "ls-files"], cwd=ROOT, text=True).splitlines():
        (CHECKOUT / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(ROOT / name, CHECKOUT / name)
    wine("winecfg", "-v", "win10")
    add_missing_library()
    # As some editors leave it.
    wine("reg", "add", r"HKCR\.js", "/v", "Content Type", "/d", "text/plain", "/f")


def add_missing_library():
    """pydantic needs Windows's ProcessPrng, which Wine 8 lacks. Forward it to Wine's other random source."""
    library = FOLDER / "wine" / "drive_c" / "windows" / "system32" / "bcryptprimitives.dll"
    if not library.exists():
        (exports := FOLDER / "exports.def").write_text("EXPORTS\nProcessPrng = advapi32.SystemFunction036\n")
        subprocess.run(["x86_64-w64-mingw32-ld", "--shared", "--entry=0", "-o", library, exports], check=True)


@contextmanager
def serving():
    """`python run.py serve`, with no data and no compiled simulator yet."""
    shutil.rmtree(FOLDER / "run", ignore_errors=True)
    (folder := FOLDER / "run").mkdir()
    WINE["MARS_CACHE_DIR"] = windows_path(folder / "cache")
    # Under Wine, Python starts only if its standard streams are pipes or a terminal.
    command = ["sh", "-c", ': | wine "$@" 2>&1 | cat', "sh", PYTHON / "python.exe", "run.py", "serve"]
    command += ["--port", "0", "--smtp-port", "0", "--data", windows_path(folder / "data")]
    with started(folder, command, env=WINE, cwd=CHECKOUT) as serve:
        try:
            deadline = time.monotonic() + START_SECONDS
            while not (found := re.search(rb"is serving (\S+) ", serve.log.read_bytes())):
                assert serve.process.poll() is None and time.monotonic() < deadline, f"see {serve.log}"
                time.sleep(1)
            with httpx.Client(base_url=found[1].decode(), timeout=60, trust_env=False) as http:
                yield Server(serve.process, str(http.base_url), http, serve.log)
        finally:
            subprocess.run(["wineserver", "--kill"], env=WINE)  # only this WINEPREFIX's programs


def check_server(server):
    scripts = re.findall(r'"(/static/[^"]+\.js)"', server.http.get("/hills/nano").text)
    types = {server.http.get(script).headers["Content-Type"] for script in scripts}
    assert types == {"text/javascript; charset=utf-8"}, types
    print("Scripts have their type.", flush=True)
    assert server.result(server.send("nano", DWARF))["status"] == "done"
    assert "Zoë" in [row["name"] for row in server.standings("nano")]
    print("A warrior was ranked.", flush=True)
    wait_until(lambda: server.http.get("/api/evolver").json().get("is_live"))
    print("The evolver reports.", flush=True)
    assert b"Traceback" not in server.log.read_bytes(), server.log


def check_mars():
    (CHECKOUT / "dwarf.red").write_text(DWARF)
    options = ["-b", "-k", "-r", "200", "-F", "4000", "dwarf.red", "dwarf.red"]
    here = [sys.executable, "-c", "from mars.cli import main; main()", *options]
    expected = subprocess.check_output(here, cwd=CHECKOUT, text=True)
    assert wine(PYTHON / "python.exe", "run.py", "mars", *options).split() == expected.split()
    print("mars gives the same score as on this machine.")


if __name__ == "__main__":
    prepare()
    with serving() as running:
        check_server(running)
    print(wine(CHECKOUT / ".venv" / "Scripts" / "python.exe", "-m", "pip", "check").strip())
    check_mars()
