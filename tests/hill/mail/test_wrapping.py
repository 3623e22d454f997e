"""A mail program's line breaks never change a warrior that is ranked."""

import textwrap
from functools import partial

import pytest

import mars
from hill.errors import BadWarriorError
from hill.mail.reader import read_letter
from hill.mail.wrapping import changing_line
from hill.rules.assembling import assemble_for
from hill.rules.terms import Terms
from testbed import needs
from tests.support.hills import make_hill, names
from tests.support.mail import exchange, message

FULL_AT_60 = "        mov 2, 3 ; a comment that fills the line up to here"


def reply_to(database, *lines):
    make_hill(database)
    (reply,) = exchange(database, "\n".join([";redcode-test", *lines]))
    return reply


@pytest.mark.parametrize(
    "rest",
    [
        "then bombs, twice.",
        "time for tea",
        "end",
        "mov in the loop",
        "to add 5",
        "hits a spl 0",
        "dat 0, 0",
        "top",
        "--",
    ],
)
def test_a_wrapped_comment_that_breaks_or_changes_the_code_is_named(database, rest):
    reply = reply_to(database, "        spl top", FULL_AT_60, rest, "        jmp 0", "top     dat 1, 1")
    assert "Line 4 looks like the rest of the comment" in reply
    assert "attachment" in reply
    assert names(database) == []


@pytest.mark.parametrize("below", ["going on here", "spare   mov 1, 2", "top"])
def test_stray_words_that_change_nothing_and_the_authors_own_lines_are_taken(database, below):
    reply = reply_to(database, "        spl 0", FULL_AT_60, below, f"        jmp {below.split()[0]}")
    assert "has entered" in reply


def code_by_mail(source, terms):
    """The code that a message would be ranked with, or None if it is refused."""
    content, assemble = read_letter(message(source).as_bytes()).content, partial(assemble_for, terms)
    try:
        warrior = assemble(content.text)
    except BadWarriorError:
        return None
    return None if changing_line(content.text, content.wrapped, assemble, warrior) else warrior.digest


@pytest.mark.parametrize("key", ["88", "94", "94nop", "94x", "lp", "nano", "tiny"])
def test_no_archived_warrior_is_ranked_changed_and_none_is_refused_unwrapped(key):
    terms = Terms.named(key)
    entries = [
        each for each in mars.read_folder(needs.reference(f"warriors/{key}"), terms.rules) if each.warrior
    ]
    assert entries
    for entry in entries:
        source = entry.source if ";redcode" in entry.source.lower() else f";redcode\n{entry.source}"
        try:
            clean = assemble_for(terms, source).digest
        except BadWarriorError:  # it asserts another number of rounds
            continue
        assert code_by_mail(source, terms) == clean, entry.warrior.name
        longest = max(map(len, source.expandtabs().splitlines()))
        for width in (each for each in (60, 72, 76) if each < longest):
            wrapped = "\n".join(textwrap.fill(line, width) for line in source.splitlines())
            assert code_by_mail(wrapped, terms) in (clean, None), (entry.warrior.name, width)
