from collections import Counter
from random import Random

import pytest

import mars
from evolver.genome import Genome, operators
from evolver.genome.gene_pool import GenePool
from evolver.search.methods import perry
from tests.support.evolver import NANO, genome


@pytest.mark.parametrize("key", ["nano", "tiny", "94nop", "88"])
def test_every_child_is_written_as_source_that_assembles_to_itself(key):
    rules, rng = mars.Rules.named(key), Random(1)
    pool = GenePool(rules)
    child = pool.genome(rng)
    for _ in range(100):
        child, _ = operators.mutate(child, pool, rng)
        if rng.random() < 0.3:
            child = operators.safe_crossover(child, pool.genome(rng), pool, rng)
        assert genome(child.source(rules, "Child"), rules) == child


def test_inserting_a_line_keeps_pointers_on_their_lines():
    before = genome("top add #4, bomb\nmov bomb, 30\ngo jmp top\nbomb dat 0, 0\nend go\n")
    after = genome("top add #4, bomb\nnop 0\nmov bomb, 30\ngo jmp top\nbomb dat 0, 0\nend go\n")
    assert operators.rearrange(before, [0, after.code[1], 1, 2, 3], 80) == after


def test_safe_crossover_never_leaves_a_reference_dangling():
    loop = genome("jmp 4, 1\njmp -1, 3\njmp 2, -2\njmp -3, 1\njmp -4, -1\n")
    rng = Random(2)
    for _ in range(300):
        code = operators.safe_crossover(loop, loop, GenePool(NANO), rng).code
        assert all((index + field) % 80 < len(code) for index, line in enumerate(code) for field in line[1:])


def test_scan_mutation_tries_every_value_of_one_field():
    children = operators.scan_mutation(genome("mov 0, 0\n"), GenePool(NANO), Random(3))
    assert sorted(a + b for ((_, a, b),) in (child.code for child in children)) == list(range(80))


def test_perrys_mating_shares_out_both_parents_lines():
    pool, rng = GenePool(mars.Rules.named("88")), Random(4)
    parents = tuple(Genome(tuple(pool.line(rng) for _ in range(20))) for _ in range(2))
    children = perry.mate(parents, (0.25, 0), pool, rng)
    assert Counter(children[0].code + children[1].code) == Counter(parents[0].code + parents[1].code)
    assert all(set(child.code) & set(parent.code) for child in children for parent in parents)


def test_a_flipped_bit_leaves_legal_88_code():
    rules, rng = mars.Rules.named("88"), Random(5)
    lines = [perry.random_88(GenePool(rules), rng).code[0]]
    for _ in range(99):
        lines.append(perry.flip_bit(lines[-1], rules.core_size, rng))
    flipped = Genome(tuple(lines))
    assert len(set(flipped.forms)) > 1
    assert genome(flipped.source(rules, "Flipped"), rules) == flipped
