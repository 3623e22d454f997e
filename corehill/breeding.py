"""The options, inputs and output folder that `corehill evolve`, `optimize` and `world` share."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from dataclasses import replace
from pathlib import Path
from typing import TypeVar

import click
from filelock import FileLock, Timeout

import mars
from corehill.rules_option import RulesRequest, plain_refusals
from corehill.warrior_files import read_opponents
from evolver.genome import Genome
from evolver.search.arena import MELEE_FORMULA, tie_points
from hill.koth.starters import starter_sources
from hill.rules.chosen_rules import ChosenRules
from mars.rules import NAMED_RULES
from mars.score import DEFAULT_FORMULA

Command = TypeVar("Command", bound=Callable[..., None])

FEW_STARTERS = 4
FOLDER = click.Path(file_okay=False, path_type=Path)
out_option = click.option("--out", type=FOLDER, required=True, help="For the results.")


def warriors_option(name: str, purpose: str) -> Callable[[Command], Command]:
    hint = f"{purpose} A folder, a zip or a hill's URL; may be repeated."
    return click.option(name, multiple=True, metavar="PATH|URL", help=hint)


def search_options(default_minutes: int) -> Callable[[Command], Command]:
    options = [
        warriors_option("--opponents", "To train against, in place of the starters."),
        click.option(
            "--minutes",
            type=click.FloatRange(0, min_open=True),
            help=f"Stop after this long. Default: {default_minutes}, unless --generations is given.",
        ),
        click.option(
            "--generations",
            type=click.IntRange(1),
            help="Stop after this many. With --seed, repeats exactly.",
        ),
        click.option("--seed", type=click.IntRange(0, 2**63 - 1), help="Default: random."),
        click.option("--threads", type=click.IntRange(1, 1024), help="Default: all cores."),
    ]

    def decorate(command: Command) -> Command:
        for option in reversed(options):
            command = option(command)
        return command

    return decorate


def usable_rules(chosen: ChosenRules) -> ChosenRules:
    """Refuse rules that nothing can be bred under. A search sizes its own samples, so ROUNDS is 1."""
    with plain_refusals():
        chosen.rules.check_room(2)
        tie_points(chosen.formula)
    return replace(chosen, rounds=1, permute=False)


def for_duels(chosen: ChosenRules, request: RulesRequest) -> ChosenRules:
    """A search fights duels, so a melee's usual formula gives way to one that makes them predict it."""
    is_melee = chosen.hill_terms and chosen.hill_terms.melee
    is_usual = chosen.formula == DEFAULT_FORMULA and request.adjustments.get("formula") is None
    return replace(chosen, formula=MELEE_FORMULA) if is_melee and is_usual else chosen


def resumed_rules(request: RulesRequest, key: str, rules: mars.Rules, formula: str) -> ChosenRules:
    """The saved rules, which the command may repeat but not change."""
    saved = ChosenRules(key or "custom", rules, rounds=1, formula=formula)
    asked = request.choose() if request.values else request.adjust(saved)
    if asked.rules != rules or saved.points() not in (asked.points(), for_duels(asked, request).points()):
        advice = "Leave out --rules, and the options that change them."
        raise click.UsageError(f"The rules differ from what is being resumed. {advice} {describe(saved)}")
    return saved


def hill_key(chosen: ChosenRules) -> str:
    """The hill that bred warriors should name, or "" if the rules are no hill's."""
    return chosen.name if chosen.hill_terms and chosen.hill_terms.rules == chosen.rules else ""


def describe(chosen: ChosenRules) -> str:
    words = [chosen.summary(with_rounds=False)]
    if chosen.points() != mars.survivor_points(2):
        words.append(
            f"Winning every round scores 300, and tying them {100 * tie_points(chosen.formula):.4g}."
        )
    if chosen.formula == MELEE_FORMULA or (chosen.hill_terms and chosen.hill_terms.melee):
        words.append("That hill is a melee, but these scores come from duels.")
    return " ".join(words)


def read_warriors(places: Sequence[str], chosen: ChosenRules) -> list[mars.Warrior]:
    return [warrior for place in places for _, warrior in read_opponents(place, chosen)]


def read_genomes(places: Sequence[str], chosen: ChosenRules) -> list[Genome]:
    return [Genome.of(warrior) for warrior in read_warriors(places, chosen)]


def starters(chosen: ChosenRules) -> list[mars.Warrior]:
    """Those of the classic hill with these rules, or else those of the most similar ones that assemble."""
    rules = chosen.rules

    def distance(key: str) -> tuple[bool, int, int]:
        other = NAMED_RULES[key]
        is_other_dialect = (other.dialect == "88") != (rules.dialect == "88")
        return (
            is_other_dialect,
            abs(other.core_size - rules.core_size),
            abs(other.max_processes - rules.max_processes),
        )

    warriors: list[mars.Warrior] = []
    for key in [chosen.classic] if chosen.classic else sorted(NAMED_RULES, key=distance):
        for source in starter_sources(key):
            with suppress(mars.AssemblyError):
                warriors.append(mars.assemble(source, rules))
        if len(warriors) >= FEW_STARTERS:
            break
    return warriors if chosen.classic else list({each.digest: each for each in warriors}.values())


def required_starters(chosen: ChosenRules) -> list[mars.Warrior]:
    if warriors := starters(chosen):
        return warriors
    raise click.UsageError("no starter assembles under these rules. Give --opponents")


@contextmanager
def locked_folder(out: Path) -> Iterator[None]:
    out.mkdir(parents=True, exist_ok=True)
    try:
        with FileLock(out / ".lock", blocking=False):
            yield
    except Timeout:
        raise click.ClickException(f"another run is writing to {out}") from None


def check_output_folder(out: Path, resume: bool, save_file: str, other_files: Sequence[str]) -> None:
    """Refuse to resume nothing, or to overwrite an earlier run. `other_files` may be glob patterns."""
    if resume and not (out / save_file).exists():
        raise click.UsageError(f"{out} holds no {save_file} to resume from")
    if not resume and any(any(out.glob(name)) for name in (save_file, *other_files)):
        raise click.UsageError(f"{out} holds an earlier run. Add --resume, or choose another --out")
