"""Record what pMARS 0.9.5 prints for the project's own warriors and for seeded random ones.

    python -m tests.mars.pmars.record PATH/TO/pmars

It rewrites warriors.jsonl (a name and a source on each line) and answers/*.jsonl (a command line and
its output, or null if pMARS refuses a warrior). test_answers.py gives `mars` the same command lines.
"""

import contextlib
import json
import random
import subprocess
import sys
import tempfile
from pathlib import Path

import mars
from evolver.designs import designs_for
from mars.cli import BAD_WARRIOR
from mars.command.inputs import Inputs
from mars.command.options import parse_options
from mars.trace import trace_round
from tests.mars.pmars import random_redcode

FOLDER = Path(__file__).parent
PROJECT = FOLDER.parents[2]
HILLS = ("nano", "tiny", "tinylp", "94", "88", "icws", "lp", "94x")
# The hills on which each folder's warriors fight.
HILLS_OF_FOLDER = {
    "nano": ("nano",),
    "tiny": ("tiny",),
    "94nop": ("94",),
    "icws88": ("88", "icws"),
    "basic": HILLS[1:],
    "crowds": ("tiny", "94", "88", "icws"),
    "papers": ("tiny", "94", "94x"),
    "scanners": ("tiny", "tinylp", "94", "lp", "94x"),
    "pspace": ("tinylp", "94", "lp", "94x"),
}


def own_warriors():
    """The hills' starters and the evolver's designs, as (name, source, hills)."""
    for path in sorted((PROJECT / "hill").glob("**/starters/*/*.red")):
        folder = path.parent.name
        yield f"starter-{folder}-{path.stem}", path.read_text(encoding="utf-8"), HILLS_OF_FOLDER[folder]
    for key, hill in (("tiny", "tiny"), ("94nop", "94")):
        for name, source in designs_for(mars.Rules.named(key)).items():
            yield f"design-{key}-{name}", source, (hill,)


def hill_options(hill):
    return " ".join(mars.Rules.named(hill).pmars_options())


def battle(rng, options, names, count, rounds, permute=False):
    """A command line for `count` of the named warriors. Any position from 300 suits every hill."""
    # meets_pmars_melee_fault() needs a melee's position, so only duels use -f.
    placement = "-f" if count == 2 and rng.random() < 0.1 else f"-F {rng.randint(300, 9999)}"
    flags = "-bkP" if permute else rng.choice(["-bk"] * 9 + ["-bo"])
    return f"{flags} {options} -r {rounds} {placement} {' '.join(rng.choices(names, k=count))}"


def own_commands(rng, own):
    assembly = [f"-A {hill_options(hills[0])} {name}" for name, _, hills in own]
    assembly += [f"-A {hill_options(hills[-1])} {name}" for name, _, hills in own if len(hills) > 1]
    assembly += [f"-A -8 {name}" for name, _, hills in own if "88" not in hills]
    battles = []
    for hill in HILLS:
        options, names = hill_options(hill), [name for name, _, hills in own if hill in hills]
        rounds = {"nano": 142, "tiny": 60, "tinylp": 60, "94x": 4}.get(hill, 12)
        for _ in range(2 * len(names)):
            battles.append(battle(rng, options, names, 2, rounds, permute=rng.random() < 0.3))
        battles += [battle(rng, options, names, count, rounds // 2) for count in (3, 4, 5, 8)]
        size = mars.Rules.named(hill).core_size
        for limits in (f"-R {size // 2} -W {size // 2}", f"-W {size // 8}", f"-R {size // 4}"):
            battles.append(battle(rng, f"{options} {limits}", names, 2, rounds))
    return assembly, battles


def random_battle(rng, names, dialect_option=""):
    """A small core, where random instructions meet often."""
    count = rng.choice([1, 2, 2, 2, 2, 2, 2, 3, 3, 4, 7])
    size = count * random_redcode.MAX_LENGTH + rng.choice([0, 4, 12, 20, 60])
    options = f"{dialect_option}-s {size} -l {random_redcode.MAX_LENGTH}"
    options += f" -c {rng.choice([7, 30, 100, 500])} -p {rng.choice([1, 2, 5, 64, 64])}"
    if rng.random() < 0.5:
        options += f" -S {rng.randint(1, 5)}"
    if rng.random() < 0.25:
        divisors = [divisor for divisor in range(2, size + 1) if size % divisor == 0]
        options += f" -R {rng.choice(divisors)} -W {rng.choice(divisors)}"
    permute = count == 2 and rng.random() < 0.3
    return battle(rng, options, names, count, rng.randint(10, 50), permute)


def meets_pmars_melee_fault(command):
    """Whether a melee's last turn kills a warrior. pMARS may then overrun the cycle limit, or never stop."""
    options = parse_options(command.split(), Inputs())
    count, rules = len(options.files), options.rules
    if count < 3:
        return False
    warriors = [
        mars.assemble(Path(name).read_bytes(), rules, rounds=options.rounds, warriors=count)
        for name in options.files
    ]
    traces = (trace_round(warriors, rules, index, options.position) for index in range(options.rounds))
    return any(
        sum(trace.survivors) > 1 and not trace.survivors[trace.turns[-1]["warrior"]] for trace in traces
    )


def ask(pmars, command):
    done = subprocess.run([pmars, *command.split()], capture_output=True, text=True, timeout=60)
    if done.returncode not in (0, BAD_WARRIOR):
        raise SystemExit(f"pmars {command} failed:\n{done.stderr}")
    return {"command": command, "output": None if done.returncode else done.stdout}


def write(path, records):
    lines = [json.dumps(record, separators=(",", ":")) + "\n" for record in records]
    path.write_text("".join(lines), encoding="utf-8")
    print(f"{path.name}: {len(lines)} records")


def main(pmars):
    if "v0.9.5" not in subprocess.run([pmars], capture_output=True, text=True).stderr:
        raise SystemExit(f"{pmars} is not pMARS 0.9.5. Earlier versions give other results.")
    rng, own = random.Random(95), list(own_warriors())
    fighters = {f"r{index}": random_redcode.fighter(rng) for index in range(400)}
    fighters_88 = {f"e{index}": random_redcode.fighter_88(rng) for index in range(40)}
    programs = {f"p{index}": random_redcode.program(rng) for index in range(80)}
    lines_88 = {f"l{index}": random_redcode.plain_line(rng) for index in range(100)}
    sources = {name: source for name, source, _ in own} | fighters | fighters_88 | programs | lines_88
    own_assembly, own_battles = own_commands(rng, own)
    commands = {
        "own-assembly": own_assembly,
        "own-battles": own_battles,
        "random-assembly": [f"-A {name}" for name in programs] + [f"-A -8 {name}" for name in lines_88],
        "random-battles": [random_battle(rng, list(fighters)) for _ in range(900)]
        + [random_battle(rng, list(fighters_88), "-8 ") for _ in range(60)],
    }
    with tempfile.TemporaryDirectory() as scratch, contextlib.chdir(scratch):
        for name, source in sources.items():
            Path(name).write_text(source, encoding="utf-8")
        for group, lines in commands.items():
            kept = [line for line in lines if not meets_pmars_melee_fault(line)]
            write(FOLDER / "answers" / f"{group}.jsonl", [ask(pmars, line) for line in kept])
            if len(kept) < len(lines):
                print(f"  and {len(lines) - len(kept)} left out, where a melee's last turn kills a warrior")
    write(FOLDER / "warriors.jsonl", [{"name": name, "source": source} for name, source in sources.items()])


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve() if len(sys.argv) == 2 else sys.exit(__doc__))
