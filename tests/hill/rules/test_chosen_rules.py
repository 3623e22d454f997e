import pytest

import mars
from hill.errors import InvalidError
from hill.rules.chosen_rules import SOLE_SURVIVOR_FORMULA, ChosenRules
from hill.rules.terms import CLASSICS, Terms

OWN = "-s 8191\n-p 200\n-l 20\n"


@pytest.mark.parametrize("name", CLASSICS)
def test_a_classic_name_gives_its_hill(name):
    chosen = ChosenRules.named(name.upper())
    assert (chosen.new_terms(), chosen.classic) == (Terms.named(name), name)


@pytest.mark.parametrize(
    ("text", "rounds", "permute", "stated"),
    [
        (OWN, 1000, False, False),
        (OWN + "-r 30", 30, False, True),
        (OWN + "-P", 16304, True, True),
        ("-s 80 -l 5", 142, True, False),
    ],
)
def test_an_option_file_states_its_rounds_or_gets_a_default(text, rounds, permute, stated):
    chosen = ChosenRules.of_option_text(text)
    assert (chosen.rounds, chosen.permute, chosen.rounds_are_stated) == (rounds, permute, stated)


def test_adjustments_carry_what_depends_on_them():
    chosen = ChosenRules.named("nano").adjusted(core_size=160, max_length=10, max_cycles=None)
    assert chosen.rules == mars.Rules(160, 800, 80, 10)
    assert chosen.classic is None
    assert chosen.adjusted(formula="2/S").summary() == (
        "Rules: nano, adjusted (-s 160 -c 800 -p 80 -l 10 -d 10 -S 10, every placement (282 rounds), "
        "scored by 2/S)."
    )
    assert (chosen.adjusted(7).rounds, chosen.adjusted(7).permute) == (7, False)


def test_a_hill_takes_only_the_formulas_that_it_can_pay():
    def terms(formula, name="nano"):
        return ChosenRules.named(name).adjusted(formula=formula).new_terms()

    assert not terms("5-2*S").sole_survivor  # 3 and 1, in a duel
    assert terms("(S==1)*3").sole_survivor
    assert ChosenRules.of_terms(terms(SOLE_SURVIVOR_FORMULA, "94m"), "x").points(3) == [8, 0, 0]
    for formula, name in (("2/S", "nano"), ("5-2*S", "94m")):
        with pytest.raises(InvalidError, match="A hill scores by"):
            terms(formula, name)


@pytest.mark.parametrize(
    ("ask", "words"),
    [
        (lambda: ChosenRules.named("huge"), "unknown rules"),
        (lambda: ChosenRules.of_option_text("-@ other.opt"), "-@"),
        (lambda: ChosenRules.of_option_text(OWN + "-P -r 9").new_terms(), "not both"),
        (lambda: ChosenRules.named("nano").adjusted(0), "rounds must be"),
        (lambda: ChosenRules.named("nano").adjusted(core_size=7), "no room"),
        (lambda: ChosenRules.named("nano").adjusted(formula="1/(S-1)"), "score formula"),
        (lambda: ChosenRules.named("nano").adjusted(formula="S").require_usual_formula("It"), "It scores by"),
    ],
)
def test_impossible_rules_are_refused(ask, words):
    with pytest.raises(InvalidError, match=words):
        ask()
