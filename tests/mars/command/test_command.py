"""The `mars` command. The expected outputs are what pMARS 0.9.5 printed for the same command lines."""

import io
import os
import subprocess
import sys
from pathlib import Path

import pytest

import mars
from mars.cli import main
from mars.command import progress
from mars.engine import library

WARRIORS = {
    "imp": ";redcode\n;name Imp \nmov 0, 1\n",
    "stone": ";redcode\n;name Stone\n;author Test\ndat #0\ngo add #28, -1\nmov -2, @-2\njmp go\nend go\n",
    "duck": ";redcode\npin 7\njmp 0\n",
}
OUTPUTS = {
    "-r 0 stone": (
        'Program "Stone" (length 4) by "Test"\n'
        "\n"
        "       ORG      START\n"
        "       DAT.F  #     0, #     0     \n"
        "START  ADD.AB #    28, $    -1     \n"
        "       MOV.I  $    -2, @    -2     \n"
        "       JMP.B  $    -2, $     0     \n"
        "\n"
    ),
    "-8 -r 0 stone": (
        'Program "Stone" (length 4) by "Test"\n'
        "\n"
        "       DAT    #     0, #     0     \n"
        "START  ADD    #    28, $    -1     \n"
        "       MOV    $    -2, @    -2     \n"
        "       JMP    $    -2, $     0     \n"
        "       END      START\n"
        "\n"
    ),
    "-A duck": (
        "       ORG          0\n       JMP.B  $     0, $     0     \n       PIN          7\n       END\n"
    ),
    "-8A stone": (
        "       ORG          1\n"
        "       DAT    #     0, #     0     \n"
        "       ADD    #    28, $    -1     \n"
        "       MOV    $    -2, @    -2     \n"
        "       JMP    $    -2, $     0     \n"
        "       END      START\n"
        "       END\n"
    ),
    "-bA duck": "",
    "-b -r 3 imp": "Imp  by Anonymous scores 0\n",
    "-bk -r 3 imp": "0 3 0\n",
    "-br 20 -F 500 duck stone": (
        "Unknown by Anonymous scores 17\nStone by Test scores 26\nResults: 0 3 17\n"
    ),
    "-bor 20 -F 500 duck stone": (
        "Stone by Test scores 26\nUnknown by Anonymous scores 17\nResults: 3 0 17\n"
    ),
    "-bkfr 20 duck stone": "0 14\n6 14\n",
    "-bP -s 400 -c 500 -F 100 imp stone": (
        "Imp  by Anonymous scores 386\nStone by Test scores 434\nResults: 0 16 386\n"
    ),
    "-b -= S==1 -r 20 -F 500 duck stone": (
        "Unknown by Anonymous scores 0\nStone by Test scores 3\nResults: 0 3 17\n"
    ),
    "-bo -r 9 -F 500 duck imp stone": (
        "Stone by Test scores 26\n"
        "  Results: 1 1 7 0\n"
        "Unknown by Anonymous scores 18\n"
        "  Results: 0 1 7 1\n"
        "Imp  by Anonymous scores 14\n"
        "  Results: 0 0 7 2\n"
    ),
    "-bk -r 9 -F 500 duck imp stone": "18 0 1 7 1\n14 0 0 7 2\n26 1 1 7 0\n",
    "-bkk -s 800 -R 400 -W 200 -r 9 -F 200 duck stone": (
        "Unknown by Anonymous scores 9\nStone by Test scores 9\nResults: 0 0 9\n"
    ),
}


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    monkeypatch.chdir(tmp_path)
    for name, source in WARRIORS.items():
        Path(name).write_text(source)

    def run(command, stdin=""):
        monkeypatch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(stdin.encode())))
        return main(command.split()), *capsys.readouterr()

    return run


@pytest.mark.parametrize("command", OUTPUTS)
def test_the_output_is_pmars_s(run, command):
    assert run(command)[:2] == (0, OUTPUTS[command])


def test_options_and_warriors_can_come_from_files_and_standard_input(run):
    expected = (0, OUTPUTS["-b -= S==1 -r 20 -F 500 duck stone"])
    options = '; a comment -k\n-b -= "S == 1"\r\n-r 20 -F 500 '
    Path("hill.opt").write_text(options)
    assert run("-@ hill.opt duck -", WARRIORS["stone"])[:2] == expected
    assert run("-@ -", options + "2- $\n" + WARRIORS["duck"] + WARRIORS["stone"])[:2] == expected


