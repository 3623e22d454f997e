"""The assembler's errors and warnings, and the exception that carries them."""

from typing import NamedTuple


class Diagnostic(NamedTuple):
    line: int | None
    """Counted from 1 in the author's file. None if it concerns the whole warrior."""
    text: str
    """That line without its comment, so that it never holds a password."""
    message: str

    def __str__(self) -> str:
        return self.message if self.line is None else f"line {self.line}: {self.message}"


class AssemblyError(ValueError):
    """Source that does not assemble. Show `warnings` too: an ignored line often causes an error."""

    def __init__(self, errors: list[Diagnostic], warnings: tuple[Diagnostic, ...] = ()) -> None:
        super().__init__(errors, warnings)
        self.errors = errors
        self.warnings = warnings

    def __str__(self) -> str:
        return "\n".join(map(str, self.errors))
