import os
import subprocess
import sys
import threading
import time

import platformdirs
import pytest

from mars.engine import cache, library, target

FIGHT = """
import sys, mars
rules = mars.Rules.named("nano")
print(mars.fight([mars.assemble(line, rules) for line in ("jmp 0", "dat 0")], rules, 3).tallies)
print(sorted({"numba", "numpy"} & set(sys.modules)))
"""


@pytest.fixture
def folder(tmp_path, monkeypatch):
    monkeypatch.setenv("MARS_CACHE_DIR", str(tmp_path / "cache"))
    return tmp_path / "cache"


def start_fight():
    pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE}
    return subprocess.Popen([sys.executable, "-c", FIGHT], text=True, **pipes)


def test_two_first_runs_compile_once_and_later_runs_never(folder):
    runs = [process.communicate() for process in [start_fight(), start_fight()]]
    runs.append(start_fight().communicate())
    assert [output for output, _ in runs] == ["[[3, 0, 0], [0, 0, 3]]\n[]\n"] * 3
    assert sorted("Compiling" in notice for _, notice in runs[:2]) == [False, True]
    assert runs[2][1] == ""


@pytest.mark.parametrize("damage", [lambda data: b"", lambda data: data[:-1], lambda data: data[:-1] + b"?"])
def test_a_damaged_entry_is_made_again(folder, damage):
    cache.cached("key", lambda: b"first")
    [entry] = folder.glob("*.kernel")
    entry.write_bytes(damage(entry.read_bytes()))
    assert cache.cached("key", lambda: b"second") == b"second"
    assert cache.cached("key", lambda: b"third") == b"second"


def test_an_entry_under_another_s_name_is_made_again(folder):
    cache.cached("other", lambda: b"for another processor")
    (folder / "other.kernel").rename(folder / "key.kernel")
    assert cache.cached("key", lambda: b"own") == b"own"


@pytest.mark.parametrize("xdg_cache_home", ["", "/var/tmp/caches", "relative"])
def test_the_default_folder_is_the_user_s_cache_folder(monkeypatch, xdg_cache_home):
    monkeypatch.delenv("MARS_CACHE_DIR", raising=False)
    monkeypatch.setenv("XDG_CACHE_HOME", xdg_cache_home)
    assert cache.cache_folder() == platformdirs.user_cache_dir("corehill", appauthor=False)


def test_simultaneous_misses_make_one_entry(folder):
    made = []

    def make():
        made.append(time.sleep(0.1))
        return b"code"

    threads = [threading.Thread(target=cache.cached, args=["key", make]) for _ in range(4)]
    for thread in threads:
        thread.start()
    for thread in threads:
        thread.join()
    assert len(made) == 1


def test_the_oldest_entries_leave(folder):
    for age in range(cache.MAX_ENTRIES + 3):
        cache.cached(f"key{age}", lambda: b"code")
        os.utime(folder / f"key{age}.kernel", (age, age))
    assert {entry.stem for entry in folder.glob("*.kernel")} == {
        f"key{age}" for age in range(3, cache.MAX_ENTRIES + 3)
    }


def test_a_cache_that_cannot_be_written_only_costs_time(folder):
    folder.write_text("a file where the folder should be")
    assert cache.cached("key", lambda: b"code") == b"code"


ON_ANOTHER_PROCESSOR = """
import platform, numba
platform.machine = lambda: "ppc64le"
from mars.engine import build, library
code = build.object_code()
assert b"duel_step" not in code
library.cached = lambda *_: code
"""


def test_a_processor_without_tail_calls_gets_a_kernel_without_them():
    command = [sys.executable, "-c", ON_ANOTHER_PROCESSOR + FIGHT]
    run = subprocess.run(command, env=os.environ | {"NUMBA_OPT": "0"}, capture_output=True, text=True)
    assert run.stdout.startswith("[[3, 0, 0], [0, 0, 3]]"), run.stderr


CPU_INFO = (
    "processor\t: 0\nvendor_id\t: A\ncpu family\t: 6\nmodel\t\t: 2\ncpu MHz\t: 2596.1\nflags\t: fpu avx2\n\n"
)


def test_another_processor_gets_its_own_code_and_another_clock_speed_does_not(monkeypatch, tmp_path):
    monkeypatch.setattr(library, "IS_LINUX_X86_64", True)
    monkeypatch.setattr(library, "CPU_INFO", tmp_path / "cpuinfo")

    def key_with(old, new):
        library.CPU_INFO.write_text(CPU_INFO.replace(old, new))
        return library.cache_key()

    assert key_with("2596.1", "800.0") == key_with("", "")
    assert len({key_with("", ""), key_with(" avx2", ""), key_with(": 2\n", ": 3\n")}) == 3


@pytest.mark.parametrize("cpu_info", [None, "processor\t: 0\nFeatures\t: fp asimd\n"])
def test_llvm_tells_processors_apart_where_linux_does_not(monkeypatch, tmp_path, cpu_info):
    monkeypatch.setattr(library, "CPU_INFO", tmp_path / "cpuinfo")
    if cpu_info:
        library.CPU_INFO.write_text(cpu_info)
    own = library.cache_key()
    monkeypatch.setattr(target, "processor", lambda: ("other", ""))
    assert library.cache_key() != own
