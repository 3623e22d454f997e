"""docs/players.md shows what the commands print."""

import re
import shutil
from pathlib import Path

import pytest

from tests.support.workbench import corehill

ROOT = Path(__file__).parents[3]
VERSIONS = ROOT / "docs/guide"
GUIDE = (ROOT / "docs/players.md").read_text(encoding="utf-8")
STEPS = re.findall(r"^\$ corehill ([^\n]+)\n(.*?)(?=^\$ |^```)", GUIDE, re.MULTILINE | re.DOTALL)


@pytest.mark.parametrize(("command", "shown"), STEPS, ids=[command for command, _ in STEPS])
def test_a_step_prints_what_the_guide_shows(command, shown, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    for version in VERSIONS.iterdir():
        if f"--out {version.name}" not in command:
            shutil.copy(version, tmp_path)
    for folder in re.search(r"starters/\{(.*)\}", GUIDE)[1].split(","):
        shutil.copytree(ROOT / "hill/koth/starters" / folder, tmp_path / "rivals" / folder)
    rest = corehill(command).output
    for part in shown.split("...\n"):
        assert part in rest
        rest = rest[rest.index(part) + len(part) :]
    assert Path("v4.red").read_text() == (VERSIONS / "v4.red").read_text()


def test_the_guide_has_its_steps_and_quotes_the_versions():
    assert {command.split()[0] for command, _ in STEPS} == {"bench", "explain", "trace", "optimize"}
    sources = [version.read_text() for version in VERSIONS.iterdir()]
    for quoted in re.findall(r"```redcode\n(.*?)```", GUIDE, re.DOTALL):
        assert any(quoted in source for source in sources)
