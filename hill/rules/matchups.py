"""A match that is played only to be looked at, with the source of its warriors. Start at Matchup."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Self

import mars
from hill.errors import BadWarriorError, InvalidError
from hill.rules.assembling import source_text, warnings_for
from hill.rules.chosen_rules import ChosenRules
from hill.rules.directives import without_passwords
from mars.assembler.source import split_lines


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
        """Only two warriors can play every placement. Any other number plays as many random rounds."""
        return self.chosen.permute and len(self.fighters) == 2

    @property
    def round_turns(self) -> int:
        """The most turns that one round can take."""
        return self.chosen.rules.max_cycles * len(self.fighters)

    def with_rounds(self, rounds: int) -> Self:
        return replace(self, chosen=replace(self.chosen, rounds=rounds))
