"""A hill takes the warrior out of the text around it, and says what it left."""

import pytest

from hill.errors import BadWarriorError
from tests.support.hills import imp, loser, make_hill, send


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_a_hill_takes_the_code_inside_a_markdown_fence(database, encoding):
    make_hill(database)
    text = "Here is my warrior:\r\n```redcode\r\n;name Fenced\r\nmov 0, 1\r\n```\r\nGood luck!\r\n"
    warrior = send(database, text.encode(encoding)).warrior
    assert (warrior.name, warrior.length, warrior.source.strip()) == ("Fenced", 1, ";name Fenced\nmov 0, 1")


def test_two_fenced_warriors_are_refused(database):
    make_hill(database)
    with pytest.raises(BadWarriorError) as refusal:
        send(database, "```\nmov 0, 1\n```\nor\n```\njmp 0\n```\n")
    assert "fence" in refusal.value.errors[0].message


@pytest.mark.parametrize(
    ("rest", "cause"),
    [("dat 1, 2 ;password hidden\n", "END on line"), (loser(1, ";password hidden"), "second ;redcode")],
)
def test_dropped_code_gets_one_warning(database, rest, cause):
    make_hill(database)
    (warning,) = send(database, imp() + rest).warnings
    assert cause in warning.message
    assert "hidden" not in repr(warning)
