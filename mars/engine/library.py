"""Load the compiled kernel into this process, without numba. Start at kernel().

On Linux on x86-64, a start that finds the kernel in the cache does without llvmlite too.
"""

import contextlib
import ctypes
import functools
import os
import sys
import threading
from collections.abc import Callable, Iterator
from importlib.util import find_spec, source_hash
from itertools import takewhile

from mars.engine import linker
from mars.engine.cache import cached

ENTRY = "mars_play"
PACKAGE = os.path.dirname(os.path.dirname(__file__))
SOURCE_FILES = ("instruction.py", "rules.py")
SOURCE_FOLDERS = ("engine", "engine/kernel")
COMPILERS = ("numba", "llvmlite")

IS_LINUX_X86_64 = sys.platform == "linux" and os.uname().machine == "x86_64" and sys.maxsize > 2**32
CPU_INFO = "/proc/cpuinfo"
PROCESSOR_FIELDS = ("vendor_id", "cpu family", "model", "flags")  # what LLVM chooses instructions by

_loading = threading.Lock()


def describe_processor() -> str:
    """A text that differs between any two processors that need different code."""
    if IS_LINUX_X86_64:
        # A sandbox may hide the file, and an emulator may show that of another kind of processor.
        with contextlib.suppress(OSError, KeyError), open(CPU_INFO, errors="replace") as file:
            first_core = (line.partition(":") for line in takewhile(str.strip, file))
            fields = {name.strip(): value for name, _, value in first_core}
            return "".join(fields[name] for name in PROCESSOR_FIELDS)
    from mars.engine import target

    return target.describe()


def build_inputs() -> Iterator[str]:
    """The files that decide the kernel's code: its source, and the compilers' versions."""
    yield from (os.path.join(PACKAGE, name) for name in SOURCE_FILES)
    for folder in SOURCE_FOLDERS:
        names = sorted(os.listdir(os.path.join(PACKAGE, folder)))
        yield from (os.path.join(PACKAGE, folder, name) for name in names if name.endswith((".py", ".txt")))
    for compiler in map(find_spec, COMPILERS):
        assert compiler and compiler.origin
        # Importing a compiler for its version would take longer than all the rest of a short run.
        yield os.path.join(os.path.dirname(compiler.origin), "_version.py")


def cache_key() -> str:
    """The cache entry's name. It changes with the processor, the compilers and the kernel's source."""
    parts = [describe_processor().encode()]
    for path in build_inputs():
        with open(path, "rb", buffering=0) as file:
            parts.append(file.read())
    return source_hash(b"".join(parts)).hex()


def compile_kernel() -> bytes:
    import subprocess

    print(
        "Compiling the simulator for this processor, in under a minute. Later runs start at once.",
        file=sys.stderr,
    )
    environment = {name: value for name, value in os.environ.items() if not name.startswith("NUMBA_")}
    environment["NUMBA_OPT"] = "0"  # the build optimises the whole kernel once, at the end
    environment["PYTHONPATH"] = os.pathsep.join([os.path.dirname(PACKAGE), *filter(None, sys.path)])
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


def link(code: bytes) -> int:
    """Make the object code runnable, and give the address of its entry."""
    if IS_LINUX_X86_64:
        with contextlib.suppress(linker.UnsupportedError):
            return linker.link(code, ENTRY)
    from mars.engine import target

    return target.link(code, ENTRY)


@functools.cache
def load() -> Callable[[int, int, int], int]:
    signature = ctypes.CFUNCTYPE(ctypes.c_int64, ctypes.c_void_p, ctypes.c_void_p, ctypes.c_int64)
    return signature(link(cached(cache_key(), compile_kernel)))


def kernel() -> Callable[[int, int, int], int]:
    """The compiled kernel.matches.play(). It takes addresses of records, and releases the GIL."""
    with _loading:
        return load()
