import csv
import io
import shutil
from pathlib import Path

import pytest
from click.testing import CliRunner

from corehill.cli import main
from testbed import needs
from tests.support.tournaments import DUCK, DUD, IMP, bomber, bombers

MOODLE = "{}_assignsubmission_file_/{}.red".format


@pytest.fixture(autouse=True)
def in_scratch_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def submission(files):
    for name, source in files.items():
        path = Path("class", name)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(source, encoding="utf-8")


def run(options="", folder="class", exit_code=0):
    arguments = f"tournament run {folder} --rules nano --rounds 10 {options}".split()
    result = CliRunner().invoke(main, arguments, catch_exceptions=False)
    assert result.exit_code == exit_code, result.output
    return result.output


def read(name="ranking.csv"):
    return list(csv.DictReader(io.StringIO(Path(name).read_text(encoding="utf-8-sig"))))


def entrants():
    return sorted(row["entrant"] for row in read())


def test_a_broken_file_is_listed_and_stops_nothing():
    submission({"a.red": IMP, "b.red": IMP, "c.red": "jmp nowhere", "__MACOSX/._a.red": "\0"})
    output = run()
    assert [(row["entrant"], row["name"]) for row in read()] == [("a", "Imp"), ("b", "Imp")]
    for text in (output, Path("ranking.html").read_text(encoding="utf-8")):
        assert "c.red" in text
        assert "nowhere" in text


def test_a_zip_gives_what_its_folder_gives():
    submission({f"{name}/w.red": source for name, source in bombers(3).items()})
    run()
    shutil.make_archive("packed", "zip", ".", "class")
    run("--csv zip.csv", "packed.zip")
    assert read() == read("zip.csv")
    assert entrants() == ["student 00/w", "student 01/w", "student 02/w"]


def test_moodle_folders_give_the_students_names():
    owners = [("Ann Lee_1", "w"), ("Ann Lee_2", "w"), ("Zoë Ng_3", "w"), ("Bo Ek_4", "x"), ("Bo Ek_4", "y")]
    submission({MOODLE(*owner): IMP for owner in owners})
    run()
    assert entrants() == ["Ann Lee (1)", "Ann Lee (2)", "Bo Ek/x", "Bo Ek/y", "Zoë Ng"]


@pytest.mark.parametrize("folder", ["class", "packed.zip"])
def test_a_student_who_sent_no_warrior_file_is_listed(folder):
    submission({"ann_1_901_w.red": IMP, "ann_1_902_w.pdf": "", "bo_2_903_w.red": IMP, "cy_3_904_w.docx": IMP})
    shutil.make_archive("packed", "zip", ".", "class")
    output = run("--grades grades.csv", folder)
    assert "cy_3_904_w.docx does not assemble" in output
    assert [(row["entrant"], row["status"]) for row in read("grades.csv")] == [
        ("ann", "ranked"),
        ("bo", "ranked"),
        ("cy", "did not assemble"),
    ]


def test_a_misnamed_file_in_a_plain_folder_is_not_passed_over_silently():
    submission({"a/w.txt": ";redcode\n" + IMP, "b/w.red": IMP, "c/w.txt": "mvo 0, 1", "Thumbs.db": ""})
    assert ";redcode line:\n  c/w.txt\n" in run()


def test_ids_that_prove_to_be_canvass_tell_namesakes_apart():
    submission({"leeann_2_901_w.red": DUCK, "ekbo_3_902_w.red": DUD})
    Path("roster.csv").write_text("id,name\n1,Ann Lee\n2,Ann Lee\n3,Bo Ek\n")
    run("--roster roster.csv --grades grades.csv")
    assert [row["entrant"] for row in read("grades.csv")] == ["", "leeann", "ekbo"]


def test_a_student_may_send_a_file_for_each_rule_set():
    submission(
        {"ann/n.red": ";redcode-nano\n" + DUD, "ann/t.red": ";redcode-tiny\n" + DUCK, "bo/w.red": DUCK}
    )
    run("--rules tiny")
    assert [(row["entrant"], row["score_nano"], row["score_tiny"]) for row in read()] == [
        ("bo/w", "300.0", "100.0"),
        ("ann", "0.0", "100.0"),
    ]


