"""Draw random code in which the usual idioms of strong warriors are common. Start at IdiomPool.

Each idiom is a single line or operand. How lines work together is left to evolution.
"""

from random import Random

from evolver.genome import Genome, Line
from evolver.genome.chance import below, pick
from evolver.genome.gene_pool import RANDOM_LENGTHS, GenePool
from evolver.genome.operators import MUTATION_WEIGHTS, Mutation, any_mutation, new_line
from mars import Modifier, Opcode, Rules
from mars.instruction import MODE_SYMBOLS, join_form, split_form

MOVE_SHARE, SPLIT_SHARE = 0.6, 0.1  # of lines. The rest are the plain pool's
IMP_SHARE = 0.4  # of MOVs, which copy themselves
PLAIN_SHARE = 0.3  # of genomes
LEADING_SPLITS = (1, 2, 2, 2, 3)
POINTER_FIELDS = (-3, -2, -2, -1, -1, -1, -1, 0, 1, 2, 3, 4)
POINTER_MODES = [MODE_SYMBOLS.index(symbol) for symbol in "}}}}{{>><<"]
DISTANT_MODES = [MODE_SYMBOLS.index(symbol) for symbol in "}}{{>>><<$"]

_MOV, _SPL, _WHOLE, _B_FIELD = int(Opcode.MOV), int(Opcode.SPL), int(Modifier.I), int(Modifier.B)
_IMMEDIATE = MODE_SYMBOLS.index("#")


class IdiomPool(GenePool):
    """For '94 rules: SPLs that stay in place, and MOVs that step pointers in the lines around them."""

    def __init__(self, rules: Rules) -> None:
        super().__init__(rules)
        self._plain = GenePool(rules)

    def line(self, rng: Random) -> Line:
        roll = rng.random()
        if roll < MOVE_SHARE:
            return self._move(rng)
        return self._split(rng) if roll < MOVE_SHARE + SPLIT_SHARE else super().line(rng)

    def genome(self, rng: Random) -> Genome:
        if rng.random() < PLAIN_SHARE:
            return self._plain.genome(rng)
        length, splits = min(self.max_length, pick(RANDOM_LENGTHS, rng)), pick(LEADING_SPLITS, rng)
        return Genome(
            tuple([self._split(rng) if index < splits else self.line(rng) for index in range(length)])
        )

    def _move(self, rng: Random) -> Line:
        is_imp = rng.random() < IMP_SHARE
        a_mode, a = (_IMMEDIATE, below(self.core_size, rng)) if is_imp else _operand(0.35, self, rng)
        b_mode, b = _operand(0.7, self, rng)
        return join_form(_MOV, _WHOLE, a_mode, b_mode), a, b

    def _split(self, rng: Random) -> Line:
        a = self.field(rng) if rng.random() < 0.5 else below(self.core_size, rng)
        b_mode, b = _operand(0.3, self, rng)
        return join_form(_SPL, _B_FIELD, _IMMEDIATE, b_mode), a, b


def _operand(pointer_chance: float, pool: GenePool, rng: Random) -> tuple[int, int]:
    """A mode and a field, which step either a pointer nearby or a distant cell."""
    if rng.random() < pointer_chance:
        return pick(POINTER_MODES, rng), pick(POINTER_FIELDS, rng) % pool.core_size
    return pick(DISTANT_MODES, rng), below(pool.core_size, rng)


def new_pointer(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    index = below(len(genome.code), rng)
    form, a, b = genome.code[index]
    opcode, modifier, a_mode, b_mode = split_form(form)
    if rng.random() < 0.5:
        a_mode, a = _operand(0.6, pool, rng)
    else:
        b_mode, b = _operand(0.6, pool, rng)
    return genome.with_line(index, (join_form(opcode, modifier, a_mode, b_mode), a, b))


def repeat_line(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    """Write one line over another, mostly with a new A field."""
    form, a, b = genome.code[below(len(genome.code), rng)]
    a = below(pool.core_size, rng) if rng.random() < 0.6 else a
    return genome.with_line(below(len(genome.code), rng), (form, a, b))


_WEIGHTS: dict[Mutation, int] = MUTATION_WEIGHTS | {new_pointer: 14, repeat_line: 6, new_line: 14}
_MUTATIONS = [mutation for mutation, weight in _WEIGHTS.items() for _ in range(weight)]


def mutation_for(pool: GenePool, rng: Random) -> Mutation:
    """Any mutation, including those that make idioms if the pool has them."""
    return _MUTATIONS[below(len(_MUTATIONS), rng)] if isinstance(pool, IdiomPool) else any_mutation(rng)


def pool_for(rules: Rules) -> GenePool:
    """'88 lacks the modes that the idioms need."""
    return GenePool(rules) if rules.dialect == "88" else IdiomPool(rules)
