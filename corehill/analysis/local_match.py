"""A match between warrior files, as `corehill explain` and `trace` examine it. Start at LocalMatch.read()."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

import click

import mars
from corehill.rules_option import RulesRequest
from corehill.warrior_files import assemble_source, read_source
from hill.rules.assembling import stored_name
from hill.rules.chosen_rules import ChosenRules
from mars.assembler.source import split_lines
from mars.score import DEFAULT_FORMULA

SHOWN_CHARACTERS = 60  # of a name or a source line

position_option = click.option(
    "--position",
    type=int,
    metavar="N",
    help="pMARS's -F, which seeds the placements. Default: half the core.",
)
threads_option = click.option("--threads", type=click.IntRange(1, 1024), help="Default: all cores.")


@dataclass(frozen=True)
class Fighter:
    name: str
    """Differs from the others' in its match."""
    warrior: mars.Warrior
    lines: Sequence[str]

    def source_line(self, number: int) -> str:
        return stored_name(self.lines[number - 1], SHOWN_CHARACTERS)

    def label(self, instruction: int) -> str:
        """Such as "loop" or "loop+2". Empty before the first label."""
        before = [(index, name) for name, index in self.warrior.labels.items() if index <= instruction]
        if not before:
            return ""
        index, name = max(before, key=lambda label: label[0])
        return stored_name(name, SHOWN_CHARACTERS) + (
            f"+{instruction - index}" if index < instruction else ""
        )

    def describe(self, instruction: int) -> str:
        """Such as "line 7 (loop+1): mov bomb, @bomb"."""
        number, label = self.warrior.source_lines[instruction], self.label(instruction)
        return f"line {number}{f' ({label})' if label else ''}: {self.source_line(number)}"


@dataclass(frozen=True)
class LocalMatch:
    chosen: ChosenRules
    fighters: list[Fighter]
    position: int

    @classmethod
    def read(cls, files: Sequence[Path], request: RulesRequest, position: int | None) -> Self:
        """The first file's `;redcode` line picks the rules, unless the request does."""
        sources = [read_source(file) for file in files]
        chosen = request.choose(sources[0])
        chosen.rules.check_room(len(files))
        chosen.points(len(files))
        if len(files) != 2:  # only a duel can play every placement
            chosen = replace(chosen, permute=False)
        warriors = [
            assemble_source(source, file, chosen, len(files))
            for source, file in zip(sources, files, strict=True)
        ]
        names = [stored_name(each.name, SHOWN_CHARACTERS) for each in warriors]
        fighters = [
            Fighter(
                f"{name} #{number}" if names.count(name) > 1 else name,
                warrior,
                split_lines(mars.decode(source)),
            )
            for number, (name, warrior, source) in enumerate(zip(names, warriors, sources, strict=True), 1)
        ]
        return cls(chosen, fighters, first_position(position, chosen.rules))

    @property
    def warriors(self) -> list[mars.Warrior]:
        return [each.warrior for each in self.fighters]

    def describe(self, warrior: int, instruction: int) -> str:
        fighter = self.fighters[warrior]
        return f"{fighter.name}, {fighter.describe(instruction)}"


def first_position(position: int | None, rules: mars.Rules) -> int:
    """The default is the same on every run, so that runs and commands can be compared."""
    return mars.varying_position(
        max(rules.core_size // 2, rules.min_distance) if position is None else position, rules
    )


def pmars_command(chosen: ChosenRules, position: int | str, files: Sequence[str | Path]) -> str:
    """The command line with which pMARS plays a match."""
    words = ["pmars", *chosen.rules.pmars_options(), "-r", str(chosen.rounds), "-F", str(position)]
    words += ["-P"] * chosen.permute + ["-=", chosen.formula] * (chosen.formula != DEFAULT_FORMULA)
    return shlex.join([*words, *map(str, files)])
