"""The operator's form for a hill, and the questions before a loss."""

import html
import re

import pytest

from hill.rules.hill_settings import SETTINGS
from tests.hill.web.pages.test_account import save, terms_of
from tests.support.confirming import agree
from tests.support.hills import bomber, fill, loser, make_hill, names, work_off
from tests.support.routes import browser_of, make_account


@pytest.fixture
def operator(database):
    return browser_of(database, make_account(database, "Operator", operator=True))


def test_every_setting_has_one_field_under_the_heading_that_says_what_it_changes(operator):
    _, *groups = operator.get("/operator/new-hill").text.split("<fieldset>")
    details, ranking, matches = (re.findall(r'<\w+ [^>]*\bname="(\w+)"', group) for group in groups)
    assert sorted(details + ranking + matches) == sorted(["key", *(each.name for each in SETTINGS)])
    assert {"size", "retire_age", "sole_survivor"} <= set(ranking)
    assert {"rounds", "core_size", "melee", "self_fights"} <= set(matches)


@pytest.mark.parametrize(
    ("field", "value", "words"),
    [
        ("key", "no good", "key is 1 to 32"),
        ("key", "test", "already"),
        ("title", "x" * 81, "80 characters"),
        ("max_per_submitter", "0", "Warriors for each submitter must be"),
        ("retire_age", "1", "Retire at age must be"),
        ("max_length", "81", "Length 81 does not fit"),
        ("read_limit", "7", "Read limit 7 must divide Core size 80"),
        ("min_distance", "50", "no room"),
        ("size", "many", "Size must be a whole number"),
        ("melee", "y", "A melee hill needs"),
    ],
)
def test_an_error_stands_beside_its_field_in_the_forms_words(database, operator, field, value, words):
    make_hill(database)
    typed = {"key": "new", "title": "New", "size": "5", field: value}
    page = save(operator, "/operator/new-hill?like=nano", **typed)
    notes = html.unescape(re.search(rf'id="{field}-notes">(.*?)</div>', page.text, re.S)[1])
    assert words in notes and not re.search(r"[a-z]_[a-z]", notes)


def test_lowering_the_size_names_who_leaves_before_and_after(database, operator):
    make_hill(database)
    fill(database, [bomber(1), loser()])
    asked = save(operator, "/operator/hills/test", size="1")
    assert "Loser 0" in asked.text and "Bomber 1" not in asked.text and terms_of(database).size == 50
    done = agree(operator, asked)
    work_off(database)
    assert re.search(r"Left the hill: .*Loser 0", operator.get(done.location).text)
    assert names(database) == ["Bomber 1"]


def test_a_stale_form_undoes_nothing_even_through_a_confirmation(database, operator):
    make_hill(database)
    fill(database, [bomber(1), loser()])
    asked = save(operator, "/operator/hills/test", size="1")
    save(operator, "/operator/hills/test", retire_age="30", title="Newer")
    agree(operator, asked)
    assert (terms_of(database).size, terms_of(database).retire_age) == (1, 30)
    assert "Newer" in operator.get("/hills/test").text
