"""Count which instruction forms real battles run, and rewrite the kernel's profile with them."""

import random
from collections import Counter

import mars
from benchmarks.archive import options_parser, tuning_half
from mars.engine.forms import PROFILE, form_name, representative
from mars.instruction import FORM_COUNT, Modifier, Opcode, split_form
from mars.trace import Trace, trace_round

# Rounds to trace, and the hill's weight in the profile.
SAMPLES = {
    "nano": (20_000, 3),
    "tiny": (4000, 3),
    "94nop": (1500, 3),
    "94": (300, 1),
    "88": (400, 1),
    "lp": (200, 1),
    "94x": (80, 1),
}
HANDLERS = 560  # each adds about 20 ms to the first compilation
BRED_SHARE = 2e-5  # evolvers try every mode on a few opcodes, whatever the archive does


def executed_forms(trace: Trace) -> list[int]:
    core, turns, executed = trace.core[:, 0].tolist(), trace.turns, []
    columns = turns["address"], turns["changed"][:, 2], turns["cells"][:, 2, 0]
    for address, written, form in zip(*(column.tolist() for column in columns), strict=True):
        executed.append(core[address])
        if written >= 0:
            core[written] = form
    return executed


def is_often_bred(form: int) -> bool:
    opcode, modifier, _, _ = split_form(form)
    return opcode in (Opcode.SPL, Opcode.DJN, Opcode.JMP, Opcode.DAT) or (opcode, modifier) == (
        Opcode.MOV,
        Modifier.I,
    )


def main() -> None:
    archive, rng = options_parser(__doc__).parse_args().archive, random.Random(1)
    shares = Counter({representative(form): BRED_SHARE for form in range(FORM_COUNT) if is_often_bred(form)})
    all_weights = sum(weight for _, weight in SAMPLES.values())
    for hill, (rounds, weight) in SAMPLES.items():
        rules, warriors = mars.Rules.named(hill), tuning_half(archive, hill)
        counts: Counter[int] = Counter()
        for _ in range(rounds):
            trace = trace_round(rng.sample(warriors, 2), rules, position=rng.randrange(1000, 10**6))
            counts.update(executed_forms(trace))
        scale = weight / all_weights / counts.total()
        for form, count in counts.items():
            shares[representative(form)] += count * scale
    lines = [
        f"{form_name(form)} {max(1, round(share * 1e6))}\n" for form, share in shares.most_common(HANDLERS)
    ]
    heading = (
        "; Forms by how many of a million turns run them. `python -m benchmarks.hot_forms` writes this.\n"
    )
    PROFILE.write_text(heading + "".join(lines))


if __name__ == "__main__":
    main()
