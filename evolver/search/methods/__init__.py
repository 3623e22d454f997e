"""The methods of breeding. Each is a dataclass that holds its settings and its whole state.

step() runs a generation, living() lists the population, and rescore() follows a change of opponents.
A fight may be abandoned at any time, so a method changes its population only after its fights.
"""

from collections.abc import Callable
from functools import partial

from evolver.search.methods.islands import Islands
from evolver.search.methods.microgp import MicroGP
from evolver.search.methods.perry import PerryPhase1, PerryPhase2

__all__ = ["METHODS", "Islands", "Method", "MicroGP"]

Method = Islands | PerryPhase1 | PerryPhase2 | MicroGP

METHODS: dict[str, Callable[[], Method]] = {
    "islands": Islands,
    "polish": partial(Islands, keeps_families=False, size=2),
    "perry1": PerryPhase1,
    "perry1-annealed": partial(PerryPhase1, anneal=True),
    "perry2": PerryPhase2,
    "perry2-annealed": partial(PerryPhase2, anneal=True),
    "microgp-a": partial(MicroGP, fitness="A"),
    "microgp-b": partial(MicroGP, fitness="B"),
    "microgp-c": partial(MicroGP, fitness="C"),
}
