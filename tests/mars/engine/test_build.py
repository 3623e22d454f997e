import subprocess
import sys

import llvmlite.binding as llvm

from mars.engine import target

WATCHES_ITS_INPUT = """
import os, time
from mars.engine.build import exit_when_input_closes
exit_when_input_closes()
print(os.read(0, 1), flush=True)
time.sleep(60)
"""


def test_the_build_leaves_standard_input_free_and_still_ends_with_its_parent():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([sys.executable, "-c", WATCHES_ITS_INPUT], text=True, **pipes) as build:
        assert build.stdout.readline() == "b''\n"
        assert build.poll() is None
        build.stdin.close()
        assert build.wait(30) == 1


def test_code_for_windows_is_elf():
    processor = llvm.get_process_triple().partition("-")[0]
    machine = target.target_machine(f"{processor}-pc-windows-msvc")
    assert machine.emit_object(llvm.parse_assembly("define void @f() { ret void }")).startswith(b"\x7fELF")
