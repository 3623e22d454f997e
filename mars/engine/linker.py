"""Put the kernel's object code into executable memory, on Linux on x86-64. Start at link().

LLVM can do the same on every system, but loading its library takes twice as long as starting Python.
The kernel is a simple case: it writes to none of its own data, and calls nothing but the C library.
The formats are those of the System V ABI and its AMD64 supplement.
"""

import ctypes
import functools
import mmap
import os
import struct
from collections import namedtuple

Section = namedtuple("Section", "name kind flags address offset size link info alignment entry_size")
SECTION = struct.Struct("<IIQQQQIIQQ")
SYMBOL = struct.Struct("<I2xHQ8x")  # name, section, offset in that section
RELOCATION = struct.Struct("<QIIq")  # offset in its section, kind, symbol, addend
WORD, DISTANCE = struct.Struct("<Q"), struct.Struct("<i")

CODE_OR_DATA, SYMBOLS, RELOCATIONS = 1, 2, 4  # kinds of section
IS_LOADED = 2  # a section's flag
UNDEFINED = 0  # the section of a symbol from the C library
ABSOLUTE, RELATIVE, CALL = 1, 2, 4  # kinds of relocation: R_X86_64_64, R_X86_64_PC32 and R_X86_64_PLT32
JUMP_TO_NEXT_WORD = b"\xff\x25\0\0\0\0"  # jmp *0(%rip). The C library is too far away for a plain call

Parts = dict[int | str, bytes | memoryview]
"""What goes into memory: each section by its index, and a jump to each C function by its name."""


class UnsupportedError(Exception):
    """Object code that needs more than this linker does."""


def link(code: bytes, entry: str) -> int:
    """Load an ELF object for the life of the process, and give the address of its function `entry`."""
    elf = ObjectFile(code)
    parts = elf.loaded_sections()
    calls = elf.undefined_names()
    parts |= {name: JUMP_TO_NEXT_WORD + WORD.pack(_c_function(name)) for name in calls.values()}
    memory, starts = _lay_out(parts)
    base = ctypes.addressof(ctypes.c_char.from_buffer(memory))

    @functools.cache
    def place_of(symbol: int) -> int:
        _, section, offset = elf.symbol(symbol)
        if (part := calls.get(symbol, section)) not in starts:
            raise UnsupportedError(f"a symbol in section {section}, which is not loaded")
        return starts[part] + offset

    for section in elf.sections:
        if section.kind == RELOCATIONS and (start := starts.get(section.info)) is not None:
            for offset, kind, symbol, addend in RELOCATION.iter_unpack(elf.contents(section)):
                place, target = start + offset, place_of(symbol) + addend
                if kind == ABSOLUTE:
                    WORD.pack_into(memory, place, base + target)
                elif kind in (RELATIVE, CALL):
                    DISTANCE.pack_into(memory, place, target - place)
                else:
                    raise UnsupportedError(f"a relocation of kind {kind}")
    _make_executable(base, len(memory))
    # Never free it, not even as Python exits: a daemon thread may still be running the code.
    ctypes.pythonapi.Py_IncRef(ctypes.py_object(memory))
    return base + place_of(elf.find(entry))


class ObjectFile:
    """The sections and symbols of a 64-bit ELF object."""

    def __init__(self, code: bytes) -> None:
        self._code = memoryview(code)
        table_start, count = struct.unpack_from("<Q12xH", code, 40)
        table = code[table_start : table_start + count * SECTION.size]
        self.sections = [Section(*fields) for fields in SECTION.iter_unpack(table)]
        [symbols] = (section for section in self.sections if section.kind == SYMBOLS)
        self._symbols, self._names = self.contents(symbols), bytes(self.contents(self.sections[symbols.link]))
        self._global_symbols = range(symbols.info, symbols.size // SYMBOL.size)

    def contents(self, section: Section) -> memoryview:
        return self._code[section.offset : section.offset + section.size]

    def symbol(self, index: int) -> tuple[int, int, int]:
        return SYMBOL.unpack_from(self._symbols, index * SYMBOL.size)

    def loaded_sections(self) -> Parts:
        return {
            index: self.contents(section)
            for index, section in enumerate(self.sections)
            if section.kind == CODE_OR_DATA and section.flags & IS_LOADED
        }

    def undefined_names(self) -> dict[int, str]:
        return {each: self._name(each) for each in self._global_symbols if self.symbol(each)[1] == UNDEFINED}

    def find(self, name: str) -> int:
        return next(symbol for symbol in self._global_symbols if self._name(symbol) == name)

    def _name(self, symbol: int) -> str:
        start = self.symbol(symbol)[0]
        return self._names[start : self._names.index(0, start)].decode()


def _lay_out(parts: Parts) -> tuple[mmap.mmap, dict[int | str, int]]:
    """New memory that holds the parts, and where each starts. Whole pages satisfy any alignment."""
    starts, size = {}, 0
    for key, part in parts.items():
        starts[key] = size
        size += len(part) + -len(part) % mmap.PAGESIZE
    memory = mmap.mmap(-1, size, access=mmap.ACCESS_COPY)
    for key, part in parts.items():
        memory[starts[key] : starts[key] + len(part)] = part
    return memory, starts


def _c_function(name: str) -> int:
    function = getattr(ctypes.CDLL(None), name, None)
    if function is None:
        raise UnsupportedError(f"a call of {name}, which is not in the C library")
    return ctypes.c_size_t.from_buffer(function).value


def _make_executable(address: int, size: int) -> None:
    """The memory is never writable and executable at once, which some systems forbid."""
    mprotect = ctypes.CDLL(None, use_errno=True).mprotect
    if mprotect(ctypes.c_void_p(address), ctypes.c_size_t(size), mmap.PROT_READ | mmap.PROT_EXEC):
        raise OSError(ctypes.get_errno(), f"the simulator cannot be run: {os.strerror(ctypes.get_errno())}")