@pytest.mark.parametrize(
    ("command", "status", "words"),
    [
        ("", 2, "Usage"),
        ("-z imp", 2, "unknown option -z"),
        ("-be imp", 2, "Use `corehill debug FILE...`"),
        ("imp -r", 2, "-r needs a value"),
        ("-r many imp", 2, "whole number"),
        ("-s 0 imp", 2, "-s must be 1 or more"),
        ("-s 70000 imp", 2, "-s must be a whole number from 1 to 65535"),
        ("-s 150 imp imp", 2, "do not fit"),
        ("-f -F 500 imp imp", 2, "not both"),
        ("-F 5 imp imp", 2, "minimum distance"),
        ("-P imp", 2, "exactly two"),
        ("-= W/(S-2) imp imp", 2, "division by zero"),
        ("-@ loop.opt", 2, "name itself"),
        ("37-", 2, "36 warriors at most"),
        ("absent", 3, "cannot read absent"),
        ("-b 2-", 3, "no further warrior"),
        ("-8 duck", 3, "duck:2: error: ICWS'88 has no PIN"),
    ],
)
def test_a_mistake_fails_with_its_reason(run, command, status, words):
    Path("loop.opt").write_text("-@ loop.opt")
    found_status, output, complaint = run(command, WARRIORS["imp"])
    assert (found_status, output) == (status, "")
    assert words in complaint


def test_an_error_has_a_line_that_begins_as_pmars_s_does(run):
    status, _, complaint = run("-", (Path(__file__).parents[1] / "cases/unknown-label.red").read_text())
    assert status == 3
    assert "Error in line 2: 'jmp nowhere'" in complaint.splitlines()
    assert run("-", ";name Empty")[2].splitlines()[-1].startswith("Error")


def test_a_batch_answers_every_line_as_the_command_would(run):
    lines = "".join(f"{command}\r\n" for command in OUTPUTS)
    assert run("--batch", "\ufeff" + lines) == (
        0,
        "".join(f"{output}exit 0\n" for output in OUTPUTS.values()),
        "",
    )


def test_a_mistake_in_a_batch_ends_only_its_own_line(run):
    Path("my imp").write_text(WARRIORS["imp"])
    lines = ["-z", "", "absent", "-8 duck", "-", "nul\0", "x" * 600_000, '"my imp" ; a comment']
    status, output, _ = run("--batch -bk -r 3", "\n".join(lines))
    assert status == 0
    assert output.splitlines() == [*(f"exit {status}" for status in (2, 2, 3, 3, 3, 3, 2)), "0 3 0", "exit 0"]


def test_a_batch_answers_at_once_and_reads_a_changed_file_again(tmp_path):
    command = [sys.executable, "-c", "import mars.cli; mars.cli.main()", "--batch", "-A"]
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    pipe = subprocess.PIPE
    with subprocess.Popen(command, stdin=pipe, stdout=pipe, text=True, env=environment) as batch:
        for opcode in ("JMP", "SPL"):
            (tmp_path / "child.red").write_text(f"{opcode} 0")
            print(f'"{tmp_path / "child.red"}"', file=batch.stdin, flush=True)
            answer = [batch.stdout.readline() for _ in range(4)]
            assert opcode in answer[1]
            assert answer[3] == "exit 0\n"


def test_control_characters_never_leave(run):
    _, output, complaint = run("-", ";name \x1b[2J\n;assert \x1b]0\njmp 0")
    assert "?[2J by Anonymous" in output
    assert "warning" in complaint
    assert "\x1b" not in output + complaint


@pytest.mark.parametrize("is_terminal", [False, True])
def test_progress_is_drawn_on_a_terminal_only(monkeypatch, capsys, is_terminal):
    monkeypatch.setattr(progress, "QUIET_SECONDS", 0)
    monkeypatch.setattr(sys.stderr, "isatty", lambda: is_terminal)
    monkeypatch.setenv("TERM", "xterm")
    with progress.progress_bar(700) as report:
        report(350)
    assert ("350/700" in capsys.readouterr().err) == is_terminal


def test_a_short_battle_imports_nothing_heavy():
    mars.warm_up()
    script = "import sys, mars.cli; mars.cli.main(['-bk', '-']); print(*sys.modules)"
    output = subprocess.check_output([sys.executable, "-c", script], input="jmp 0", text=True)
    assert output.startswith("0 1 0\n")
    assert not {"numba", "numpy", "click", "rich", "charset_normalizer"} & set(output.split())
    if library.IS_LINUX_X86_64:
        assert not {"llvmlite", "platformdirs", "hashlib"} & set(output.split())


@pytest.mark.parametrize(("source", "status", "output"), [("jmp 0", 0, "0 1 0\n"), ("jmp nowhere", 3, "")])
def test_the_process_ends_with_all_its_output_and_its_status(source, status, output):
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    command = [sys.executable, "-m", "mars", "-bk", "-"]
    process = subprocess.run(command, input=source, capture_output=True, text=True, env=environment)
    assert (process.returncode, process.stdout, "nowhere" in process.stderr) == (status, output, bool(status))


def test_scores_follow_the_formula():
    tallies = [[1, 2, 3, 4], [0, 2, 3, 5], [4, 0, 3, 3]]
    assert mars.scores(tallies) == [22, 14, 38]
    assert mars.scores(tallies, "s==1") == [1, 0, 4]
    with pytest.raises(mars.FormulaError):
        mars.scores(tallies, "wins*3")
