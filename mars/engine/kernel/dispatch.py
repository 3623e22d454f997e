"""Compile a handler for each hot form, and make each jump to the next. Start at chain_handlers().

A *handler* plays one turn. It ends with the next instruction's *route*, a 16-bit number that says where
that instruction's handler is. The cell holds the route, so no table is read between two handlers.
"""

import platform
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

from llvmlite import ir
from numba import int64, types

from mars.engine.forms import hot_forms
from mars.engine.kernel.primitives import hide, primitive

HOT_FORMS = hot_forms()
ANY_FORM = -1
STATE = types.UniTuple(int64, 5)

RANKED_ROUTES = 2  # the hottest forms' route is their rank, tested with a branch
ROUTE_BYTES = 8  # any other route is an offset from a base address, in units of this size
REACH_BYTES = ((1 << 16) - RANKED_ROUTES) * ROUTE_BYTES
CONVENTION = "preserve_nonecc"  # passes the whole state in registers, and saves none
IS_X86 = platform.machine().lower() in ("x86_64", "amd64")
# Only these have that convention, and on POWER LLVM cannot even jump through a table of functions.
CAN_CHAIN = IS_X86 or platform.machine().lower() in ("aarch64", "arm64")


class HandlerSet(NamedTuple):
    step: Callable[..., Any]
    """step(form, set's index, arena, state) returns whether it is done, the next route, and the new state."""
    hot_count: int
    """How many of the hottest forms get a handler with `form` as a constant. The rest share ANY_FORM's."""
    followed_by: int


def chain_handlers(*sets: HandlerSet) -> Callable[..., Any]:
    """Make a function that returns the address of the handlers' table, ordered by set and then by rank."""

    @primitive
    def write_handlers(typing: Any, arena: Any) -> Any:
        for step, _, _ in sets:  # resolving a call is what makes numba compile it
            typing.resolve_function_type(typing.resolve_value_type(step), (int64, int64, arena, STATE), {})

        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            table = HandlerWriter(context, builder.module, sets, arguments[0].type).write()
            return builder.ptrtoint(table, ir.IntType(64))

        return int64(arena), emit

    return write_handlers


@primitive
def call_handler(_: Any, _address: Any, _base: Any, arena: Any, _state: Any) -> Any:
    """Run the handler at an address, and those after it until one is done."""

    def emit(_context: Any, builder: Any, _signature: Any, arguments: Any) -> Any:
        address, base, arena, state = arguments
        handler = builder.inttoptr(address, handler_type(arena.type).as_pointer())
        builder.call(handler, [base, arena, *unpack(builder, state)], cconv=CONVENTION)

    return types.none(int64, int64, arena, STATE), emit


class HandlerWriter:
    """Writes the handlers as LLVM functions of (base, arena, *state) that end by jumping to one another."""

    def __init__(self, context: Any, module: Any, sets: Sequence[HandlerSet], arena_type: Any) -> None:
        self.context, self.module, self.sets, self.type = context, module, sets, handler_type(arena_type)
        self.handlers: list[dict[int, Any]] = [{} for _ in sets]
        for rank, form in enumerate((*HOT_FORMS, ANY_FORM)):  # so that the hottest lie together
            for handlers, (step, hot_count, _) in zip(self.handlers, sets, strict=True):
                if rank < hot_count or form == ANY_FORM:
                    handlers[form] = self.declare(f"{step.__name__}.{form}")

    def declare(self, name: str) -> Any:
        function = ir.Function(self.module, self.type, self.module.get_unique_name(name))
        function.linkage, function.calling_convention = "internal", CONVENTION
        function.attributes.add("noinline")
        return function

    def write(self) -> Any:
        entries = []
        for index, handlers in enumerate(self.handlers):
            for form in handlers:
                self.write_handler(index, form)
            entries += [handlers.get(form, handlers[ANY_FORM]) for form in (*HOT_FORMS, ANY_FORM)]
        table_type = ir.ArrayType(self.type.as_pointer(), len(entries))
        table = ir.GlobalVariable(self.module, table_type, "handlers")
        table.initializer, table.global_constant, table.linkage = table_type(entries), True, "internal"
        return table

    def write_handler(self, index: int, form: int) -> None:
        (step, _, followed_by), handler = self.sets[index], self.handlers[index][form]
        builder = ir.IRBuilder(handler.append_basic_block())
        base, arena, *state = handler.args
        packed = self.context.make_tuple(builder, STATE, state)
        result = self.call(builder, step, [base.type(form), base.type(index), arena, packed])
        done, route, next_state = unpack(builder, result)
        with builder.if_then(done, likely=False):
            builder.ret_void()
        self.follow(builder, self.handlers[followed_by], route, [base, arena, *unpack(builder, next_state)])

    def follow(self, builder: Any, handlers: dict[int, Any], route: Any, arguments: Sequence[Any]) -> None:
        for rank in range(RANKED_ROUTES):
            with builder.if_then(builder.icmp_unsigned("==", route, route.type(rank)), likely=False):
                jump(builder, handlers[HOT_FORMS[rank]], arguments)
            route = hide(builder, route)  # or the comparisons would become a switch
        if IS_X86:  # this jump to the next line does nothing, but Zen 5 runs faster with it
            builder.asm(ir.FunctionType(ir.VoidType(), []), "jmp 1f\n1:", "~{flags}", [], side_effect=True)
        address = builder.add(arguments[0], builder.mul(route, route.type(ROUTE_BYTES)))
        jump(builder, builder.inttoptr(address, self.type.as_pointer()), arguments)

    def call(self, builder: Any, function: Any, arguments: Sequence[Any]) -> Any:
        [overload] = function.overloads.values()
        self.context.add_linking_libs([overload.library])
        return self.context.call_internal_no_propagate(
            builder, overload.fndesc, overload.signature, arguments
        )[1]


def handler_type(arena_type: Any) -> Any:
    word = ir.IntType(64)
    return ir.FunctionType(ir.VoidType(), [word, arena_type, *[word] * len(STATE)])


def jump(builder: Any, target: Any, arguments: Sequence[Any]) -> None:
    builder.call(target, arguments, cconv=CONVENTION, tail="musttail")
    builder.ret_void()


def unpack(builder: Any, values: Any) -> list[Any]:
    return [builder.extract_value(values, index) for index in range(len(values.type))]
