"""Copy a step function for each hot instruction form, and chain the copies. Start at threaded()."""

import platform
from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
from llvmlite import ir
from numba import int64, types

from mars.engine.forms import number_forms
from mars.engine.kernel.primitives import compiled, primitive

_forms, HANDLERS = number_forms()
FORMS = np.array(_forms, np.uint16)
NUMBERS = np.argsort(FORMS).astype(np.uint16)

COMPARED = 4  # the hottest handlers are reached by comparisons, which processors guess better than a table
CONVENTION = "preserve_nonecc"  # passes the whole state in registers, and saves none
# Only these have that convention, and on POWER LLVM cannot even jump through a table of functions.
CAN_CHAIN = platform.machine().lower() in ("x86_64", "amd64", "aarch64", "arm64")


@compiled
def form_of(number: int) -> int:
    return int(int64(FORMS[types.uint64(number)]))


@compiled
def number_of(form: int) -> int:
    return int(int64(NUMBERS[types.uint64(form)]))


def threaded(step: Callable[..., Any], copies: int, sides: int) -> Callable[..., Any]:
    """Make run(side, number, arena, state), which repeats `step` until it says that it is done.

    step(form, side, arena, state) returns whether it is done, the next cell's number, and the new
    state. Each of the `copies` hottest forms gets a handler with `form` as a constant, and one more
    handler decodes all the others. The sides take turns, and each has handlers of its own, so that
    the processor learns each warrior's branches and memory habits apart.
    """

    @primitive
    def run(typing: Any, _side: Any, _number: Any, arena: Any, state: Any) -> Any:
        # Resolving a call is what makes numba compile it.
        for function, arguments in ((step, (int64, int64, arena, state)), (form_of, (int64,))):
            typing.resolve_function_type(typing.resolve_value_type(function), arguments, {})

        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            side, number, arena_value, state_value = arguments
            values = [number, arena_value, *unpack(builder, state_value)]
            chain = Chain(context, builder.module, step, [value.type for value in values], sides)
            for index in range(sides):
                chain.write_side(index, copies)
            entry = builder.select(builder.trunc(side, ir.IntType(1)), chain.entries[-1], chain.entries[0])
            builder.call(entry, values, cconv=CONVENTION)
            return context.get_dummy_value()

        return types.none(int64, int64, arena, state), emit

    return run


class Chain:
    """Functions of (number, arena, *state) that end by jumping to one another."""

    def __init__(self, context: Any, module: Any, step: Any, parameters: Sequence[Any], sides: int) -> None:
        self.context, self.module, self.step = context, module, step
        self.type = ir.FunctionType(ir.VoidType(), parameters)
        self.entries = [self.declare("dispatch") for _ in range(sides)]

    def declare(self, name: str) -> Any:
        function = ir.Function(
            self.module, self.type, self.module.get_unique_name(f"{self.step.__name__}.{name}")
        )
        function.linkage, function.calling_convention = "internal", CONVENTION
        function.attributes.add("noinline")
        return function

    def write_side(self, side: int, copies: int) -> None:
        hot = [self.write_handler(side, handler.form) for handler in HANDLERS[:copies]]
        by_number = [code for code, handler in zip(hot, HANDLERS, strict=False) for _ in handler.numbers]
        by_number += [self.write_handler(side, None)] * (len(FORMS) - len(by_number))
        table_type = ir.ArrayType(self.type.as_pointer(), len(by_number))
        table = ir.GlobalVariable(self.module, table_type, self.module.get_unique_name("handlers"))
        table.initializer, table.global_constant, table.linkage = table_type(by_number), True, "internal"

        # One place of dispatch for a whole side was faster than one at the end of each handler.
        entry = self.entries[side]
        builder, number = ir.IRBuilder(entry.append_basic_block()), entry.args[0]
        firsts = [number.type(handler.numbers.start) for handler in HANDLERS[: COMPARED + 1]]
        with builder.if_then(builder.icmp_unsigned(">=", number, firsts[COMPARED]), likely=True):
            jump(builder, builder.load(builder.gep(table, [number.type(0), number])), entry.args)
        for index in range(COMPARED - 1):
            with builder.if_then(builder.icmp_unsigned("<", number, firsts[index + 1]), likely=False):
                jump(builder, hot[index], entry.args)
        jump(builder, hot[COMPARED - 1], entry.args)

    def write_handler(self, side: int, form: int | None) -> Any:
        handler = self.declare(f"form{form}")
        builder = ir.IRBuilder(handler.append_basic_block())
        number, arena, *state = handler.args
        form_value = self.call(builder, form_of, [number]) if form is None else number.type(form)
        packed = self.context.make_tuple(builder, types.UniTuple(int64, len(state)), state)
        result = self.call(builder, self.step, [form_value, number.type(side), arena, packed])
        done, next_number, next_state = unpack(builder, result)
        with builder.if_then(done, likely=False):
            builder.ret_void()
        next_entry = self.entries[(side + 1) % len(self.entries)]
        jump(builder, next_entry, [next_number, arena, *unpack(builder, next_state)])
        return handler

    def call(self, builder: Any, function: Any, arguments: Sequence[Any]) -> Any:
        [overload] = function.overloads.values()
        self.context.add_linking_libs([overload.library])
        return self.context.call_internal_no_propagate(
            builder, overload.fndesc, overload.signature, arguments
        )[1]


def jump(builder: Any, target: Any, arguments: Sequence[Any]) -> None:
    builder.call(target, arguments, cconv=CONVENTION, tail="musttail")
    builder.ret_void()


def unpack(builder: Any, values: Any) -> list[Any]:
    return [builder.extract_value(values, index) for index in range(len(values.type))]
