"""What needs LLVM's library: describing this processor, and linking object code on any system."""

from typing import Any

import llvmlite.binding as llvm

_linked: list[Any] = []  # an engine owns the code that it has linked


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


def describe() -> str:
    """All that LLVM knows of this system and its processor."""
    return repr((llvm.get_process_triple(), processor()))


def link(code: bytes, entry: str) -> int:
    """Load object code for the life of the process, and give the address of its function `entry`."""
    engine = llvm.create_mcjit_compiler(llvm.parse_assembly(""), target_machine())
    engine.add_object_file(llvm.ObjectFileRef.from_data(code))
    engine.finalize_object()
    _linked.append(engine)
    return int(engine.get_function_address(entry))
