"""The assembler's size limits. They are far above real warriors, and keep a refusal quick."""

MAX_SOURCE_BYTES = 256 * 1024
MAX_EXPRESSION_CHARACTERS = 8000  # after expansion, as in pMARS
MAX_LABELS_IN_A_ROW = 7  # as in pMARS
MAX_NUMBER = 2**63 - 1  # pMARS calculates in 64 bits
MAX_DIGITS = 20  # as in pMARS, leading zeros included
MAX_FOR_COUNT = 65_534  # pMARS counts in 16 bits, and never finishes 65,535
MAX_BLOCK_DEPTH = 50  # FOR blocks and EQU statements; takes four Python frames a level
MAX_OPERAND_DEPTH = 200  # EQUs that name other EQUs; takes two Python frames a level
MAX_PARENTHESES = 250
MAX_DIAGNOSTICS = 20  # of errors, and again of warnings

# Work is counted in units that each take about the same time, so that MAX_WORK is reached within a second.
MAX_WORK = 7_000_000
LINE_COST = 15  # of running a line or an EQU
ERROR_COST = 100  # of finding a line to be wrong
NAME_COST = 5  # of replacing a name
CHARACTER_COST = 6  # of each character in an expression that is read for the first time
STEP_COST = 2  # of each operation in an expression that was read before
CHARACTERS_COPIED_PER_UNIT = 8
