"""Nano matches through one `mars --batch`, each awaited, against a `pmars` process for each."""

import random
import shutil
import subprocess
import sys
import time
from pathlib import Path

import mars
from benchmarks.archive import options_parser


def by_batch(commands: list[list[str]]) -> list[bytes]:
    command: list[str | Path] = [Path(sys.executable).with_name("mars"), "--batch"]
    pipe, answers = subprocess.PIPE, []
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, stderr=subprocess.DEVNULL) as batch:
        assert batch.stdin and batch.stdout
        for words in commands:
            batch.stdin.write(" ".join(f'"{word}"' for word in words).encode() + b"\n")
            batch.stdin.flush()
            answer = b""
            while (line := batch.stdout.readline()) and not line.startswith(b"exit "):
                answer += line
            answers.append(answer)
    return answers


def by_processes(pmars: str, commands: list[list[str]]) -> list[bytes]:
    return [subprocess.run([pmars, *words], capture_output=True, check=False).stdout for words in commands]


def main() -> None:
    parser = options_parser(__doc__)
    parser.add_argument("--pmars", default="pmars", help="pMARS 0.9.5, built without a display")
    parser.add_argument("--matches", type=int, default=3000)
    arguments = parser.parse_args()
    pmars = shutil.which(arguments.pmars) or parser.error(f"{arguments.pmars} was not found. Give --pmars")
    files = [str(file) for file in sorted((arguments.archive / "nano").glob("*.red"))]
    rng, rules = random.Random(1), mars.Rules.named("nano").pmars_options()
    mars.warm_up()
    print(
        "| Each match | Matches | Equal | `mars --batch`, s | pMARS, s | Times as fast |\n"
        + "| --- " * 6
        + "|"
    )
    for label, rounds in {"Every placement": ["-P"], "One round": ["-r", "1"]}.items():
        commands = [
            ["-bk", *rules, *rounds, "-F", "20", *rng.sample(files, 2)] for _ in range(arguments.matches)
        ]
        started = time.perf_counter()
        ours = by_batch(commands)
        middle = time.perf_counter()
        theirs = by_processes(pmars, commands)
        our_seconds, their_seconds = middle - started, time.perf_counter() - middle
        equal = sum(our == their for our, their in zip(ours, theirs, strict=True))
        print(
            f"| {label} | {len(commands)} | {equal} | {our_seconds:.2f} | {their_seconds:.2f} "
            f"| {their_seconds / our_seconds:.1f} |"
        )


if __name__ == "__main__":
    main()
