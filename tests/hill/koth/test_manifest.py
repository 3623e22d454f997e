from datetime import UTC, datetime

import pytest

import mars
from hill.errors import InvalidError
from hill.koth.hills import find_hill
from hill.koth.imports import Past
from hill.koth.manifest import pasts_of, read_manifest
from hill.reports.standings import standings_of
from hill.reports.tables import classic_table
from tests.support.hills import bomber, fill, make_hill, names, problems, table
from tests.support.imports import command, folder_of

NOW = datetime(2026, 1, 1, tzinfo=UTC)
CLEAN = "file,age,sent,author,owner\na.red,12,2004-03-25,Zoë,zoe@example.org\nb.red,,,,\n"
TABLE = """\
Subject: the hill, with name and author

>  #  %W/ %L/ %T                      Name               Author   Score     Age
>  1  45/ 38/ 17 A Rather Long Name That W     Somebody Longish     152     141
>  2  40/40/20                      Imp 2                  Ann   140.5       0
> 21   1/ 99/  0                      Imp 2                  Bob       3       7
"""


def warrior(name, author="Test"):
    return mars.assemble(f";name {name}\n;author {author}\nmov 0, 1", mars.Rules.named("nano"))


def pasts(text, encoding="utf-8", files=("old/a.red", "old/b.red")):
    return pasts_of(read_manifest(text.encode(encoding), NOW), dict.fromkeys(files, warrior("Imp")))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize(
    "text",
    [
        CLEAN,
        CLEAN.replace(",", ";").replace("\n", "\r\n"),
        "Our old hill\n\n" + CLEAN.replace(",", "\t").replace("file", "File Name").replace("a.red", "A"),
        CLEAN.replace("2004-03-25", "25.03.2004").replace("zoe@example.org", "Zoë <Zoe@example.org>"),
        CLEAN.replace("2004-03-25", "3/25/2004").replace("a.red", "C:\\old\\a.red"),
        CLEAN.replace("2004-03-25", '"Thu, 25 Mar 2004 01:00:00 +0100"').replace("12", "12.0"),
    ],
)
def test_a_manifest_reads_the_same_however_it_was_saved(text, encoding):
    kept = Past(12, datetime(2004, 3, 25, tzinfo=UTC), "Zoë", "zoe@example.org")
    assert pasts(text, encoding) == ({"old/a.red": kept, "old/b.red": Past()}, [])


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("2004-03-25", "03/04/2004", "Line 2 .* day or the month"),
        ("2004-03-25", "03/04/05", "cannot be read"),
        ("2004-03-25", "2040-03-25", "future"),
        ("12", "1,2", "more cells"),
        ("12", "1.200", "no whole number"),
        ("zoe@example.org", "zoe", "mail address"),
        ("b.red", "a.red", "both describe"),
        ("file", "which", "lists no warriors"),
    ],
)
def test_a_doubtful_manifest_is_refused_with_the_cause(old, new, message):
    with pytest.raises(InvalidError, match=message):
        pasts(CLEAN.replace(old, new))


def test_a_row_that_fits_two_files_is_refused():
    with pytest.raises(InvalidError, match="fits both"):
        pasts(CLEAN, files=["x/a.red", "y/a.red"])


def test_a_text_table_finds_warriors_by_names_that_it_cut_short():
    warriors = {
        "long": warrior("A Rather Long Name That Was Cut", "Somebody Longish Too"),
        "ann": warrior("Imp 2", "Ann"),
        "short": warrior("Imp", "Ann"),
    }
    found, unmatched = pasts_of(read_manifest(TABLE.encode(), NOW), warriors)
    assert found == {"long": Past(141), "ann": Past(0)}
    assert [(each.line, each.label) for each in unmatched] == [(6, "Imp 2 Bob")]


def test_our_own_table_moves_a_hill_and_a_missing_file_is_asked_about(database, tmp_path):
    make_hill(database, "old")
    make_hill(database)
    fill(database, map(bomber, range(4)), "old")
    with database.read() as session:
        (tmp_path / "hill.txt").write_text(classic_table(standings_of(session, find_hill(session, "old"))))
    some, whole = (folder_of(tmp_path / str(count), map(bomber, range(count))) for count in (3, 4))
    refused = command(database, "hill", "import", "test", some, "--manifest", tmp_path / "hill.txt")
    assert "“Bomber 3 Test”, fits no file" in refused.stderr and not names(database)
    assert (
        command(database, "hill", "import", "test", whole, "--manifest", tmp_path / "hill.txt").exit_code == 0
    )
    old, new = ([(row.name, row.age, row.score) for row in table(database, key)] for key in ("old", "test"))
    assert old == new and not problems(database)
