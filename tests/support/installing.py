"""Install the project outside the checkout, read-only, for a user who is not root. Start at installed()."""

import os
import pwd
import shutil
import subprocess
import sys
import sysconfig
import tempfile
from contextlib import contextmanager
from dataclasses import dataclass, field
from importlib.metadata import distribution
from pathlib import Path

from packaging.requirements import Requirement

import mars
from mars.engine.cache import cache_folder

ROOT = Path(__file__).resolve().parents[2]
IS_ROOT = os.geteuid() == 0
USER = pwd.getpwnam("nobody") if IS_ROOT else pwd.getpwuid(os.geteuid())
AS_USER = {"user": USER.pw_uid, "group": USER.pw_gid, "extra_groups": []} if IS_ROOT else {}


@dataclass
class Installation:
    folder: Path
    environment: dict = field(default_factory=lambda: {"HOME": "/nonexistent", "PATH": os.defpath})

    @property
    def prefix(self):
        return self.folder / "opt"

    def options(self, environment):
        """For subprocess. Nothing of the tests' own environment is passed on."""
        return {"env": self.environment | environment, "cwd": "/", **AS_USER}

    def writable(self):
        """A new folder, such as a volume or a unit's StateDirectory."""
        folder = Path(tempfile.mkdtemp(dir=self.folder))
        os.chown(folder, USER.pw_uid, -1)
        return folder

    def warm_cache(self):
        """As after a first start, which spares the tests the compiler."""
        mars.warm_up()
        folder = self.writable()
        for kernel in Path(cache_folder()).glob("*.kernel"):
            os.chown(shutil.copy(kernel, folder), USER.pw_uid, -1)
        return folder


@contextmanager
def installed(source):
    """From a path or a URL, with no network: the pinned dependencies come from this environment."""
    # Not under pytest's folder, which only its owner may enter.
    with tempfile.TemporaryDirectory(prefix="corehill-installed-") as name:
        folder = Path(name)
        folder.chmod(0o755)
        installation = Installation(folder)
        python = _reachable_python(installation)
        _run(python, "-m", "venv", "--without-pip", installation.prefix, env=installation.environment)
        _pip("wheel", "--no-build-isolation", "--wheel-dir", folder, source)
        inside = ["--python", installation.prefix / "bin" / "python"]
        _pip("install", *folder.glob("*.whl"), before=inside, env=installation.environment)
        _run("chmod", "-R", "a+rX,a-w", installation.prefix)
        _add_dependencies(next(installation.prefix.glob("lib/*/site-packages")))
        yield installation


def _run(*command, **options):
    done = subprocess.run(command, capture_output=True, text=True, **options)
    assert done.returncode == 0, done.stdout + done.stderr


def _pip(verb, *arguments, before=(), **options):
    _run(sys.executable, "-m", "pip", *before, verb, "--no-deps", "--no-index", *arguments, **options)


def _link(source, target):
    try:
        os.link(source, target)
    except OSError:
        shutil.copy2(source, target)


def _reachable_python(installation):
    """This interpreter, or a copy if it is in a folder, such as root's home, that the user cannot enter."""
    base = Path(sys.base_prefix).resolve()
    program = Path("bin", f"python{sysconfig.get_python_version()}")
    if not IS_ROOT or all(folder.stat().st_mode & 0o001 for folder in (base, *base.parents)):
        return base / program
    copy = installation.folder / "python"
    skipped = shutil.ignore_patterns("site-packages", "test", "share", "include")
    shutil.copytree(base, copy, symlinks=True, ignore=skipped, copy_function=_link)
    installation.environment["LD_LIBRARY_PATH"] = str(copy / "lib")
    return copy / program


def _add_dependencies(site_packages):
    """Only those of a server, so that an import of a developer's tool fails."""
    site_packages.chmod(0o755)
    pins = "".join((ROOT / name).read_text() for name in ("requirements.txt", "requirements-postgresql.txt"))
    for requirement in map(Requirement, pins.splitlines()):
        if requirement.marker and not requirement.marker.evaluate():
            continue
        package = distribution(requirement.name)
        for name in {file.parts[0] for file in package.files} - {"..", "__pycache__"}:
            source, target = package.locate_file(name), site_packages / name
            if source.is_dir():
                shutil.copytree(source, target, copy_function=_link, dirs_exist_ok=True)
            else:
                _link(source, target)
    site_packages.chmod(0o555)
