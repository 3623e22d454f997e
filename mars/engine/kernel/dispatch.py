"""Run a function with the form of an instruction as a constant. Start at specialized()."""

from collections.abc import Callable
from itertools import accumulate, pairwise
from typing import Any

import numpy as np
from numba import int64, types

from mars.engine.forms import Handler, number_forms
from mars.engine.kernel.primitives import compiled, primitive

_forms, HANDLERS = number_forms(300)
FORMS = np.array(_forms, np.uint16)
NUMBERS = np.argsort(FORMS).astype(np.uint16)
TREE = 0


@compiled
def form_of(number: int) -> int:
    return int(int64(FORMS[types.uint64(number)]))


@compiled
def number_of(form: int) -> int:
    return int(int64(NUMBERS[types.uint64(form)]))


def specialized(function: Callable[..., Any]) -> Callable[..., Any]:
    """Turn function(form, *arguments) into dispatch(number, arguments), copied for each hot form."""

    @primitive
    def dispatch(typing: Any, number: Any, packed: Any) -> Any:
        callee = typing.resolve_value_type(function)
        signature = typing.resolve_function_type(callee, (int64, *packed), {})
        decoder = typing.resolve_value_type(form_of)
        decoding = typing.resolve_function_type(decoder, (int64,), {})

        def emit(context: Any, builder: Any, _: Any, arguments: Any) -> Any:
            number, packed_values = arguments
            values = [builder.extract_value(packed_values, index) for index in range(len(packed))]
            done = builder.append_basic_block("done")
            with builder.goto_block(done):
                result = builder.phi(context.get_value_type(signature.return_type))

            def leaf(handler: Handler) -> None:
                if handler is HANDLERS[-1]:
                    form = context.get_function(decoder, decoding)(builder, [number])
                else:
                    form = number.type(handler.form)
                value = context.get_function(callee, signature)(builder, [form, *values])
                result.add_incoming(value, builder.block)
                builder.branch(done)

            def table(handlers: list[Handler]) -> None:
                cold = builder.append_basic_block("cold")
                switch = builder.switch(number, cold)
                weights = [handlers[-1].weight]
                for handler, following in pairwise(handlers):
                    block = builder.append_basic_block()
                    for value in range(handler.first, following.first):
                        switch.add_case(value, block)
                        weights.append(max(1, handler.weight // (following.first - handler.first)))
                    builder.position_at_end(block)
                    leaf(handler)
                switch.set_weights(weights)
                builder.position_at_end(cold)
                leaf(handlers[-1])

            def tree(handlers: list[Handler]) -> None:
                if len(handlers) == 1:
                    return leaf(handlers[0])
                if handlers[-1] is HANDLERS[-1] and len(HANDLERS) - len(handlers) >= TREE:
                    return table(handlers)
                sums = list(accumulate(handler.weight for handler in handlers))
                cut = 1 + min(range(len(sums) - 1), key=lambda index: abs(2 * sums[index] - sums[-1]))
                low, high = builder.append_basic_block(), builder.append_basic_block()
                below = builder.icmp_unsigned("<", number, number.type(handlers[cut].first))
                builder.cbranch(below, low, high).set_weights([sums[cut - 1], sums[-1] - sums[cut - 1]])
                for block, side in ((low, handlers[:cut]), (high, handlers[cut:])):
                    builder.position_at_end(block)
                    tree(side)
                return None

            tree(HANDLERS)
            builder.position_at_end(done)
            return result

        return signature.return_type(int64, packed), emit

    return dispatch
