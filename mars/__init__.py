"""A Core War assembler and simulator whose results equal pMARS's. Start at assemble() and fight()."""

from mars.assembler import assemble
from mars.assembler.limits import MAX_SOURCE_BYTES
from mars.assembler.source import program_text
from mars.diagnostic import AssemblyError, Diagnostic
from mars.engine.seeds import MAX_POSITION
from mars.engine.threads import usable_cores
from mars.folder import FolderEntry, FolderError, read_folder
from mars.instruction import Instruction, Mode, Modifier, Opcode
from mars.match import Result, fight, warm_up
from mars.rules import Rules, RulesError
from mars.score import DEFAULT_FORMULA, FormulaError, scores, survivor_points
from mars.text import decode, printable
from mars.warrior import Warrior

__all__ = [
    "DEFAULT_FORMULA",
    "MAX_POSITION",
    "MAX_SOURCE_BYTES",
    "AssemblyError",
    "Diagnostic",
    "FolderEntry",
    "FolderError",
    "FormulaError",
    "Instruction",
    "Mode",
    "Modifier",
    "Opcode",
    "Result",
    "Rules",
    "RulesError",
    "Warrior",
    "assemble",
    "decode",
    "fight",
    "printable",
    "program_text",
    "read_folder",
    "scores",
    "survivor_points",
    "usable_cores",
    "warm_up",
]
