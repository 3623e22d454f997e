"""What the atheris harnesses share. Start at fuzz()."""

import sys
import tempfile
import time
from pathlib import Path

import atheris

FINDINGS = Path(__file__).resolve().parents[2] / "build" / "fuzz"
DEFAULTS = ["-seed=1", "-max_total_time=60", "-len_control=10", "-timeout=120"]
MAX_CPU_SECONDS = 5  # for one input, which instrumentation makes several times slower


def fuzz(check, seeds, words, max_bytes=4096):
    """Give `check` mutations of `seeds` with `words` mixed in. Any exception is a finding.

    The command line takes libFuzzer's options, or saved findings to run again.
    """

    def timed(data):
        start = time.process_time()  # not the clock, so that a busy machine makes no findings
        check(data)
        assert time.process_time() - start < MAX_CPU_SECONDS, "a slow input"

    FINDINGS.mkdir(parents=True, exist_ok=True)
    folder = Path(tempfile.mkdtemp(prefix=f"{Path(sys.argv[0]).stem}-", dir=FINDINGS))
    (corpus := folder / "corpus").mkdir()
    for number, seed in enumerate(seeds):
        (corpus / f"seed-{number}").write_bytes(seed)
    escaped = ("".join(f"\\x{byte:02x}" for byte in word.encode()) for word in words)
    (folder / "words").write_text("".join(f'"{word}"\n' for word in escaped))
    options = [*DEFAULTS, f"-max_len={max_bytes}"]
    options += [f"-dict={folder / 'words'}", f"-artifact_prefix={folder}/", *sys.argv[1:]]
    if all(option.startswith("-") for option in options):
        options.append(str(corpus))
    atheris.Setup([sys.argv[0], *options], timed)
    atheris.Fuzz()
