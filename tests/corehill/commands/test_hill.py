import pytest
from click.testing import CliRunner
from sqlalchemy import delete, update

from corehill.cli import main
from hill.koth.hills import find_hill
from hill.storage.models import Match, Resident, Warrior
from tests.support.hills import bomber, fill, loser, make_hill, names, redcode, send, table


@pytest.fixture
def run(database):
    data = ["--data", str(database.settings.data)]
    return lambda *words, answer=None: CliRunner().invoke(main, [*map(str, words), *data], input=answer)


def test_import_reports_twins_and_broken_files_and_goes_on(database, run, tmp_path):
    assert run("hill", "create", "test", "--rules", "nano", "--size", 3).exit_code == 0
    assert names(database) == []
    folder = tmp_path / "warriors"
    folder.mkdir()
    files = {"a.red": bomber(1), "b.red": bomber(1), "c.red": redcode("Bad", "mvo 0, 1"), "d.red": bomber(2)}
    for name, source in files.items():
        (folder / name).write_text(source, encoding="utf-16")
    result = run("hill", "import", "test", folder)
    assert result.exit_code == 1
    assert "b.red: skipped" in result.stderr
    assert "c.red: error: line 5" in result.stderr
    assert sorted(names(database)) == ["Bomber 1", "Bomber 2"]
    assert run("hill", "import", "test", folder / "b.red").exit_code == 0


def test_an_import_that_is_run_again_finishes_what_the_first_left(database, run, tmp_path):
    make_hill(database)
    send(database, bomber(1))
    (tmp_path / "a.red").write_text(bomber(1))
    assert run("hill", "import", "test", tmp_path / "a.red").exit_code == 0
    assert names(database) == ["Bomber 1"]


def test_custom_rules_take_pmars_defaults_for_what_follows_from_them(database, run):
    options = "--core-size 160 --max-length 8 --size infinite --ranking koenigstuhl"
    assert run("hill", "create", "Mine", "--rules", "nano", *options.split()).exit_code == 0
    with database.read() as session:
        terms = find_hill(session, "mine").terms
    assert (terms.size, terms.rounds, terms.rules.min_distance, terms.rules.read_limit) == (None, 290, 8, 160)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("hill create test --rules nano", "already"),
        ("hill create ../x --rules nano", "key is"),
        ("hill create x --rules huge", "Choose from nano"),
        ("hill create x --rules nano --size 0", "size must be"),
        ("hill create x --rules nano --size many", "neither a number"),
        ("hill create x --rules nano --core-size 99999", "core_size must be"),
        ("hill create x --rules 94x --rounds all", "fewer rounds"),
        ("hill create x --rules 94m --size 40", "no room"),
        ("hill pause nowhere", "no hill 'nowhere'"),
        ("hill remove 99999999999999999999999", "no such warrior"),
    ],
)
def test_bad_arguments_are_refused_in_plain_words(database, run, words, message):
    make_hill(database)
    result = run(*words.split())
    assert result.exit_code != 0
    assert message in result.stderr


def test_an_operator_changes_pauses_and_moderates(database, run):
    make_hill(database)
    first, second, _ = fill(database, map(bomber, range(3)))
    assert run("hill", "change", "test", "--rounds", 10).exit_code == 1  # nobody confirmed
    assert run("hill", "remove", first.warrior.id, "--yes").exit_code == 0
    assert run("hill", "erase", second.warrior.id, "--yes").exit_code == 0
    assert run("hill", "change", "test", "--rules", "tiny", "--rounds", 10, "--yes").exit_code == 0
    assert sorted(names(database)) == ["(removed)", "Bomber 2"]
    assert table(database)[0].margin is not None
    run("hill", "pause", "test")
    assert "(paused)" in run("hill", "list").output
    assert run("verify").exit_code == 0


@pytest.mark.parametrize("words", ["change test --size 1", "change test --rounds 3", "remove 2", "erase 2"])
def test_a_command_names_what_is_lost_and_waits_for_a_yes(database, run, words):
    make_hill(database)
    fill(database, [bomber(1), loser()])
    before = table(database)
    for answer in ("", "n\n"):
        refused = run("hill", *words.split(), answer=answer)
        assert refused.exit_code == 1 and "“Loser 0”" in refused.stderr and "--yes" in refused.stderr
    assert table(database) == before
    assert run("hill", *words.split(), answer="y\n").exit_code == 0
    assert table(database) != before


def test_an_import_says_who_may_leave_and_then_who_left(database, run, tmp_path):
    make_hill(database, size=3)
    fill(database, [loser()])
    (tmp_path / "new").mkdir()
    for number, source in enumerate([bomber(1), bomber(2), bomber(3), bomber(3)]):
        (tmp_path / "new" / f"{number}.red").write_text(source)
    refused = run("hill", "import", "test", tmp_path / "new")
    assert refused.stderr.count("“") == 1 and "“Loser 0”" in refused.stderr
    assert (refused.exit_code, names(database)) == (1, ["Loser 0"])
    done = run("hill", "import", "test", tmp_path / "new", "--yes")
    assert done.stdout.count("Not on the hill") == 1 and "“Loser 0”" in done.stdout


@pytest.mark.parametrize(
    "damage",
    [
        update(Match).where(Match.id == 1).values(wins=0, ties=142, losses=0),
        update(Match).where(Match.id == 1).values(losses=Match.losses + 1),
        delete(Match).where(Match.id == 2),
        update(Warrior).values(age=9),
        update(Resident).values(scorecard=b""),
    ],
)
def test_verify_notices_damage(database, run, damage):
    make_hill(database)
    fill(database, map(bomber, range(4)))
    assert run("verify").exit_code == 0
    with database.write() as session:
        session.execute(damage)
    assert run("verify").exit_code == 1


def test_verify_does_not_pass_a_folder_without_a_database(tmp_path):
    result = CliRunner().invoke(main, ["verify", "--data", str(tmp_path / "typo")])
    assert result.exit_code == 1
    assert not (tmp_path / "typo").exists()


def test_a_hill_takes_its_rules_from_an_option_file(database, run, tmp_path):
    (tmp_path / "club.opt").write_text("-s 400 -c 4000 -p 40 -l 10 -d 10 -r 7\n")
    assert "-s 400" in run("hill", "create", "club", "--rules", tmp_path / "club.opt").output
    (tmp_path / "club.opt").write_text("-s 500 -c 4000 -p 40 -l 10 -d 10 -r 9\n")
    assert run("hill", "change", "club", "--rules", tmp_path / "club.opt").exit_code == 0
    with database.read() as session:
        terms = find_hill(session, "club").terms
    assert (terms.rules.core_size, terms.rounds) == (500, 9)
