"""Run every benchmark of docs/speed.md, each in a process of its own."""

import subprocess
import sys

from benchmarks.archive import options_parser

archive = f"--archive={options_parser(__doc__).parse_args().archive}"
BENCHMARKS = (
    ["kernel", archive],
    ["startup", archive],
    ["command_batch", archive],
    ["first_start"],
    ["assembler", archive],
    ["challenges", archive],
    ["pages", archive, "--rounds=1"],
    ["importing", archive],
    ["hill_growth", archive],
    ["features", archive],
    ["exports"],
    ["search"],
    ["replay"],
    ["workbench", archive],
    ["tournament", archive, "--rounds=20"],
    ["classes"],
    ["workers", archive],
    ["load", archive],
    ["strength", archive, "--row=nano", "--seed=1", "--minutes=0.5"],
    ["breeding_cores", archive],
    ["worlds", archive, "speed"],
)

failed = []
for name, *options in BENCHMARKS:
    print(f"\n## {name}\n", flush=True)
    if subprocess.call([sys.executable, "-m", f"benchmarks.{name}", *options]):
        failed.append(name)
sys.exit(f"These did not finish: {', '.join(failed)}" if failed else None)
