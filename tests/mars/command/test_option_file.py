from pathlib import Path

import pytest

import mars
from mars.command.option_file import OptionFile, read_option_file, read_option_text

OWN_RULES = Path(__file__).parents[1] / "cases/own-rules.opt"
OWN = OptionFile(mars.Rules(8191, max_processes=200, max_length=20), None, False, mars.DEFAULT_FORMULA)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_an_option_file_gives_its_rules(tmp_path, encoding):
    (tmp_path / "own.opt").write_text(OWN_RULES.read_text(), encoding, newline="\r\n")
    assert read_option_file(tmp_path / "own.opt") == OWN
    assert read_option_text((tmp_path / "own.opt").read_bytes()) == OWN


def test_rounds_placements_and_formula_are_read():
    found = read_option_text('; a comment -s 1\n-bk8 -r 250 -F 4000 -= "S == 1" $ -s 1')
    assert found == OptionFile(mars.Rules(dialect="88"), 250, False, "S == 1")
    assert read_option_text("-P -s 80 -c 800 -p 80 -l 5")[:3] == (mars.Rules.named("nano"), 142, True)


def test_only_a_file_may_name_another_file(tmp_path):
    text = f'-@ "{OWN_RULES}" -r 7'
    (tmp_path / "more.opt").write_text(text)
    assert read_option_file(tmp_path / "more.opt") == OWN._replace(rounds=7)
    with pytest.raises(mars.RulesError, match="cannot name another file"):
        read_option_text(text)


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("; nothing", "there are no options"),
        (";redcode\njmp -1", "'jmp' is not an option"),
        ("-s 800\n\u2013p 80", "'\u2013p' is not an option"),
        ("-s 8,000", "-s needs a whole number"),
        ("-s 80", "-l 100 does not fit"),
        ("-s 150", "do not fit"),
        ("-r 0", "-r must be 1 or more"),
        ("-= wins", "score formula"),
        ("-@ -", "standard input cannot be read"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, text, words):
    (tmp_path / "bad.opt").write_text(text, "utf-8")
    with pytest.raises(mars.RulesError, match=f"bad.opt: .*{words}"):
        read_option_file(tmp_path / "bad.opt")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(mars.RulesError, match=r"cannot read .*absent"):
        read_option_file(tmp_path / "absent")
