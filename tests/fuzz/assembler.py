"""Fuzz the assembler: `python -m tests.fuzz.assembler`."""

import contextlib

import atheris

from tests.fuzz.harness import fuzz

with atheris.instrument_imports(include=["mars"]):
    import mars
    from mars.assembler.fences import unfenced

RULES = [mars.Rules.named(name) for name in ("94nop", "88", "nano")]
SEEDS = [
    b";redcode\n;name Imp\n;author Ann\n;assert CORESIZE > 1\nmov 0, 1\nend\n",
    b"Hi\n;redcode\nstep equ (3+4)*2%5\ntop: add #step, b\n mov b, @b\n jmp top\nb dat #0, <-1\n end top\n",
    b"org a01\nn for 2\na&n spl.b }n, >CURLINE\nfor n-1\nnop {1, *2\nrof\nrof\n",
    b"two equ mov 0, 1\n equ jmp -1\nx two\ndat (a=2)*a, \\\n !1 || 2 <= 3 && 4 != 5\n",
    b"pin 7\nldp.ab #0, 1\nfor 0\nnot code\nrof\nstp #1, 2/1\n",
    b"Here:\n```redcode\n;break\nmov 0, 1 // copy\n```\n",
    b"for 9\nfor 0*(n=n+1)\nrof\nrof\ndat n\nend\njmp 0\n",
    ";redcode\r\n;name Zoë\r\nmov\xa00, 1\r\n".encode("utf-16"),
]
WORDS = [
    *("\n", "\\\n", ";redcode\n", ";assert ", ";name ", " equ ", "\nfor ", "\nrof\n", "\nend ", "\norg "),
    *("\npin ", "dat ", ".i ", "&", "==", "&&", "CURLINE", "MAXLENGTH", "65534", "9223372036854775807"),
    *("\n```\n", " // ", " # ", " -- ", "<br>", "{\\rtf", "\n;break\n"),
]


def outcome(source, rules):
    try:
        warrior = mars.assemble(source, rules)
    except mars.AssemblyError as error:
        assert error.errors
        assert all(str(each) == mars.printable(str(each)) for each in error.errors)
        return None
    return warrior


def check(data):
    rules = RULES[len(data) % len(RULES)]
    with contextlib.suppress(mars.AssemblyError):
        unfenced(data)
    if warrior := outcome(data, rules):
        assert 0 < len(warrior.code) <= rules.max_length
        assert len(warrior.source_lines) == len(warrior.code)
        assert {*warrior.labels.values(), *warrior.breaks} <= set(range(len(warrior.code)))
        stored = outcome(mars.program_text(data), rules)
        assert stored and stored.load_file() == warrior.load_file(), "the stored text is another warrior"


if __name__ == "__main__":
    fuzz(check, SEEDS, WORDS)
