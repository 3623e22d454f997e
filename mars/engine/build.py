"""Compile the kernel for this processor, and write its object code to standard output.

It runs as a process of its own (`python -m mars.engine.build`), so that numba's memory, its
start-up time and LLVM's global options never reach a program that only fights.
"""

import os
import sys
import threading
from typing import Any

import llvmlite.binding as llvm
import numba
import numpy as np

from mars.engine.kernel.dispatch import IS_X86, REACH_BYTES
from mars.engine.kernel.matches import play
from mars.engine.layout import Arena, Job
from mars.engine.library import ENTRY
from mars.engine.target import target_machine


def entry_point(job: Any, arena: Any, turn_budget: int) -> int:
    return play(job, arena, turn_budget)


def kernel_module() -> Any:
    job, arena = (numba.from_dtype(np.dtype(record)) for record in (Job, Arena))
    entry = numba.cfunc(numba.int64(job, arena, numba.int64), _nrt=False, error_model="numpy")(entry_point)
    module = llvm.parse_assembly(entry.inspect_llvm())
    for value in (*module.functions, *module.global_variables):
        if not value.is_declaration:
            value.linkage = "internal"
    exported = module.get_function(entry.native_name)
    exported.name, exported.linkage = ENTRY, "external"
    return module


def object_code() -> bytes:
    machine = target_machine()
    llvm.initialize_native_asmparser()  # for the kernel's inline assembly
    module = kernel_module()
    if IS_X86:
        # Otherwise LLVM turns the wrapping of addresses into branches, which no processor can predict.
        llvm.set_option("", "--x86-cmov-converter=false")
    options = llvm.create_pipeline_tuning_options(speed_level=2)
    llvm.set_option("", "--inline-threshold=1000000")
    options.slp_vectorization = options.loop_vectorization = False
    options.loop_unrolling = False
    passes = llvm.create_pass_builder(machine, options)
    pipeline = passes.getModulePassManager()
    # No kernel function raises, so these passes remove numba's exception code and its calls into Python.
    pipeline.add_ipsccp_pass()
    pipeline.add_simplify_cfg_pass()
    pipeline.add_global_dead_code_eliminate_pass()
    pipeline.run(module, passes)
    if needed := [f.name for f in module.functions if f.is_declaration and not f.name.startswith("llvm.")]:
        raise RuntimeError(f"the kernel must stand alone, but it calls {needed}")
    llvm.set_option("", "--disable-lsr")  # it would spend registers on copies of the loops' counters
    llvm.set_option("", "--align-all-functions=6")  # each handler starts a cache line
    code = bytes(machine.emit_object(module))
    size = sum(part.size() for part in llvm.ObjectFileRef.from_data(code).sections() if part.is_text())
    if size > REACH_BYTES:
        raise RuntimeError(f"routes reach {REACH_BYTES} bytes of code, but the kernel has {size}")
    return code


def exit_when_input_closes() -> None:
    """Watch the pipe on standard input from a thread, after moving it to another descriptor.

    On Windows, loading a library hangs while a thread waits on standard input (numpy issue 24290),
    and numba loads libraries as it compiles.
    """
    pipe = os.dup(0)
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)

    def wait_and_exit() -> None:
        os.read(pipe, 1)
        os._exit(1)

    threading.Thread(target=wait_and_exit, daemon=True).start()


if __name__ == "__main__":
    exit_when_input_closes()
    sys.stdout.buffer.write(object_code())
