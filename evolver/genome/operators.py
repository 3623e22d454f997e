"""Ways to make a child from one or two genomes. Start at mutate() and safe_crossover()."""

from collections.abc import Callable, Sequence
from random import Random

from evolver.genome import A_FIELD, FORM, Genome, Line
from evolver.genome.chance import below
from evolver.genome.gene_pool import GenePool

Mutation = Callable[[Genome, GenePool, Random], Genome]

AGAIN_CHANCE = 0.4  # that another mutation follows one
MAX_SCAN = 80  # every value of a nano field; larger cores get a sample


def _any_field(genome: Genome, rng: Random) -> tuple[int, int]:
    field = below(2 * len(genome.code), rng)
    return field // 2, A_FIELD + field % 2


def _small_step(rng: Random) -> int:
    return (-3, -2, -1, -1, 1, 1, 2, 3)[below(8, rng)]


def new_field(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    index, part = _any_field(genome, rng)
    return genome.with_part(index, part, pool.field(rng))


def nudge_field(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    index, part = _any_field(genome, rng)
    return genome.with_part(index, part, (genome.code[index][part] + _small_step(rng)) % pool.core_size)


def borrow_field(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    """Reuse another operand's constant, or aim at its target."""
    (index, part), (other, other_part) = _any_field(genome, rng), _any_field(genome, rng)
    value = genome.code[other][other_part]
    if rng.random() < 0.5:
        value += other - index
    return genome.with_part(index, part, value % pool.core_size)


def shift_fields(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    """Move a constant and all that lie close to it by one distance, as they often work together."""
    size, reach = pool.core_size, len(genome.code)
    index, part = _any_field(genome, rng)
    low = genome.code[index][part] - reach
    step = _small_step(rng) if rng.random() < 0.6 else below(size, rng)

    def shifted(field: int) -> int:
        is_far = reach < field < size - reach
        return (field + step) % size if is_far and 0 <= field - low <= 2 * reach else field

    return Genome(tuple([(form, shifted(a), shifted(b)) for form, a, b in genome.code]), genome.start)


def new_form(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    index = below(len(genome.code), rng)
    return genome.with_part(index, FORM, pool.similar_form(genome.code[index][FORM], rng))


def new_operand(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    """Change a line's form and a field at once: a new mode seldom suits the old constant."""
    index, part = _any_field(genome, rng)
    form, a, b = genome.code[index]
    a, b = (pool.field(rng), b) if part == A_FIELD else (a, pool.field(rng))
    return genome.with_line(index, (pool.similar_form(form, rng), a, b))


def new_line(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    return genome.with_line(below(len(genome.code), rng), pool.line(rng))


def new_start(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    return Genome(genome.code, below(len(genome.code), rng))


def insert_line(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    """Add a random line or repeat one. A warrior of full length gives up another for it."""
    length = len(genome.code)
    order: list[int | Line] = list(range(length))
    if length >= pool.max_length:
        del order[below(length, rng)]
    added = pool.line(rng) if rng.random() < 0.5 else genome.code[below(length, rng)]
    order.insert(below(len(order) + 1, rng), added)
    return rearrange(genome, order, pool.core_size)


def delete_line(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    order = list(range(len(genome.code)))
    del order[below(len(order), rng)]
    return rearrange(genome, order, pool.core_size) if order else genome


def move_line(genome: Genome, pool: GenePool, rng: Random) -> Genome:
    order = list(range(len(genome.code)))
    index = below(len(order), rng)
    order.insert(max(0, index + _small_step(rng)), order.pop(index))
    if rng.random() < 0.5:
        return rearrange(genome, order, pool.core_size)
    return Genome(tuple([genome.code[old] for old in order]), genome.start)


def rearrange(genome: Genome, order: Sequence[int | Line], core_size: int) -> Genome:
    """Lay out old lines (by index) and new ones. An operand that pointed at a kept line still does."""
    moved = {old: new for new, old in enumerate(order) if isinstance(old, int)}
    code = []
    for new, item in enumerate(order):
        if isinstance(item, int):
            form, a, b = genome.code[item]
            a_target, b_target = moved.get((item + a) % core_size), moved.get((item + b) % core_size)
            a = a if a_target is None else (a_target - new) % core_size
            b = b if b_target is None else (b_target - new) % core_size
            item = form, a, b
        code.append(item)
    return Genome(tuple(code), moved.get(genome.start, min(genome.start, len(code) - 1)))


MUTATION_WEIGHTS: dict[Mutation, int] = {
    new_field: 24, nudge_field: 14, borrow_field: 5, shift_fields: 5, new_form: 18, new_operand: 12,
    new_line: 8, new_start: 2, insert_line: 6, delete_line: 1, move_line: 5,
}  # fmt: skip
MOVES_LINES = frozenset({insert_line, delete_line, move_line})
_MUTATIONS = [mutation for mutation, weight in MUTATION_WEIGHTS.items() for _ in range(weight)]


def any_mutation(rng: Random) -> Mutation:
    return _MUTATIONS[below(len(_MUTATIONS), rng)]


def mutate(genome: Genome, pool: GenePool, rng: Random) -> tuple[Genome, str]:
    """A child and the name of its first mutation. After each, another follows with AGAIN_CHANCE."""
    first = any_mutation(rng)
    genome = first(genome, pool, rng)
    while rng.random() < AGAIN_CHANCE:
        genome = any_mutation(rng)(genome, pool, rng)
    return genome, first.__name__


def scan_mutation(genome: Genome, pool: GenePool, rng: Random) -> list[Genome]:
    """A child for every value of one field (Sanchez, Schillaci and Squillero 2006, III.B)."""
    index, part = _any_field(genome, rng)
    values = rng.sample(range(pool.core_size), min(pool.core_size, MAX_SCAN))
    return [genome.with_part(index, part, value) for value in values]


def safe_crossover(mother: Genome, father: Genome, pool: GenePool, rng: Random) -> Genome:
    """Replace a run of the mother's lines with a run of the father's (the same paper, III.A).

    References travel as offsets. One that pointed at a line of its parent, and would now point outside the
    child, goes to the child's first or last line.
    """
    cut = below(len(mother.code), rng)
    resume = cut + 1 + below(len(mother.code) - cut, rng)
    first = cut if cut < len(father.code) and rng.random() < 0.6 else below(len(father.code), rng)
    room = pool.max_length - len(mother.code) + resume - cut
    count = resume - cut if rng.random() < 0.7 else 1 + below(room, rng)
    runs = [
        (mother, range(cut)),
        (father, range(first, min(first + count, len(father.code)))),
        (mother, range(resume, len(mother.code))),
    ]
    size, last = pool.core_size, sum([len(lines) for _, lines in runs]) - 1
    code: list[Line] = []

    def restored(field: int, old: int) -> int:
        """For a line that stood at `old` in its parent, and is the next to join `code`."""
        return (min(max(len(code) + (old + field) % size - old, 0), last) - len(code)) % size

    for parent, lines in runs:
        length = len(parent.code)
        for old in lines:
            form, a, b = parent.code[old]
            a = restored(a, old) if (old + a) % size < length else a
            b = restored(b, old) if (old + b) % size < length else b
            code.append((form, a, b))
    return Genome(tuple(code), min(mother.start, last))
