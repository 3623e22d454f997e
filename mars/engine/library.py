"""Load the compiled kernel into this process, without numba. Start at kernel()."""

import ctypes
import functools
import hashlib
import os
import sys
import threading
from collections.abc import Callable
from importlib.util import find_spec
from pathlib import Path
from typing import Any

import llvmlite
import llvmlite.binding as llvm

from mars.engine.cache import cached

ENTRY = "mars_play"
PACKAGE = Path(__file__).parents[1]
SOURCES = ("instruction.py", "rules.py", "engine/*.py", "engine/*.txt", "engine/kernel/*.py")

_loading = threading.Lock()


def processor() -> tuple[str, str]:
    try:
        return llvm.get_host_cpu_name(), llvm.get_host_cpu_features().flatten()
    except RuntimeError:  # LLVM cannot list the features of every processor
        return "generic", ""


def target_machine(triple: str | None = None) -> Any:
    """LLVM's description of this processor, under this operating system unless `triple` names another."""
    triple = triple or llvm.get_process_triple()
    if "windows" in triple:
        # LLVM aborts at random on the ADDR32NB relocations of Windows's own format (llvm-project issue
        # 55386). llvmlite asks for ELF by itself only with its default code model.
        triple += "-elf"
    llvm.initialize_native_target()
    llvm.initialize_native_asmprinter()
    name, features = processor()
    target = llvm.Target.from_triple(triple)
    return target.create_target_machine(name, features, opt=2, jit=True, reloc="pic", codemodel="small")


def cache_key() -> str:
    """The cache entry's name. It changes with the processor, the compilers and the kernel's source."""
    digest = hashlib.sha256(repr((llvm.get_process_triple(), processor(), llvmlite.__version__)).encode())
    numba = find_spec("numba")
    assert numba and numba.origin
    # Importing numba for its version would take longer than all the rest of a short run.
    digest.update(Path(numba.origin).with_name("_version.py").read_bytes())
    for path in sorted(path for pattern in SOURCES for path in PACKAGE.glob(pattern)):
        digest.update(path.read_bytes())
    return digest.hexdigest()[:32]


def compile_kernel() -> bytes:
    import subprocess

    print(
        "Compiling the simulator for this processor, in under a minute. Later runs start at once.",
        file=sys.stderr,
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["NUMBA_OPT"] = "0"  # the build optimises the whole kernel once, at the end
    environment["PYTHONPATH"] = os.pathsep.join([str(PACKAGE.parent), *filter(None, sys.path)])
    command = [sys.executable, "-P", "-m", "mars.engine.build"]
    # The build ends when this pipe closes, so it never outlives us, and needs no Ctrl-C of its own.
    read_end, write_end = os.pipe()
    with os.fdopen(read_end, "rb") as stdin, os.fdopen(write_end, "wb"):
        build = subprocess.run(
            command, env=environment, stdin=stdin, capture_output=True, start_new_session=True
        )
    if build.returncode:
        raise RuntimeError(f"the simulator could not be compiled:\n{build.stderr.decode(errors='replace')}")
    return build.stdout


@functools.cache
def load() -> tuple[Callable[[int, int, int], int], Any]:
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(cached(cache_key(), compile_kernel)))
    engine.finalize_object()
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)
    return signature(engine.get_function_address(ENTRY)), engine  # the engine owns the code


def kernel() -> Callable[[int, int, int], int]:
    """The compiled kernel.matches.play(). It takes addresses of records, and releases the GIL."""
    with _loading:
        return load()[0]
