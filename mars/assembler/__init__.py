"""Turn Redcode into a Warrior, exactly as pMARS 0.9.5 does. Start at assemble().

The stages: source (lines and headers), expand (EQU, FOR and labels), encode (instructions).
"""

from mars.assembler.encode import Encoder
from mars.assembler.expand import Expander
from mars.assembler.expression import Calculator
from mars.assembler.ignored import ignored_code_warnings
from mars.assembler.log import DiagnosticLog
from mars.assembler.source import Source, read_source
from mars.assembler.symbols import Symbols, predefined_constants
from mars.checks import require, whole_number
from mars.diagnostic import AssemblyError
from mars.rules import Rules
from mars.warrior import Warrior


def assemble(text: str | bytes, rules: Rules, *, rounds: int = 1, warriors: int = 2) -> Warrior:
    """Assemble Redcode, or raise AssemblyError. `rounds` and `warriors` set ROUNDS and WARRIORS."""
    require(
        text,
        str | bytes | bytearray,
        "text",
        "Redcode as str or bytes. For a file, pass Path(...).read_bytes()",
    )
    require(rules, Rules, "rules", 'a Rules, such as Rules.named("94nop")')
    rounds, warriors = whole_number(rounds, "rounds"), whole_number(warriors, "warriors")
    return assemble_source(read_source(text), rules, rounds, warriors, first=True)


def assemble_source(source: Source, rules: Rules, rounds: int, warriors: int, first: bool) -> Warrior:
    """Assemble what read_source() gave. As in pMARS, the `first` warrior finds registers W and S set."""
    try:
        return _assemble(source, rules, rounds, warriors, first)
    except AssemblyError as error:
        from mars.assembler.foreign import foreign_text_errors  # slow to import, and only failures need it

        if causes := foreign_text_errors(source, error):
            raise AssemblyError(causes) from None
        raise


def _assemble(source: Source, rules: Rules, rounds: int, warriors: int, first: bool) -> Warrior:
    log = DiagnosticLog()
    for line, message in source.warnings:
        log.warn(line, message)
    symbols = Symbols(predefined_constants(rules, rounds, warriors), log)
    calculator = Calculator(log, {"w": warriors, "s": warriors} if first else {})
    expander = Expander(symbols, calculator, log, rules)
    statements = expander.expand(source.lines, source.break_lines)
    for line, message in ignored_code_warnings(source, expander.end_line_number):
        log.warn(line, message)
    encoder = Encoder(symbols, calculator, log, rules)
    encoder.encode(statements)
    log.raise_errors()
    length = len(encoder.code)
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
        source_lines=tuple(encoder.source_lines),
        labels={name: index for name, index in symbols.labels.items() if index < length},
        breaks=frozenset(expander.breaks - {length}),
    )
