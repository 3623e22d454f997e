"""A Core War assembler and simulator whose results equal pMARS's. Start at assemble() and fight()."""

from mars.instruction import Instruction, Mode, Modifier, Opcode
from mars.rules import Rules, RulesError
from mars.warrior import Warrior

__all__ = ["Instruction", "Mode", "Modifier", "Opcode", "Rules", "RulesError", "Warrior"]
