"""Breed warriors from Python, with your own fitness and children if you like. Start at evolve()."""

import math
import time
from collections.abc import Callable, Iterable, Sequence
from numbers import Real
from typing import NamedTuple

import mars
from evolver.genome import Genome
from evolver.genome.chance import seed_or_random
from evolver.reports.run_report import champion_source
from evolver.search.methods import Islands
from evolver.search.population import Child, Fitness
from evolver.search.run import Run
from evolver.search.setup import SetupError, new_state
from evolver.search.state import RunState
from mars import Rules, Warrior

Program = Warrior | str | bytes


class Bred(NamedTuple):
    """The best warrior of one family."""

    family: str
    score: float
    warrior: Warrior
    source: str
    operator: str
    """What made it: a mutation, a template's name, or "given" for a child of yours."""


class Refused(NamedTuple):
    """A child of yours that cannot fight under the run's rules."""

    program: Program
    reason: str


class Evolved(NamedTuple):
    families: list[Bred]
    """Best first."""
    refused: list[Refused]
    seed: int
    generations: int

    @property
    def champion(self) -> Bred:
        return self.families[0]


def evolve(
    rules: Rules | str,
    opponents: Iterable[Program] = (),
    *,
    minutes: float | None = None,
    generations: int | None = None,
    seed: int | None = None,
    threads: int | None = None,
    templates: bool | None = None,
    fitness: Callable[[Warrior], float] | None = None,
    children: Callable[[list[Bred]], Iterable[Program]] | None = None,
    mutate: bool = True,
) -> Evolved:
    """Run the default method until `minutes` or `generations` are over, whichever is first.

    `fitness` scores a warrior in place of fights against `opponents`. `children` is given the best of each
    family before each generation, and returns more warriors to try. Both are called in this thread.
    With `mutate=False`, those are the only children.
    """
    _check(minutes, generations, threads, bool(children) or mutate)
    key, rules = (rules.lower(), Rules.named(rules)) if isinstance(rules, str) else ("", rules)
    rivals = [_genome(each, rules) for each in _programs(opponents, "opponents must be")]
    if fitness and rivals:
        raise SetupError("give opponents or a fitness function, not both. The function may fight its own")
    state = new_state(
        key, rules, rivals, seed_or_random(seed), use_templates=templates, needs_opponents=not fitness
    )
    state.method = Islands(size=None if mutate else 0)
    refused: list[Refused] = []

    def given_children() -> list[Child]:
        accepted = []
        for program in _programs(children(_families(state)) if children else (), "children must return"):
            try:
                genome = _genome(program, rules)
                if Genome.of(mars.assemble(genome.source(rules, ""), rules)) != genome:
                    raise mars.RulesError(f"the {rules.dialect} dialect cannot express it")
                accepted.append(Child(genome, "given"))
            except (mars.AssemblyError, mars.RulesError) as error:
                refused.append(Refused(program, str(error)))
        return accepted

    mars.warm_up()
    deadline = time.monotonic() + 60 * (minutes or math.inf)
    run = Run(state, threads, _checked_fitness(fitness, rules) if fitness else None, given_children)
    run.until(lambda: time.monotonic() >= deadline, generations)
    return Evolved(_families(state), refused, state.seed, state.generation)


def _check(minutes: float | None, generations: int | None, threads: int | None, has_children: bool) -> None:
    if minutes is None and generations is None:
        raise SetupError("say when to stop, with minutes or generations")
    for name, value in {"minutes": minutes, "generations": generations, "threads": threads}.items():
        if value is not None and not value > 0:
            raise SetupError(f"{name} must be more than 0, not {value!r}")
    if not has_children:
        raise SetupError("with mutate=False, give a function for children")


def _programs(programs: Iterable[Program], demand: str) -> Sequence[Program]:
    if not isinstance(programs, Iterable) or isinstance(programs, str | bytes):
        raise TypeError(f"{demand} a list of warriors or of sources, not {type(programs).__name__}")
    return list(programs)


def _genome(program: Program, rules: Rules) -> Genome:
    if not isinstance(program, Warrior):
        return Genome.of(mars.assemble(program, rules))
    genome = Genome.of(program)
    if program.core_size != rules.core_size or not genome.fits(rules):
        raise mars.RulesError(f"{program.name} does not fit these rules. Assemble it under them")
    return genome


def _checked_fitness(fitness: Callable[[Warrior], float], rules: Rules) -> Fitness:
    def checked(genome: Genome) -> float:
        score = fitness(genome.warrior(rules))
        if not isinstance(score, Real) or not math.isfinite(score):
            raise ValueError(f"fitness must return a finite number, not {score!r}")
        return float(score)

    return checked


def _families(state: RunState) -> list[Bred]:
    return [
        Bred(
            family,
            best.individual.score,
            mars.assemble(source := champion_source(state, best, family), state.rules),
            source,
            best.ancestors[0].operator,
        )
        for family, best in state.family_champions.items()
    ]
