"""numba decorators for the kernel, and the machine operations that numba lacks."""

from collections.abc import Callable
from typing import Any, TypeVar, cast

from llvmlite import ir
from numba import njit, types
from numba.extending import intrinsic

Function = TypeVar("Function", bound=Callable[..., Any])
Pointer = Any  # indexed like a list, with no bounds
Record = Any  # a mars.engine.layout structure

BLOCK_BYTES = 64
OPTIONS = {"_nrt": False, "error_model": "numpy", "no_cpython_wrapper": True, "no_cfunc_wrapper": True}


def compiled(function: Function) -> Function:
    """Compile with no reference counts, no exceptions and no way in from Python."""
    return cast(Function, njit(**OPTIONS)(function))


def inlined(function: Function) -> Function:
    """Like compiled(), but numba pastes the body into each caller."""
    return cast(Function, njit(inline="always", **OPTIONS)(function))


def primitive(define: Callable[..., Any]) -> Callable[..., Any]:
    """numba's @intrinsic: `define` gets the arguments' types and returns a signature and an emitter."""
    return cast(Callable[..., Any], intrinsic(define))


@primitive
def pointer(_: Any, address: Any, element: Any) -> Any:
    """Memory at an address, or under a record, as elements of one type."""
    result = types.CPointer(element.instance_type)

    def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
        convert = builder.inttoptr if isinstance(address, types.Integer) else builder.bitcast
        return convert(arguments[0], context.get_value_type(result))

    return result(address, element), emit


@primitive
def address_of(_: Any, record: Any) -> Any:
    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.ptrtoint(arguments[0], ir.IntType(64))

    return types.int64(record), emit


@primitive
def fetch_and_add(_: Any, counters: Any, index: Any, amount: Any) -> Any:
    """Add to counters[index] as one step that no other thread can split, and return the old value."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        return builder.atomic_rmw("add", builder.gep(arguments[0], [arguments[1]]), arguments[2], "monotonic")

    return types.int64(counters, types.int64, types.int64), emit


def with_overflow(operation: str) -> Callable[..., Any]:
    """An operation on two 32-bit words that returns the result, and whether it overflowed."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        result = getattr(builder, f"{operation}_with_overflow")(*arguments)
        parts = [builder.extract_value(result, index) for index in range(2)]
        return context.make_tuple(builder, signature.return_type, parts)

    signature = types.Tuple([types.uint32, types.boolean])(types.uint32, types.uint32)
    return primitive(lambda _, _x, _y: (signature, emit))


add_with_carry, subtract_with_borrow = with_overflow("uadd"), with_overflow("usub")


@primitive
def fill_block(_: Any, words: Any, _index: Any, _first: Any, _step: Any) -> Any:
    """Store first, first + step, ... in one BLOCK_BYTES write. A loop would be slower, or call memset."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        words, index, first, step = arguments
        block_type = ir.VectorType(first.type, 8 * BLOCK_BYTES // first.type.width)
        firsts = steps = block_type(ir.Undefined)
        for lane in map(first.type, range(len(block_type))):
            firsts = builder.insert_element(firsts, first, lane)
            steps = builder.insert_element(steps, builder.mul(step, lane), lane)
        address = builder.bitcast(builder.gep(words, [index]), block_type.as_pointer())
        builder.store(builder.add(firsts, steps), address, align=4)

    return types.none(words, types.int64, words.dtype, words.dtype), emit


def hide(builder: Any, value: Any) -> Any:
    """Pass a value through empty assembly, so that LLVM knows nothing about the result."""
    return builder.asm(ir.FunctionType(value.type, [value.type]), "", "=r,0", [value], side_effect=False)


@primitive
def opaque(_: Any, value: Any) -> Any:
    """The value, hidden from LLVM, which would otherwise rewrite the code around it into slower code."""
    return value(value), lambda _context, builder, _signature, arguments: hide(builder, arguments[0])


@primitive
def rarely(_: Any, condition: Any) -> Any:
    """The condition, with a hint to lay out the code for its being false."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        with builder.if_then(arguments[0], likely=False):
            # Emits nothing, but keeps LLVM from removing the branch that carries the hint.
            builder.asm(ir.FunctionType(ir.VoidType(), []), "", "", [], side_effect=True)
        return arguments[0]

    return types.boolean(types.boolean), emit


@compiled
def divide(dividend: int, divisor: int) -> tuple[int, int]:
    """divmod() for numbers from 0 to 2**32 - 1, without the cost of Python's rules for signs."""
    top, bottom = types.uint32(dividend), types.uint32(divisor)
    return types.int64(top // bottom), types.int64(top % bottom)