def test_grades_are_keyed_by_id_and_list_everyone():
    submission(
        {
            "leeann_11_901_003.red": DUCK,
            "ngzoe_LATE_12_902_w.red": DUD,
            "ekbo_13_903_w.red": "oops 1 2",
            "guest_99_904_w.red": "dat 1, 1",
        }
    )
    roster = "id;name;team\n001;Ann Lee;A\n002;Zoë Ng;\n003;Cy Oh;\n004;Bo Ek;\n005;=Di Wu;A\n"
    Path("roster.csv").write_text(roster, encoding="utf-16")
    Path("duck.red").write_text(DUCK)
    Path("map.csv").write_text("file,student\nguest_99_904_w.red,guest\n")
    run(
        "--roster roster.csv --mapping map.csv --grades grades.csv "
        "--rank-marks 60 20 --threshold duck.red 100 40"
    )
    assert [
        (row["student_id"], row["student"], float(row["mark"]), row["status"]) for row in read("grades.csv")
    ] == [
        ("001", "Ann Lee", 100, "ranked"),
        ("002", "Zoë Ng", 40, "ranked"),
        ("003", "Cy Oh", 0, "sent nothing"),
        ("004", "Bo Ek", 0, "did not assemble"),
        ("005", "'=Di Wu", 100, "ranked"),
        ("", "", 40, "not on the roster"),
    ]


def test_a_file_that_fits_two_students_is_not_guessed_at():
    submission({"Ann Lee.red": IMP, "b.red": DUCK})
    Path("roster.csv").write_text("id,name\n1,Ann Lee\n2,Ann Lee\n")
    assert "Ann Lee (1) or Ann Lee (2)" in run("--roster roster.csv --grades g.csv", exit_code=1)


@pytest.mark.parametrize("format", ["round-robin", "melee", "knockout"])
def test_a_bundle_reproduces_from_the_command_line(format):
    submission({f"{name}.red": source for name, source in bombers(5).items()})
    run(f"--format {format} --heats 2 --seed 7 --bundle final.json")
    again = "tournament reproduce final.json --csv again.csv --matches matches.csv"
    assert "Reproduced" in CliRunner().invoke(main, again, catch_exceptions=False).output
    assert [row | {"file": ""} for row in read("again.csv")] == [row | {"file": ""} for row in read()]
    assert len(read("matches.csv")) == {"round-robin": 10, "melee": 2, "knockout": 14}[format]
    assert CliRunner().invoke(main, f"{again} --commitment 00").exit_code == 1


def test_the_class_report_has_no_code_errors_or_suspicions():
    submission({"a.red": bomber(4), "b.red": bomber(4), "c.red": "jmp nowhere"})
    run("--class-html class.html")
    for secret in ("ADD.AB", "nowhere", "Similar code"):
        assert secret in Path("ranking.html").read_text(encoding="utf-8")
        assert secret not in Path("class.html").read_text(encoding="utf-8")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--rules huge", "unknown rules"),
        ("--rounds 0", "rounds must be"),
        ("--format melee --heat-size 17", "do not fit"),
        ("--csv out.html", "named twice"),
        ("--roster class/a.red --grades class/a.red", "named twice"),
        ("--threshold class/bad.red 100 5", "nowhere"),
        ("", "this one has 1"),
    ],
)
def test_a_bad_request_gets_a_message(options, message):
    submission({"a.red": IMP, "bad.red": "jmp nowhere"})
    result = CliRunner().invoke(main, f"tournament run class --rules nano {options}", catch_exceptions=False)
    assert result.exit_code
    assert message in result.output
    assert not Path("ranking.csv").exists()


def test_the_report_works_offline_and_keeps_names_as_text():
    from playwright.sync_api import sync_playwright

    chromium = needs.program("chromium")
    name = "=<img src=x>[/b]\x1b[2J"
    submission({"<b>ann.red": f";name {name}\njmp 0", "bo.red": DUD, "cy.red": IMP})
    assert "\x1b" not in run()
    assert next(row["name"] for row in read() if "ann" in row["entrant"]).startswith("'=")
    with sync_playwright() as playwright:
        page = playwright.chromium.launch(executable_path=chromium).new_page()
        events = []
        page.on("pageerror", lambda error: events.append(error))
        page.on("request", lambda request: events.append(request.url))
        page.goto(url := Path("ranking.html").resolve().as_uri())
        page.fill("#find", "<IMG")
        assert page.locator("#ranking tbody tr:visible th").all_inner_texts() == ["<b>ann"]
        page.select_option("#duels select", "<b>ann")
        assert page.locator("#best li > *").all_inner_texts() == ["bo", "300"]
        assert events == [url]
