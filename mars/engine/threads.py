"""Run tasks on reusable threads, as starting one takes as long as a nano match. Start at share_out()."""

import os
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue

from mars.engine.cores import usable_cores

REPORT_SECONDS = 0.1


class DoneEvent:
    """Tells one waiter that a task is done. threading.Event can stay locked for ever after a Ctrl-C."""

    def __init__(self) -> None:
        self._is_set = False
        self._lock = threading.Lock()
        self._lock.acquire()

    def set(self) -> None:
        self._is_set = True
        self._lock.release()

    def wait(self, seconds: float = -1) -> bool:
        return self._is_set or self._lock.acquire(timeout=seconds)


Task = Callable[[], object]
Inbox = SimpleQueue[tuple[Task, DoneEvent]]

_idle: list[Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a child has none of its parent's threads


def share_out(own: Task, others: Sequence[Task], report: Task) -> None:
    """Repeat each task on a thread of its own until it returns False. An exception here stops them all."""
    stopping = False

    def repeating(task: Task) -> Task:
        def repeat() -> None:
            while not stopping and task():
                pass

        return repeat

    done_events = []
    try:
        for task in others:
            done_events.append(_start(repeating(task)))
        while own():
            report()
        for done in done_events:
            while not done.wait(REPORT_SECONDS):
                report()
    finally:
        stopping = True
        for done in done_events:
            done.wait()


def _start(task: Task) -> DoneEvent:
    done = DoneEvent()
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = Inbox()
        # A daemon thread, so that a program can exit during a fight. ThreadPoolExecutor would wait.
        threading.Thread(target=_serve, args=[inbox], name="mars", daemon=True).start()
    inbox.put((task, done))
    return done


def _serve(inbox: Inbox) -> None:
    max_idle = usable_cores()
    stays = True
    while stays:
        task, done = inbox.get()
        try:
            task()
            del task  # it holds a job's memory
            if stays := len(_idle) < max_idle:
                _idle.append(inbox)
        finally:
            done.set()
