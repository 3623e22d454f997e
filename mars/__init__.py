"""A Core War assembler and simulator whose results equal pMARS's. Start at assemble() and fight().

Each name's module is imported when the name is first used, so that the `mars` command starts quickly.
"""

TYPE_CHECKING = False  # mypy takes this for typing's, which is slow to import

_NAMES_BY_MODULE = {
    "analysis.benchmarks": "Benchmark benchmark score_matrix",
    "analysis.explanation": "Explanation explain",
    "analysis.niches": "Niche niches_of",
    "analysis.styles": "STYLES style_of styles_of",
    "assembler": "assemble",
    "assembler.limits": "MAX_SOURCE_BYTES",
    "assembler.source": "program_text",
    "diagnostic": "AssemblyError Diagnostic",
    "engine.cores": "usable_cores",
    "engine.seeds": "MAX_POSITION varying_position",
    "folder": "FolderEntry FolderError read_folder",
    "instruction": "Instruction Mode Modifier Opcode",
    "match": "Result Round fight warm_up",
    "rules": "Rules RulesError",
    "score": "DEFAULT_FORMULA FormulaError scores survivor_points",
    "text": "decode printable",
    "warrior": "Warrior",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}
_SUBMODULES = {"batch", "trace", *(module.partition(".")[0] for module in _NAMES_BY_MODULE)}

if TYPE_CHECKING:
    from mars.analysis.benchmarks import Benchmark as Benchmark
    from mars.analysis.benchmarks import benchmark as benchmark
    from mars.analysis.benchmarks import score_matrix as score_matrix
    from mars.analysis.explanation import Explanation as Explanation
    from mars.analysis.explanation import explain as explain
    from mars.analysis.niches import Niche as Niche
    from mars.analysis.niches import niches_of as niches_of
    from mars.analysis.styles import STYLES as STYLES
    from mars.analysis.styles import style_of as style_of
    from mars.analysis.styles import styles_of as styles_of
    from mars.assembler import assemble as assemble
    from mars.assembler.limits import MAX_SOURCE_BYTES as MAX_SOURCE_BYTES
    from mars.assembler.source import program_text as program_text
    from mars.diagnostic import AssemblyError as AssemblyError
    from mars.diagnostic import Diagnostic as Diagnostic
    from mars.engine.cores import usable_cores as usable_cores
    from mars.engine.seeds import MAX_POSITION as MAX_POSITION
    from mars.engine.seeds import varying_position as varying_position
    from mars.folder import FolderEntry as FolderEntry
    from mars.folder import FolderError as FolderError
    from mars.folder import read_folder as read_folder
    from mars.instruction import Instruction as Instruction
    from mars.instruction import Mode as Mode
    from mars.instruction import Modifier as Modifier
    from mars.instruction import Opcode as Opcode
    from mars.match import Result as Result
    from mars.match import Round as Round
    from mars.match import fight as fight
    from mars.match import warm_up as warm_up
    from mars.rules import Rules as Rules
    from mars.rules import RulesError as RulesError
    from mars.score import DEFAULT_FORMULA as DEFAULT_FORMULA
    from mars.score import FormulaError as FormulaError
    from mars.score import scores as scores
    from mars.score import survivor_points as survivor_points
    from mars.text import decode as decode
    from mars.text import printable as printable
    from mars.warrior import Warrior as Warrior
else:
    __all__ = sorted(_MODULES)

    def __getattr__(name):
        if name in _MODULES:
            globals()[name] = getattr(__import__(f"mars.{_MODULES[name]}", fromlist=[name]), name)
        elif name in _SUBMODULES:
            __import__(f"mars.{name}")
        else:
            raise AttributeError(f"module 'mars' has no attribute {name!r}")
        return globals()[name]

    def __dir__():
        return sorted({*globals(), *_MODULES})
