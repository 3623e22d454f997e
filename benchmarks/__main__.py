"""Run every benchmark that takes minutes rather than hours, each in a process of its own."""

import subprocess
import sys

from benchmarks.archive import options_parser

NAMES = ("kernel", "startup", "assembler", "tournament")

archive = options_parser(__doc__).parse_args().archive
failures = 0
for name in NAMES:
    print(f"\n## {name}\n", flush=True)
    failures += bool(subprocess.call([sys.executable, "-m", f"benchmarks.{name}", "--archive", archive]))
sys.exit(failures)
