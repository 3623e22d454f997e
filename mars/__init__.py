"""A Core War assembler and simulator whose results equal pMARS's. Start at assemble() and fight()."""

from mars.battle import Result, fight, warm_up
from mars.engine.seeds import MAX_POSITION
from mars.instruction import Instruction, Mode, Modifier, Opcode
from mars.rules import Rules, RulesError
from mars.warrior import Warrior

__all__ = [
    "MAX_POSITION",
    "Instruction",
    "Mode",
    "Modifier",
    "Opcode",
    "Result",
    "Rules",
    "RulesError",
    "Warrior",
    "fight",
    "warm_up",
]
