"""What run.py installs, and for which Python."""

import tomllib

import pytest
from packaging.requirements import Requirement

import run
from tests.support.installing import ROOT


@pytest.mark.parametrize(
    ("build", "machine", "version", "advice"),
    [
        ("linux-x86_64", "x86_64", (3, 10), "3.11 or newer"),
        ("win32", "AMD64", (3, 13), "64-bit"),
        ("win-arm64", "ARM64", (3, 11), "3.12 or newer"),
        ("macosx-10.15-universal2", "x86_64", (3, 14), "Intel Mac"),
        ("macosx-10.15-universal2", "x86_64", (3, 13), None),
        ("macosx-10.15-universal2", "arm64", (3, 14), None),
        ("win-amd64", "ARM64", (3, 11), None),
    ],
)
def test_a_python_without_wheels_is_told_so(build, machine, version, advice):
    problem = run.python_problem(build, machine, version)
    assert advice in problem if advice else not problem


@pytest.mark.parametrize(
    ("url", "command", "is_wanted"),
    [("", "serve", False), ("postgres://db/hill", "serve", True), ("", "test", True)],
)
def test_postgresqls_driver_is_installed_only_where_it_is_used(monkeypatch, url, command, is_wanted):
    installed = []
    monkeypatch.chdir(ROOT)
    monkeypatch.setenv("COREHILL_DATABASE_URL", url)
    monkeypatch.setattr(run, "install", installed.append)
    monkeypatch.setattr(run, "become", lambda *_: None)
    run.main([command])
    assert any("psycopg" in (ROOT / name).read_text() for name in installed) == is_wanted


@pytest.mark.parametrize("python", ["3.11.7", "3.13.0"])
@pytest.mark.parametrize(
    ("system", "machine"),
    [("linux", "x86_64"), ("darwin", "x86_64"), ("darwin", "arm64"), ("win32", "AMD64")],
)
def test_each_machine_has_one_pin_for_each_dependency(system, machine, python):
    there = {"sys_platform": system, "platform_machine": machine, "python_full_version": python}

    def applying(lines):
        return [each for each in map(Requirement, lines) if not each.marker or each.marker.evaluate(there)]

    pins = applying((ROOT / "requirements.txt").read_text().splitlines())
    for wanted in applying(tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"]):
        [[pinned]] = [pin.specifier for pin in pins if pin.name == wanted.name]
        assert pinned.version in wanted.specifier, wanted
