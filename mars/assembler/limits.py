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

# Each line and EQU that is expanded counts its length plus VISIT_COST towards MAX_WORK.
VISIT_COST = 12
MAX_WORK = 1_000_000
