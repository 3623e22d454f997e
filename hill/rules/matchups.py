"""A match that is played only to be looked at, with the source of its warriors. Start at Matchup."""

import shlex
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import mars
from hill.errors import BadWarriorError, InvalidError
from hill.rules.assembling import source_text, stored_name, warnings_for
from hill.rules.chosen_rules import ChosenRules
from hill.rules.directives import without_passwords
from mars.analysis.explanation import Cause
from mars.assembler.source import split_lines
from mars.score import DEFAULT_FORMULA

SHOWN_CHARACTERS = 60  # of a label or a line, which may come up in thousands of causes or turns


@dataclass(frozen=True)
class Fighter:
    """A warrior with the text that its source map points into. Whoever is shown one sees all of that text."""

    warrior: mars.Warrior
    lines: Sequence[str]

    @classmethod
    def assembled(cls, source: str | bytes, chosen: ChosenRules, warriors: int, subject: str) -> Self:
        """`warriors` is how many share the core. `subject` names this one in a refusal."""
        try:
            whole = source_text(source)
            text = without_passwords(whole)
            warrior = mars.assemble(text, chosen.rules, rounds=chosen.rounds, warriors=warriors)
        except (BadWarriorError, mars.AssemblyError) as error:
            raise BadWarriorError(error.errors, error.warnings, subject) from None
        warnings = tuple(warnings_for(whole, warrior))
        return cls(replace(warrior, warnings=warnings), split_lines(text.rstrip()))

    @classmethod
    def without_source(cls, warrior: mars.Warrior) -> Self:
        """With its bare instructions in place of its source, and no text of its author's but its names."""
        numbers = tuple(range(1, len(warrior.code) + 1))
        code = mars.Warrior(warrior.code, warrior.core_size, warrior.start, warrior.pin, source_lines=numbers)
        lines = [instruction.text(warrior.core_size) for instruction in warrior.code]
        return cls(code, lines).renamed(warrior.name, warrior.author)

    def renamed(self, name: str, author: str) -> Self:
        return replace(self, warrior=replace(self.warrior, name=name, author=author))

    @property
    def name(self) -> str:
        return self.warrior.name

    def code_on(self, line: int) -> str:
        """A line of the source, counted from 1, without its comment."""
        return stored_name(self.lines[line - 1].partition(";")[0], SHOWN_CHARACTERS)

    def label(self, instruction: int) -> str:
        """Such as "loop" or "loop+2". Empty before the first label."""
        before = [(index, name) for name, index in self.warrior.labels.items() if index <= instruction]
        if not before:
            return ""
        index, name = max(before, key=lambda label: label[0])
        offset = f"+{instruction - index}" if index < instruction else ""
        return stored_name(name, SHOWN_CHARACTERS) + offset

    def describe(self, instruction: int) -> str:
        """Such as "line 7 (loop+1): mov bomb, @bomb"."""
        line, label = self.warrior.source_lines[instruction], self.label(instruction)
        return f"line {line}{f' ({label})' if label else ''}: {self.code_on(line)}"

    def heat_by_line(self, heat: Sequence[int]) -> list[int]:
        """Add up an explanation's hits on each instruction, for each line of the source."""
        by_line = [0] * len(self.lines)
        for line, hits in zip(self.warrior.source_lines, heat, strict=True):
            by_line[line - 1] += hits
        return by_line


@dataclass(frozen=True)
class Matchup:
    fighters: Sequence[Fighter]
    chosen: ChosenRules
    position: int | None
    """pMARS's -F. None is a random one."""

    def __post_init__(self) -> None:
        try:
            self.chosen.rules.check_room(len(self.fighters))
            mars.varying_position(self.position, self.chosen.rules)
        except mars.RulesError as error:
            raise InvalidError(f"{error}.") from None

    @property
    def warriors(self) -> list[mars.Warrior]:
        return [fighter.warrior for fighter in self.fighters]

    @property
    def permute(self) -> bool:
        return rules_for(self.chosen, len(self.fighters)).permute

    @property
    def round_turns(self) -> int:
        """The most turns that one round can take."""
        return self.chosen.rules.max_cycles * len(self.fighters)

    def with_rounds(self, rounds: int) -> Self:
        return replace(self, chosen=replace(self.chosen, rounds=rounds))

    def describe(self, warrior: int, instruction: int) -> str:
        fighter = self.fighters[warrior]
        return f"{fighter.name}, {fighter.describe(instruction)}"

    def causes_by_line(self, causes: Sequence[Cause], warrior: int) -> list[Cause]:
        """A line in a FOR block makes many instructions. The commonest of their causes stands for all."""
        lines = [each.source_lines for each in self.warriors]
        merged: dict[object, Cause] = {}
        for cause in causes:
            line = None if cause.instruction is None else lines[warrior][cause.instruction]
            key = line, cause.by_warrior, lines[cause.by_warrior][cause.by_instruction], cause.weapon
            first = merged.get(key)
            merged[key] = replace(first, losses=first.losses + cause.losses) if first else cause
        return sorted(merged.values(), key=lambda cause: -cause.losses)


def rules_for(chosen: ChosenRules, warriors: int) -> ChosenRules:
    """Only two warriors can play every placement. Any other number plays as many random rounds."""
    return chosen if warriors == 2 else replace(chosen, permute=False)


def pmars_options(chosen: ChosenRules, position: int | str) -> str:
    """The options with which pMARS plays and scores a match, quoted for a shell."""
    options = chosen.rules.match_options(chosen.rounds, position, chosen.permute)
    return options if chosen.formula == DEFAULT_FORMULA else f"{options} -= {shlex.quote(chosen.formula)}"
