"""Turn genomes into the arrays that the simulator takes. Start at pack()."""

from collections.abc import Sequence
from itertools import chain, starmap
from struct import Struct
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from evolver.genome import Genome
from mars import Rules

_LINE = Struct("3q")


class Packed(NamedTuple):
    """Genomes as the arrays that mars.batch.Roster takes."""

    code: NDArray[np.int64]
    lengths: NDArray[np.int64]
    starts: NDArray[np.int64]

    def take(self, indexes: NDArray[np.int64]) -> "Packed":
        return Packed(self.code.take(indexes, 0), self.lengths.take(indexes), self.starts.take(indexes))

    def followed_by(self, others: "Packed") -> "Packed":
        return Packed(*map(np.concatenate, zip(self, others, strict=True)))


def pack(genomes: Sequence[Genome], rules: Rules) -> Packed:
    codes = [genome.code for genome in genomes]
    lengths = np.fromiter(map(len, codes), np.int64, len(codes))
    numbers = np.frombuffer(b"".join(starmap(_LINE.pack, chain.from_iterable(codes))), np.int64)
    code = np.zeros((len(codes), rules.max_length, 3), np.int64)
    code[np.arange(rules.max_length) < lengths[:, None]] = numbers.reshape(-1, 3)
    return Packed(code, lengths, np.array([genome.start for genome in genomes], np.int64))
