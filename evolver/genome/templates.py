"""Redcode with constants marked for tuning, as marks.py reads them. Start at Template."""

import re
from functools import cached_property
from random import Random

import numpy as np
from numpy.typing import NDArray

import mars
from evolver.genome import Genome
from evolver.genome.marks import read_mark
from mars import Rules

LINEARITY_PROBES = 12

Values = tuple[int, ...]


class Template:
    """Raises mars.AssemblyError or TuningError if the source is unusable as written."""

    def __init__(self, name: str, source: str, rules: Rules) -> None:
        self.name = name
        self.rules = rules
        self.genome = Genome.of(mars.assemble(source, rules))
        self._lines = re.findall(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+", source)
        marks = (read_mark(text, line, rules.core_size) for line, text in enumerate(self._lines))
        self.constants = [constant for constant in marks if constant]
        self.written: Values = tuple(constant.written for constant in self.constants)

    def source(self, values: Values) -> str:
        """The text as written, with only the numbers changed."""
        lines = list(self._lines)
        for constant, value in zip(self.constants, values, strict=True):
            text, (left, right) = lines[constant.line], constant.columns
            lines[constant.line] = f"{text[:left]}{value}{text[right:]}"
        return "".join(lines)

    def build(self, values: Values) -> Genome | None:
        """None if these values do not assemble, as when they break an ;assert."""
        try:
            return Genome.of(mars.assemble(self.source(values), self.rules))
        except mars.AssemblyError:
            return None

    def could_give(self, genome: Genome, values: Values) -> bool:
        """Whether retune() can move this genome from these values."""
        if len(values) != len(self.constants) or any(abs(value) >= 10**9 for value in values):
            return False
        return not values or len(genome.code) == len(self.genome.code) or self._slopes is None

    def other_values(self, values: Values, rng: Random) -> Values:
        changed = list(values)
        count = min(len(values), rng.choice((1, 1, 1, 1, 2, 2, 3)))
        for index in rng.sample(range(len(values)), count):
            changed[index] = self.constants[index].other_value(values[index], rng)
        return tuple(changed)

    def retune(self, genome: Genome, old: Values, new: Values) -> Genome | None:
        """Move a genome from old values to new. In a linear template it keeps its other mutations."""
        return self.build(new) if self._slopes is None else self._shifted(genome, old, new, self._slopes)

    def _shifted(self, genome: Genome, old: Values, new: Values, slopes: NDArray[np.int64]) -> Genome:
        code = np.array(genome.code)
        code[:, 1:] = (code[:, 1:] + slopes @ (np.array(new) - old)) % self.rules.core_size
        return Genome(tuple([(form, a, b) for form, a, b in code.tolist()]), genome.start)

    @cached_property
    def _slopes(self) -> NDArray[np.int64] | None:
        """[line, field, constant]: how far each field moves with each constant. None if not linear."""
        columns = []
        for index, value in enumerate(self.written):
            moved = self.build((*self.written[:index], value + 1, *self.written[index + 1 :]))
            if moved is None or len(moved.code) != len(self.genome.code):
                return None
            columns.append((np.array(moved.code) - self.genome.code)[:, 1:])
        slopes = np.stack(columns, axis=-1)
        rng = Random(0)
        for _ in range(LINEARITY_PROBES):
            values = tuple(rng.choice(constant.choices) for constant in self.constants)
            if self.build(values) != self._shifted(self.genome, self.written, values, slopes):
                return None
        return slopes
