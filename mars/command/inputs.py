"""Read the files that the command line names. Standard input can hold both options and warriors."""

import sys

from mars.assembler.limits import MAX_SOURCE_BYTES
from mars.assembler.source import split_programs
from mars.rules import MAX_WARRIORS
from mars.text import decode

STANDARD_INPUT = "-"


class InputError(Exception):
    """A file that cannot be read."""


class Inputs:
    def __init__(self, has_standard_input: bool = True) -> None:
        self._has_standard_input = has_standard_input
        self._unread: str | None = None
        self._programs: list[str] | None = None

    def text(self, name: str) -> str:
        """A whole file, or what is left of standard input."""
        if name != STANDARD_INPUT:
            try:
                with open(name, "rb") as file:  # noqa: PTH123 (pathlib is slow to import)
                    return _decode_within(file.read(MAX_SOURCE_BYTES + 1), MAX_SOURCE_BYTES, name)
            except OSError as error:
                raise InputError(f"cannot read {name}: {error.strerror}") from None
            except ValueError:
                raise InputError(f"cannot read {name}: no file can have that name") from None
        if not self._has_standard_input:
            raise InputError("standard input cannot be read here. Name a file in place of -")
        if self._unread is None:
            limit = MAX_WARRIORS * MAX_SOURCE_BYTES
            self._unread = _decode_within(sys.stdin.buffer.read(limit + 1), limit, "standard input")
        text, self._unread = self._unread, ""
        return text

    def put_back(self, text: str) -> None:
        self._unread = text

    def program(self, name: str) -> str:
        """A whole file, or the next warrior on standard input."""
        if name != STANDARD_INPUT:
            return self.text(name)
        if self._programs is None:
            self._programs = split_programs(self.text(name))
        if not self._programs:
            raise InputError("standard input holds no further warrior. Begin each with a ;redcode line")
        return self._programs.pop(0)


def _decode_within(data: bytes, limit_bytes: int, name: str) -> str:
    if len(data) > limit_bytes:
        raise InputError(f"{name} is larger than {limit_bytes // 1024} KB. Is it the right file?")
    return decode(data)
