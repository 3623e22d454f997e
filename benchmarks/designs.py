"""Score the evolver's designs against a hill's training warriors, or tune their constants afresh."""

from collections import defaultdict
from collections.abc import Sequence
from fnmatch import fnmatch
from math import sqrt
from pathlib import Path
from random import Random
from statistics import fmean

import numpy as np
from numpy.typing import NDArray

import mars
from benchmarks.archive import options_parser
from evolver.designs import catalogue_for, every_design
from evolver.designs.tuned import Tuning, nearest_tuning
from evolver.genome import Genome
from evolver.genome.templates import Template, Values
from mars.batch import Roster, fight_pairs

CHILDREN = 36
PARENTS = 3
HEATS = ((100, 12), (400, 4))  # rounds for each child, and how many children go on
FINAL_ROUNDS = 1200
ROUND_DEVIATION = 100  # of one round's score against a given opponent, roughly


def training_warriors(archive: Path, hill: str) -> list[mars.Warrior]:
    """The hill's archive without every third file in name order, which stays unseen."""
    paths = sorted((archive / hill).glob("*.red"))
    if not paths:
        raise SystemExit(f"{archive / hill} holds no warriors. Set COREWAR_ARCHIVE to the warrior archive.")
    del paths[2::3]
    return [mars.assemble(path.read_bytes(), mars.Rules.named(hill)) for path in paths]


class Panel:
    """Opponents to score against, on one thread."""

    def __init__(self, rules: mars.Rules, opponents: Sequence[mars.Warrior], rng: Random) -> None:
        self.rules, self.opponents, self.rng = rules, opponents, rng
        self.turns = 0

    def tallies(self, genomes: Sequence[Genome], rounds: int) -> NDArray[np.float64]:
        """[genome, opponent, share of wins, ties and losses] in about `rounds` fresh, shared rounds."""
        count = len(self.opponents)
        chosen = sorted(self.rng.sample(range(count), min(rounds, count)))
        each = round(rounds / len(chosen))
        roster = Roster.of([*self.opponents, *(genome.warrior(self.rules) for genome in genomes)], self.rules)
        positions = [self.rng.randrange(self.rules.min_distance, 10**9) for _ in chosen]
        # The first of a pair moves first, so the genomes take turns at that with their opponents.
        is_second = np.tile(np.arange(len(chosen)) % 2 == self.rng.randrange(2), len(genomes))
        pairs = np.array([(count + index, rival) for index in range(len(genomes)) for rival in chosen])
        pairs[is_second] = pairs[is_second, ::-1]
        results = fight_pairs(roster, pairs, each, positions * len(genomes), threads=1)
        self.turns += int(results[:, 3].sum())
        results[is_second, :3] = results[is_second, 2::-1]
        return results[:, :3].reshape(len(genomes), len(chosen), 3) / each

    def scores(self, genomes: Sequence[Genome], rounds: int) -> list[float]:
        return list(self.tallies(genomes, rounds).mean(axis=1) @ (300, 100, 0))


def child_of(parents: Sequence[Values], template: Template, rng: Random) -> Values:
    mother, father = rng.choice(parents), rng.choice(parents)
    if mother != father and rng.random() < 0.3:
        return tuple(rng.choice(pair) for pair in zip(mother, father, strict=True))
    return template.other_values(mother, rng)


def tuned_values(template: Template, panel: Panel, turns: float) -> Values:
    """Race children by successive halving. Parents play each final again, so that a lucky one falls back."""
    limit, parents = panel.turns + turns, [template.written]
    finals: dict[Values, list[float]] = defaultdict(list)

    def proven_score(values: Values) -> float:
        return fmean(finals[values]) - ROUND_DEVIATION / sqrt(FINAL_ROUNDS * len(finals[values]))

    while panel.turns < limit:
        bred = [child_of(parents, template, panel.rng) for _ in range(CHILDREN)]
        built = {each: template.retune(template.genome, template.written, each) for each in (*parents, *bred)}
        genomes = {values: genome for values, genome in built.items() if genome}
        children = [values for values in genomes if values not in parents]
        points = dict.fromkeys(children, 0.0)
        for rounds, places in HEATS:
            for child, score in zip(
                children, panel.scores([genomes[each] for each in children], rounds), strict=True
            ):
                points[child] += score * rounds
            children = sorted(children, key=points.__getitem__, reverse=True)[:places]
        finalists = [*parents, *children]
        for values, score in zip(
            finalists, panel.scores([genomes[each] for each in finalists], FINAL_ROUNDS), strict=True
        ):
            finals[values].append(score)
        parents = sorted(finalists, key=proven_score, reverse=True)[:PARENTS]
    return parents[0]


def record(template: Template, values: Values, score: float) -> None:
    folder, size = catalogue_for(template.rules).folder, template.rules.core_size
    tuning = nearest_tuning(folder, size)
    if tuning.core_size != size:
        tuning = Tuning(size)
    tuning.scores[template.name] = round(score, 1)
    names = (constant.name for constant in template.constants)
    tuning.constants[template.name] = dict(zip(names, values, strict=True))
    tuning.save(folder)


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("hill", choices=list(mars.rules.NAMED_RULES))
    parser.add_argument("designs", nargs="*", default=["*"], help="names, which may hold *; default: all")
    parser.add_argument("--rounds", type=int, default=4000, help="for each design's score")
    parser.add_argument(
        "--tune",
        type=float,
        metavar="BILLIONS",
        help="tune each design for this many billion turns, and rewrite its constants and score",
    )
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_intermixed_args()
    rules = mars.Rules.named(options.hill)
    opponents = training_warriors(options.archive, options.hill)
    panel = Panel(rules, opponents, Random(options.seed))
    print(f"{'Design':32} Score  Wins  Ties Losses")
    for name, source in every_design(rules).items():
        if not any(fnmatch(name, pattern) for pattern in options.designs):
            continue
        template = Template(name, source, rules)
        values = tuned_values(template, panel, 1e9 * (options.tune or 0))
        genome = template.build(values)
        assert genome
        wins, ties, losses = panel.tallies([genome], options.rounds)[0].mean(axis=0).tolist()
        score = 300 * wins + 100 * ties
        print(f"{name:32} {score:5.1f} {wins:5.0%} {ties:5.0%} {losses:6.0%}", flush=True)
        if options.tune is not None:
            record(template, values, score)


if __name__ == "__main__":
    main()
