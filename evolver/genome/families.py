"""Sort genomes into families by what they do when they run alone. Start at families_of()."""

from collections.abc import Sequence

from evolver.genome import Genome
from mars import Rules
from mars.analysis.styles import FEW_CELLS, IMP, OTHER, Behaviour, behaviours_of

SWARMING_SHARE = 0.25  # of turns that start a process. One SPL before a loop of four lines stays below it


def families_of(genomes: Sequence[Genome], rules: Rules) -> list[str]:
    """A name such as "swarming-clear-with-imps" for each, which is also fit to name a file."""
    return [_family(seen) for seen in behaviours_of([genome.warrior(rules) for genome in genomes], rules)]


def _family(seen: Behaviour) -> str:
    if seen.style == OTHER:
        return OTHER
    crowd = "swarming-" if seen.splits > SWARMING_SHARE * seen.turns else ""
    has_imps = seen.imp_steps >= FEW_CELLS and seen.style != IMP
    return f"{crowd}{seen.style}{'-with-imps' if has_imps else ''}"
