import multiprocessing
import os
import subprocess
import sys

from evolver.search.run import Run
from tests.support.evolver import small_state


def test_a_killed_worker_changes_nothing():
    calm, troubled = small_state(), small_state()
    Run(calm, 1).until(generation=4)
    run = Run(troubled, 2)
    run.until(generation=2)
    workers = [each for each in multiprocessing.active_children() if each.name.startswith("Loky")]

    def kill_one():
        if workers and troubled.generation == 2:
            os.kill(workers.pop().pid, 9)
            workers.clear()

    assert workers
    run.until(kill_one, generation=4)
    assert (troubled.method, troubled.work.turns) == (calm.method, calm.work.turns)


def test_workers_run_no_file_from_the_current_folder(tmp_path):
    (tmp_path / "random.py").write_text("open('ran', 'w')")
    breed = "from evolver.library import evolve; evolve('nano', ['mov 0, 1'], generations=2, threads=2)"
    check = "import os; assert 'PYTHONSAFEPATH' not in os.environ"
    ran = subprocess.run([sys.executable, "-P", "-c", f"{breed}; {check}"], cwd=tmp_path, capture_output=True)
    assert (ran.returncode, ran.stderr, (tmp_path / "ran").exists()) == (0, b"", False)


def test_ctrl_c_does_not_reach_a_worker_that_is_starting(tmp_path):
    """Python runs sitecustomize.py as it starts, long before a worker could ignore the signal."""
    interrupt = "if 'LokyProcess' in str(sys.orig_argv): os.kill(os.getpid(), 2); open('signalled', 'w')"
    (tmp_path / "sitecustomize.py").write_text(f"import os, sys\n{interrupt}")
    breed = "from evolver.library import evolve; evolve('nano', ['mov 0, 1'], generations=2, threads=2)"
    environment = os.environ | {"PYTHONPATH": str(tmp_path)}
    ran = subprocess.run([sys.executable, "-c", breed], cwd=tmp_path, env=environment, capture_output=True)
    assert (ran.returncode, ran.stderr, (tmp_path / "signalled").exists()) == (0, b"", True)
