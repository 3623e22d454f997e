"""From a course system's download to its gradebook, on the command line."""

import csv
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from corehill.cli import main
from tests.support.tournaments import DUCK, DUD, zipped

DOWNLOADS = Path(__file__).parent / "downloads"


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    shutil.copytree(DOWNLOADS, tmp_path, dirs_exist_ok=True)
    monkeypatch.chdir(tmp_path)


def run(name, options="", exit_code=0):
    roster = f"--roster {name}.csv" if Path(f"{name}.csv").exists() else ""
    arguments = f"tournament run {name}.zip --rules nano {roster} --grades grades.csv {options}"
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def column(heading, name="grades.csv"):
    return [row[heading] for row in csv.DictReader(Path(name).read_text(encoding="utf-8-sig").splitlines())]


def test_a_moodle_groups_number_is_not_taken_for_a_participants():
    assert "Rules: nano (-s 80 " in run("moodle-groups")
    assert column("mark") == ["100.0", "50.0", "100.0", "50.0"]
    assert column("Grade", "grades-moodle.csv") == ["100.00", "50.00", "100.00", "50.00"]


@pytest.mark.parametrize(
    ("name", "entrants"),
    [
        ("canvas-text", ["leeann", "roybob", "deecy"]),
        ("canvas-namesakes", ["leeann (4711)", "roybob", "", "leeann (4714)"]),
        ("utf8-names", ["Zoë Müller", "Ann Alder"]),
        ("cp850-names", ["Zoë Müller", "Søren Ødegård", "João Ávila"]),
        ("usernames", ["aalder", "bbirch"]),
        ("plain-txt", ["Ann Alder", "Bo Birch", "Cy Cedar"]),
    ],
)
def test_everyone_who_sent_a_warrior_is_ranked(name, entrants):
    run(name)
    assert column("entrant") == entrants
    assert column("status") == ["ranked" if entrant else "sent nothing" for entrant in entrants]


def test_whoever_gets_0_is_named():
    assert "These get 0:\n  Dee, Cy (s3): sent nothing\n" in run("canvas-namesakes")
    assert column("Core War (77)", "grades-canvas.csv")[3:] == ["0.00", "50.00"]


def test_a_file_without_an_owner_stops_the_grades_until_it_is_mapped():
    Path("class.zip").write_bytes(zipped({"1.red": DUD, "=best.red": DUCK}))
    Path("class.csv").write_text("id,name\n1,Ann Lee\n2,Bo Ek\n")
    output = run("class", exit_code=1)
    assert "=best.red fits nobody" in output
    assert "nothing so far:\n  Bo Ek (2)\n" in output
    run("class", "--mapping grades-mapping.csv", exit_code=1)
    assert not Path("grades.csv").exists()

    mapping = Path("grades-mapping.csv")
    mapping.write_bytes(mapping.read_bytes().replace(b".red,", b".red,2"))
    run("class", exit_code=1)  # forgetting the option must not wipe the teacher's answers
    run("class", "--mapping grades-mapping.csv")
    assert column("mark") == ["50.0", "100.0"]


def test_a_gradebook_that_would_not_import_is_not_written():
    assert "maximum of 100" in run("moodle-groups", "--rank-marks 120 50")
    assert "maximum of 100" in run("moodle-groups", "--rank-marks 120 50 --gradebook out.csv", exit_code=1)
    assert not any(Path(name).exists() for name in ("grades-moodle.csv", "out.csv"))


def test_fenced_code_fights_and_dropped_code_is_reported():
    files = {
        "a.red": f"Here it is:\n```redcode\n{DUCK}```\n",
        "b.red": f";redcode\n{DUD};redcode\n{DUCK}",
        "c.red": f"{DUD}end\n{DUCK}",
    }
    Path("class.zip").write_bytes(zipped(files))
    output = run("class")
    assert column("warrior")[:2] == ["Duck", "Dud"]
    for text in (output, Path("ranking.html").read_text(encoding="utf-8")):
        assert "a second ;redcode ends the warrior" in text
        assert "END on line 3 ends the warrior" in text
