import json
import re
import signal
import subprocess
import sys
import time

import pytest
from click.testing import CliRunner

import mars
from corehill.cli import main
from tests.support.evolver import NANO, OPPONENTS, STONE


@pytest.fixture
def rivals(tmp_path):
    folder = tmp_path / "rivals"
    folder.mkdir()
    for name, source in OPPONENTS.items():
        (folder / f"{name}.red").write_text(source)
    return folder


def corehill(*arguments):
    return CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)


def evolve(out, *more):
    return corehill("evolve", "--rules", "nano", "--seed", 7, "--out", out, *more)


def test_a_broken_opponent_is_named_and_the_run_goes_on(rivals, tmp_path):
    (rivals / "broken.red").write_text("mov nowhere, 1\n")
    result = evolve(tmp_path / "out", "--opponents", rivals, "--generations", 2)
    assert result.exit_code == 0
    assert "broken.red" in result.stderr
    assert mars.assemble((tmp_path / "out/best.red").read_text(), NANO).name.startswith("Bred nano")
    assert "<svg" in (tmp_path / "out/report.html").read_text()


def test_resuming_gives_the_same_warrior_as_one_run(tmp_path):
    evolve(tmp_path / "whole", "--generations", 6)
    evolve(tmp_path / "parts", "--generations", 2)
    assert evolve(tmp_path / "parts", "--generations", 4, "--resume").exit_code == 0
    assert (tmp_path / "parts/best.red").read_text() == (tmp_path / "whole/best.red").read_text()


def test_an_earlier_run_is_neither_overwritten_nor_resumed_with_other_settings(rivals, tmp_path):
    evolve(tmp_path, "--generations", 1)
    saved = (tmp_path / "checkpoint.json").read_bytes()
    assert "--resume" in evolve(tmp_path, "--generations", 1).stderr
    assert "--opponents differs" in evolve(tmp_path, "--resume", "--opponents", rivals).stderr
    assert (tmp_path / "checkpoint.json").read_bytes() == saved


@pytest.mark.parametrize(
    ("options", "ties"), [((), ["270"]), (("--formula", "3-S"), ["150"]), (("--formula", "(W*W-1)/S"), [])]
)
def test_a_melee_values_staying_alive_unless_a_formula_is_given(options, ties, rivals, tmp_path):
    melee = "evolve", "--rules", "94m", "--max-cycles", 100, "--no-templates", "--generations", 1, *options
    for more in (("--opponents", rivals), ("--resume",)):
        result = corehill(*melee, "--out", tmp_path / "out", *more)
        assert (result.exit_code, re.findall(r"tying them (\d+)", result.stdout)) == (0, ties)


def test_a_run_writes_its_families_and_names_them(tmp_path):
    output = evolve(tmp_path, "--generations", 2).stdout
    files = list((tmp_path / "families").iterdir())
    assert sum(f"  {file.stem}\n" in output for file in files) == min(len(files), 8)
    best = mars.assemble((tmp_path / "best.red").read_text(), NANO)
    assert best.code in [mars.assemble(file.read_text(), NANO).code for file in files]


@pytest.mark.parametrize("more", [[], ["--resume"]])
def test_a_users_own_families_folder_is_refused(tmp_path, more):
    (tmp_path / "families").mkdir()
    (tmp_path / "families/mine.red").write_text("mov 0, 1")
    assert "families was not written by a run" in evolve(tmp_path, "--generations", 1, *more).stderr
    assert [path.name for path in tmp_path.rglob("*")] == ["families", "mine.red"]


def test_a_damaged_checkpoint_is_refused(tmp_path):
    (tmp_path / "checkpoint.json").write_text('{"version": 2')
    result = corehill("evolve", "--out", tmp_path, "--resume")
    assert result.exit_code == 1
    assert "is not a checkpoint" in result.stderr


def test_a_run_stops_on_time(tmp_path):
    assert "Finished" in evolve(tmp_path, "--minutes", 0.005).stdout


def test_ctrl_c_keeps_the_best(tmp_path):
    command = [sys.executable, "-m", "corehill", "evolve", "--rules", "nano", "--out", tmp_path]
    with subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True) as process:
        while process.poll() is None and not (tmp_path / "best.red").exists():
            time.sleep(0.05)
        process.send_signal(signal.SIGINT)
        assert "Interrupted" in process.communicate(timeout=60)[0]
    score = json.loads((tmp_path / "checkpoint.json").read_text())["champion"][0][2]
    assert f"{score:.1f} points" in (tmp_path / "best.red").read_text()


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8", "\n"), ("utf-16", "\r\n"), ("utf-8-sig", "\r")])
def test_optimize_changes_only_the_marked_number(rivals, tmp_path, encoding, newline):
    file = tmp_path / "pebble.red"
    file.write_text(STONE, encoding=encoding, newline=newline)
    options = ["--rules", "nano", "--opponents", rivals, "--generations", 3, "--seed", 1]
    result = corehill("optimize", file, *options)
    step = mars.assemble(result.stdout, NANO).code[0].a
    assert f"step: 40 -> {step}" in result.stderr
    assert result.stdout.splitlines() == STONE.replace("40", str(step)).splitlines()


def test_optimize_explains_the_mark_and_leaves_the_file_alone(tmp_path):
    file = tmp_path / "imp.red"
    file.write_text(OPPONENTS["imp"])
    result = corehill("optimize", file, "--rules", "nano", "--out", file)
    assert "; tune" in result.stderr
    assert file.read_text() == OPPONENTS["imp"]
