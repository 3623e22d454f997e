import ctypes
import functools
import os
import subprocess
import sys

import llvmlite.binding as llvm
import pytest

import mars
from mars.engine import jobs, library, linker, target

NANO = mars.Rules.named("nano")
PAIR = [
    mars.assemble(source, NANO) for source in ("spl 0\nmov 2, <-9\njmp -1", "add #7, 1\nmov 2, 9\njmp -2")
]

# It calls through a table of addresses, reads a constant, and calls the C library.
SELF_CONTAINED = """
@text = internal constant [6 x i8] c"seven\\00"
@table = internal constant [2 x ptr] [ptr @length, ptr @answer]
declare i64 @strlen(ptr)
define internal i64 @length() { %n = call i64 @strlen(ptr @text) ret i64 %n }
define internal i64 @answer() { ret i64 42 }
define i64 @mars_play(i64 %index) {
  %place = getelementptr ptr, ptr @table, i64 %index
  %function = load ptr, ptr %place
  %result = call i64 %function()
  ret i64 %result
}
"""
WITH_A_VARIABLE = """
@total = internal global i64 0
define i64 @mars_play(i64 %more) {
  %old = atomicrmw add ptr @total, i64 %more monotonic
  ret i64 %old
}
"""
FUNCTION = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_int64)

needs_own_linker = pytest.mark.skipif(not library.IS_LINUX_X86_64, reason="needs Linux on x86-64")


def object_code(assembly):
    return target.target_machine().emit_object(llvm.parse_assembly(assembly))


@needs_own_linker
def test_linked_code_finds_its_tables_its_constants_and_the_c_library():
    function = FUNCTION(linker.link(object_code(SELF_CONTAINED), library.ENTRY))
    assert [function(0), function(1)] == [5, 42]


@needs_own_linker
def test_code_that_needs_more_is_left_to_llvm():
    code = object_code(WITH_A_VARIABLE)
    with pytest.raises(linker.UnsupportedError):
        linker.link(code, library.ENTRY)
    function = FUNCTION(library.link(code))
    assert [function(3), function(4), function(0)] == [0, 3, 7]


WITHOUT_EXECUTABLE_MEMORY = """
import ctypes, sys
PR_SET_MDWE, REFUSE_EXEC_GAIN = 65, 1
if ctypes.CDLL(None).prctl(PR_SET_MDWE, *map(ctypes.c_ulong, (REFUSE_EXEC_GAIN, 0, 0, 0))):
    sys.exit("no such setting")
from mars.cli import main
sys.exit(main(["-b", "-"]))
"""


@needs_own_linker
def test_a_system_that_forbids_executable_memory_gets_a_plain_message():
    mars.warm_up()
    command = [sys.executable, "-c", WITHOUT_EXECUTABLE_MEMORY]
    process = subprocess.run(command, input="jmp 0", capture_output=True, text=True)
    if process.stderr == "no such setting\n":
        pytest.skip("needs Linux 6.3")
    assert (process.returncode, process.stdout) == (1, "")
    assert process.stderr == "mars: [Errno 13] the simulator cannot be run: Permission denied\n"


def test_the_kernel_plays_alike_when_llvm_links_it(monkeypatch):
    expected = mars.fight(PAIR, NANO, permute=True, position=9, details=True)
    code = library.cached(library.cache_key(), library.compile_kernel)
    monkeypatch.setattr(library, "cached", lambda *_: code)
    monkeypatch.setattr(library, "IS_LINUX_X86_64", False)
    monkeypatch.setattr(jobs, "kernel", functools.cache(library.load.__wrapped__))
    assert mars.fight(PAIR, NANO, permute=True, position=9, details=True) == expected


@pytest.mark.skipif(not hasattr(os, "fork"), reason="needs fork()")
@pytest.mark.filterwarnings("ignore:.*fork:DeprecationWarning")
def test_a_forked_child_has_arenas_of_its_own():
    mars.fight(PAIR, NANO)
    arena = jobs._spare.arenas[0]
    turns = arena.turns
    if not (child := os.fork()):
        arena.turns += 1
        os._exit(0)
    os.waitpid(child, 0)
    assert arena.turns == turns
