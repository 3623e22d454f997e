"""`corehill world`, as a user runs it."""

import csv

import pytest
from click.testing import CliRunner

import mars
from corehill.commands.world import command
from evolver.world.folder import WorldFolder
from evolver.world.presets import PRESETS
from tests.support.worlds import IMP, NANO, SUICIDE

SMALL = "--set width=16 --set height=16 --set rounds=2 --seed 3"


def world(out, options):
    return CliRunner().invoke(command, ["--out", str(out), *options.split()], catch_exceptions=False)


def results(out):
    return {path.name: path.read_bytes() for path in out.iterdir() if path.suffix in (".csv", ".red")}


def census(out):
    return list(csv.DictReader((out / "census.csv").read_text(encoding="utf-8").splitlines()))


@pytest.mark.parametrize("preset", PRESETS)
def test_a_run_in_two_parts_writes_the_same_bytes_as_one(preset, tmp_path):
    assert "tick 1,050" in world(tmp_path / "whole", f"--preset {preset} {SMALL} --ticks 1500").stderr
    world(tmp_path / "parts", f"--preset {preset} {SMALL} --ticks 1037")
    assert census(tmp_path / "parts")[-1]["tick"] == "1037"
    assert world(tmp_path / "parts", f"--preset {preset} {SMALL} --resume --ticks 463").exit_code == 0
    assert results(tmp_path / "parts") == results(tmp_path / "whole")
    assert {row["tick"] for row in census(tmp_path / "whole")} == {str(tick) for tick in range(0, 1501, 100)}
    champion = mars.assemble((tmp_path / "whole/champion-1.red").read_bytes(), NANO)
    assert champion.name in (tmp_path / "whole/report.html").read_text(encoding="utf-8")


def test_a_killed_run_resumes_without_doubled_rows(tmp_path, monkeypatch):
    world(tmp_path / "whole", f"--preset ales {SMALL} --ticks 300")
    with monkeypatch.context() as patch, pytest.raises(MemoryError):
        patch.setattr(WorldFolder, "_write_files", lambda _: (_ for _ in ()).throw(MemoryError))
        world(tmp_path / "killed", f"--preset ales {SMALL} --ticks 200")
    world(tmp_path / "killed", "--resume --ticks 300")
    assert results(tmp_path / "killed") == results(tmp_path / "whole")


def test_founders_compete_over_a_sweep_and_their_names_stay_text(tmp_path):
    (tmp_path / "a.red").write_text(f";name =1+1 <b>[/x]\n{IMP}\n")
    (tmp_path / "b.red").write_text(f";name Lemming\n{SUICIDE}\n")
    options = f"--preset organisms {SMALL} --ticks 700 --founders {tmp_path} --set mutation_chance=0"
    assert "food_chance=0.05" in world(tmp_path / "out", f"{options} --sweep food_chance=0,0.05").stdout
    alive = [
        (row["island"], row["species"]) for row in census(tmp_path / "out")[-4:] if int(row["population"])
    ]
    assert alive == [("2", "1. =1+1 <b>[/x]")]
    assert "<b>" not in (tmp_path / "out/report.html").read_text(encoding="utf-8")


def test_extinction_ends_the_run_with_a_report(tmp_path):
    assert "All life has ended" in world(tmp_path, f"--preset organisms {SMALL} --set food_chance=0").stdout
    assert census(tmp_path)[-1]["population"] == "0" and (tmp_path / "report.html").exists()


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--preset tierra", "unknown preset 'tierra'"),
        ("--preset ales --set oxygn=3", "no setting 'oxygn'. Did you mean 'oxygen'?"),
        ("--preset apilar --set oxygen=3", "the apilar preset has no setting 'oxygen'"),
        ("--preset organisms --set food_chance=2", "food_chance cannot be '2'"),
        ("--preset organisms --set food_chance=nan", "food_chance cannot be 'nan'"),
        ("--preset organisms --set width=1.5", "width cannot be '1.5'"),
        ("--preset organisms --set rounds=0", "rounds cannot be '0'"),
        ("--preset organisms --set width", "'width' has no value"),
        ("--preset organisms --set 2.width=9", "the island in 2.width must be from 1 to 1"),
        ("--preset organisms --set islands=0", "islands must be from 1 to 64"),
        ("--preset organisms --set islands=2 --set width=1000 --set height=1000", "2,000,000 cells"),
        ("--preset organisms --sweep rounds=1,2", "rounds holds for the whole world"),
        ("--preset organisms --sweep width=8,9 --set width=7", "width is both set and swept"),
        ("--preset ales --set grazer_share=0.99", "grazer_share and hunter_share"),
        ("--preset apilar --rules 88", "the ancestor does not assemble"),
        ("--resume", "holds no world.npz"),
    ],
)
def test_a_wrong_setting_is_refused_by_name(options, message, tmp_path):
    result = world(tmp_path / "out", options)
    assert result.exit_code and message in result.stderr
    assert not (tmp_path / "out").exists()


def test_an_earlier_run_is_never_overwritten_or_changed(tmp_path):
    world(tmp_path, f"--preset ales {SMALL} --ticks 100")
    before = results(tmp_path)
    assert "Add --resume" in world(tmp_path, "--preset ales").stderr
    assert "--seed differs" in world(tmp_path, "--resume --seed 4").stderr
    assert "--set differs" in world(tmp_path, "--resume --set breath=1").stderr
    saved = tmp_path / "world.npz"
    saved.write_bytes(saved.read_bytes()[:-100])
    assert "is damaged" in world(tmp_path, "--resume").stderr
    assert results(tmp_path) == before
