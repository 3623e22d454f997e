"""Turn Redcode into a Warrior, exactly as pMARS 0.9.5 does. Start at assemble().

The stages: source (lines and headers), expand (EQU, FOR and labels), encode (instructions).
"""

from mars.assembler.encode import Encoder
from mars.assembler.expand import Expander
from mars.assembler.expression import Calculator
from mars.assembler.log import DiagnosticLog
from mars.assembler.source import Source, read_source
from mars.assembler.symbols import Symbols, predefined_constants
from mars.rules import Rules
from mars.warrior import Warrior


def assemble(text: str | bytes, rules: Rules, *, rounds: int = 1, warriors: int = 2) -> Warrior:
    """Assemble Redcode, or raise AssemblyError. `rounds` and `warriors` set ROUNDS and WARRIORS."""
    return assemble_source(read_source(text), rules, rounds, warriors, first=True)


def assemble_source(source: Source, rules: Rules, rounds: int, warriors: int, first: bool) -> Warrior:
    """Assemble what read_source() gave. As in pMARS, the `first` warrior finds registers W and S set."""
    log = DiagnosticLog()
    symbols = Symbols(predefined_constants(rules, rounds, warriors), log)
    calculator = Calculator(log, {"w": warriors, "s": warriors} if first else {})
    statements = Expander(symbols, calculator, log, rules).expand(source.lines)
    encoder = Encoder(symbols, calculator, log, rules)
    encoder.encode(statements)
    log.raise_errors()
    return Warrior(
        tuple(encoder.code),
        rules.core_size,
        encoder.start,
        encoder.pin,
        name=source.name.rstrip(),
        author=source.author.rstrip(),
        strategy="\n".join(source.strategy),
        url=source.headers.get("url", "").rstrip(),
        date=source.headers.get("date", "").rstrip(),
        version=source.headers.get("version", "").rstrip(),
        warnings=log.warnings(),
    )
