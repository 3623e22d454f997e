import csv
import io
import json
import re
import shlex
import shutil
import subprocess
import sys

import pytest

import mars
from testbed.servers import running_server
from tests.support.workbench import CLEAR, IMP, OWN_RULES, STONE, corehill, save


@pytest.fixture(autouse=True)
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    save({"stone.red": STONE, "own.opt": OWN_RULES, "foes/clears/a.red": CLEAR, "foes/imps/b.red": IMP})
    save({"foes/imps/c.red": IMP.replace("Imp", "=Ïmp\x1b[2J") + "dat 1", "foes/loose.red": "jmp 0"})


def bench(options="", folder="foes"):
    return json.loads(corehill(f"bench stone.red {folder} --format json {options}").stdout)


def test_json_has_a_subtotal_for_each_subfolder_and_style():
    result = bench("--rounds 50")
    rows = {row["file"]: row for row in result["opponents"]}
    assert (result["rules"]["name"], result["margin"] > 0, "difference" in result) == ("tiny", True, False)
    assert result["score"] == pytest.approx(sum(row["score"] for row in rows.values()) / 4)
    assert {group["name"]: group["score"] for group in result["groups"]} == {
        "clears": rows["clears/a.red"]["score"],
        "imps": (rows["imps/b.red"]["score"] + rows["imps/c.red"]["score"]) / 2,
    }
    assert {each["name"]: each["opponents"] for each in result["styles"]} == {
        "clear": 1,
        "imp": 2,
        "other": 1,
    }


def test_a_zip_of_the_folder_gives_the_same_groups():
    shutil.make_archive("foes", "zip", ".", "foes")
    assert bench("--rounds 20", "foes.zip")["groups"] == bench("--rounds 20")["groups"]


def test_each_row_is_reproduced_from_what_the_table_shows():
    table = corehill("bench stone.red foes --rounds 30 --formula '7 / S'").stdout
    command = re.search(r"Each match is: pmars (.*)", table)[1]
    rows = re.findall(r"^ +(\d+) +(\d+) +(\d+) +(\S+) +\S+ +(\d+) .*\((.*)\)$", table, re.MULTILINE)
    lines = [
        command.replace("POSITION", position).replace("FILE OPPONENT", f"stone.red foes/{file}")
        for *_, position, file in rows
    ]
    batch = "\n".join(" ".join(f'"{word}"' for word in shlex.split(line)) for line in lines)
    printed = subprocess.check_output(
        [sys.executable, "-c", "import mars.cli; mars.cli.main()", "--batch", "-b"], input=batch.encode()
    ).decode()
    assert len(rows) == 4
    assert re.findall(r"Results: (\d+) (\d+) (\d+)", printed) == [row[:3] for row in rows]
    points = re.findall(r"Stone by Anonymous scores (\d+)", printed)
    assert [f"{100 * int(each) / 30:.1f}" for each in points] == [row[3] for row in rows]
    assert "\x1b" not in table


def test_csv_has_the_figures_of_json_and_no_spreadsheet_formula():
    printed = corehill("bench stone.red foes --rounds 20 --format csv")
    rows = list(csv.DictReader(io.StringIO(printed.stdout)))
    assert [row["kind"] for row in rows] == ["total"] + ["group"] * 2 + ["style"] * 3 + ["opponent"] * 4
    assert float(rows[0]["score"]) == pytest.approx(bench("--rounds 20")["score"], abs=1e-4)
    assert rows[-2]["name"].startswith("'=Ïmp")
    assert "Rules: tiny" in printed.stderr


def test_a_baseline_is_compared_and_is_no_opponent():
    save({"foes/old.red": "dat 0, 0", "twin.red": STONE})
    result = bench("--rounds 20 --baseline foes/old.red")
    assert (result["verdict"], result["matches"], len(result["opponents"])) == ("better", 1, 4)
    assert result["difference"] == result["score"] > result["difference_margin"] > 0
    table = corehill("bench stone.red foes --rounds 20 --baseline twin.red --max-matches 3").stdout
    assert re.search(r"cannot be told from the baseline: \+0\.0 .* after 3 matches", table)
    assert len(re.findall(r"and positions \d+ \d+\n", table)) == 5


def test_the_minimum_distance_as_position_does_not_repeat_one_placement():
    (row,) = bench("--rounds 100 --position 20", "foes/clears")["opponents"]
    rules = mars.Rules.named("tiny")
    warriors = [mars.assemble(source, rules) for source in (STONE, CLEAR)]
    rounds = mars.fight(warriors, rules, 100, row["positions"][0], details=True).rounds
    assert len({played.positions[1] for played in rounds}) > 50


@pytest.mark.parametrize(
    "line",
    [
        "bench stone.red foes",
        "explain stone.red foes/loose.red",
        "trace stone.red --last 1",
        "tournament run foes",
    ],
)
def test_each_command_takes_an_option_file_and_says_so(line):
    printed = corehill(f"{line} --rules own.opt --rounds 2 --max-cycles 500 --formula 2/S").stdout
    assert re.match(r"Rules: own.opt.* \(-s 8191 -c 500 -p 200 -l 20 .*2 rounds, scored by 2/S\)", printed)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ("foes --rules huge", "unknown rules 'huge'"),
        ("foes --rules foes", "foes"),
        ("foes --rules stone.red", "is not an option"),
        ("foes --rules nano --rules tiny", "only one --rules"),
        ("foes --rules http://localhost/", "names no hill"),
        ("foes --formula x", "score formula"),
        ("foes --position 3", "position must be from 20"),
        ("foes --max-matches 3", "Add --baseline"),
        ("absent", "cannot read absent"),
    ],
)
def test_a_mistake_is_named(options, words):
    is_usage = any(each in words for each in ("unknown", "only one", "no hill", "Add"))
    assert words in corehill(f"bench stone.red {options}", 2 if is_usage else 1).stderr


def test_a_hills_url_gives_its_rules_and_only_its_published_warriors(tmp_path):
    corehill("hill create own --rules nano --core-size 90 --rounds 25 --sole-survivor --data data")
    with running_server(tmp_path / "data", default_hill="own") as server:
        for source in (IMP + ";show source\n", CLEAR):
            server.result(server.send("own", ";redcode\n" + source))
        url = f"{server.url}/hills/own"
        printed = corehill(f"bench stone.red {url} --rules {url}/matrix --format json")
        assert "no hill" in corehill(f"bench stone.red foes --rules {url}x", 1).stderr.lower()
    result = json.loads(printed.stdout)
    (row,) = result["opponents"]
    assert (result["rules"]["core_size"], result["rounds"], row["name"]) == (90, 25, "Imp")
    assert row["ties"] > 0
    assert row["score"] == pytest.approx(300 * row["wins"] / 25)
    assert "Left out 1 of the 2" in printed.stderr


def test_the_reader_of_rules_needs_no_server():
    code = "import sys, corehill.commands.bench, corehill.hill_address; print(*sys.modules)"
    assert not {"flask", "sqlalchemy"} & set(
        subprocess.check_output([sys.executable, "-c", code], text=True).split()
    )
