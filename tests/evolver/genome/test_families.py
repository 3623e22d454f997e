import re
from random import Random

import pytest

import mars
from evolver.genome.families import families_of
from evolver.genome.gene_pool import GenePool
from evolver.genome.idioms import pool_for
from tests.support.evolver import NANO, OPPONENTS, genome

TINY = mars.Rules.named("tiny")


@pytest.mark.parametrize(
    ("source", "family"),
    [
        (OPPONENTS["imp"], "imp"),
        (OPPONENTS["dwarf"], "stone"),
        (OPPONENTS["clear"], "clear"),
        ("spl #0\nspl #0\nspl #0\nmov 2, <-9\njmp -1\n", "swarming-clear"),
        ("spl 3\nmov 4, <-1\njmp -1\nmov.i #0, 1\n", "clear-with-imps"),
        ("jmp 0\n", "other"),
    ],
)
def test_a_family_says_what_a_warrior_does(source, family):
    assert families_of([genome(source, TINY)], TINY) == [family]


def test_equal_instructions_can_be_two_families_and_unequal_ones_one():
    sources = [OPPONENTS["dwarf"], OPPONENTS["dwarf"].replace("#12", "#1"), "mov 2, <-1\njmp -1\n"]
    assert families_of([genome(source, TINY) for source in sources], TINY) == ["stone", "clear", "clear"]


@pytest.mark.parametrize("pool", [GenePool, pool_for])
@pytest.mark.parametrize("rules", [NANO, mars.Rules(200, 900, 8, 10, dialect="88")])
def test_any_genome_has_the_same_family_alone_and_among_others(pool, rules):
    rng = Random(1)
    genomes = [pool(rules).genome(rng) for _ in range(150)]
    families = families_of(genomes, rules)
    assert families == [families_of([each], rules)[0] for each in genomes]
    assert all(re.fullmatch("[a-z-]+", family) for family in families)
    assert all(mars.assemble(each.source(rules, "Any"), rules) for each in genomes)
