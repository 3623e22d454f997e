"""Write random Redcode as text, for record.py to give to pMARS.

A space always follows the opcode, because pMARS misreads a line such as `dat#9`.
"""

from mars.instruction import MODE_SYMBOLS, Modifier, Opcode

MAX_LENGTH = 8
OPCODES = [opcode.name.lower() for opcode in Opcode]
MODIFIERS = [modifier.name.lower() for modifier in Modifier]
OPERATORS = ["+", "-", "*", "+", "-", "*", "/", "%", "<", ">", "<=", ">=", "==", "!=", "&&", "||"]
# Random code soon dies. After one of these first lines, a warrior runs the rest many times.
OPENINGS = ["spl #0,0", "spl #1,<-3", "spl 0,}2"]


def operand(rng, modes=MODE_SYMBOLS):
    return f"{rng.choice(modes)}{rng.randint(-3, 3) if rng.random() < 0.7 else rng.randint(-40, 40)}"


def fighter(rng):
    """A '94 warrior that may use any opcode, modifier and mode, and may share its P-space."""
    lines = [
        f"{rng.choice(OPCODES)}.{rng.choice(MODIFIERS)} {operand(rng)},{operand(rng)}"
        for _ in range(rng.randint(2, MAX_LENGTH - 3))
    ]
    lines.insert(rng.randint(0, len(lines)), f"mov.i {operand(rng)},{operand(rng)}")
    lines.append(f"{rng.choice(['jmp', 'djn.f', 'jmn.b'])} {-rng.randint(1, len(lines))},{operand(rng)}")
    if rng.random() < 0.6:
        lines.insert(0, rng.choice(OPENINGS))
    if rng.random() < 0.2:
        lines.append(f"org {rng.randrange(len(lines))}")
    if rng.random() < 0.3:
        lines.append(f"pin {rng.randint(1, 2)}")
    return "\n".join(lines) + "\n"


def fighter_88(rng):
    """A warrior that strict ICWS'88 accepts."""
    lines = ["spl 0"]
    for _ in range(rng.randint(2, MAX_LENGTH - 1)):
        if rng.random() < 0.6:
            opcode, a_modes, b_modes = rng.choice(["mov", "mov", "add", "sub", "cmp", "slt"]), "#$@<", "$@<"
        else:
            opcode, a_modes, b_modes = rng.choice(["jmp", "jmz", "jmn", "djn", "spl"]), "$@<", "#$@<"
        lines.append(f"{opcode} {operand(rng, a_modes)},{operand(rng, b_modes)}")
    return "\n".join(lines) + "\n"


def plain_line(rng):
    """One instruction without a modifier. ICWS'88 refuses many of them."""
    modes = "#$@<" * 4 + MODE_SYMBOLS
    return f"{rng.choice(OPCODES)} {operand(rng, modes)},{operand(rng, modes)}\n"


def expression(rng, names, depth=2):
    if depth == 0 or rng.random() < 0.3:
        return rng.choice(["", "", "", "-", "!"]) + rng.choice(
            [*names, *map(str, rng.sample(range(1, 99), 5))]
        )
    text = expression(rng, names, depth - 1) + rng.choice(OPERATORS) + expression(rng, names, depth - 1)
    return f"({text})" if rng.random() < 0.4 else text


def program(rng):
    """Source that tries the assembler: expressions, labels, EQU, FOR and default modifiers."""

    def instruction(*counters):
        names = ["gap", "top", "last", "CORESIZE", "CURLINE", *counters]
        a, b = (rng.choice(["#", "#", "$", *MODE_SYMBOLS]) + expression(rng, names) for _ in "ab")
        return f"{rng.choice(OPCODES)} {a}, {b}"

    lines = [
        f"gap equ {expression(rng, ['MAXLENGTH', 'top'], 1)}",
        f"top {instruction()}",
        f"row for {rng.randint(0, 3)}",
        instruction("row"),
        "rof",
        f"last {instruction()}",
        f"end {rng.choice(['', 'top', 'last'])}",
    ]
    return "\n".join(lines) + "\n"
