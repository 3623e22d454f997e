"""Threads that wait between jobs, since starting one takes as long as a nano match. Start at share_out()."""

import os
import threading
from collections.abc import Callable, Sequence
from queue import SimpleQueue

REPORT_SECONDS = 0.1


class Ending:
    """An event for one waiter. A Ctrl-C inside threading.Event.wait() can leave that locked for ever."""

    def __init__(self) -> None:
        self._is_set = False
        self._gate = threading.Lock()
        self._gate.acquire()

    def set(self) -> None:
        self._is_set = True
        self._gate.release()

    def wait(self, seconds: float = -1) -> bool:
        return self._is_set or self._gate.acquire(timeout=seconds)


Task = Callable[[], object]
Inbox = SimpleQueue[tuple[Task, Ending]]

_idle: list[Inbox] = []
if hasattr(os, "register_at_fork"):
    os.register_at_fork(after_in_child=_idle.clear)  # a child has none of its parent's threads


def usable_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def share_out(own: Task, others: Sequence[Task], report: Task) -> None:
    """Repeat each task on a thread of its own until it returns False. An exception here stops them all."""
    stopping = False

    def repeating(task: Task) -> Task:
        def repeat() -> None:
            while not stopping and task():
                pass

        return repeat

    endings = []
    try:
        for task in others:
            endings.append(_start(repeating(task)))
        while own():
            report()
        for ending in endings:
            while not ending.wait(REPORT_SECONDS):
                report()
    finally:
        stopping = True
        for ending in endings:
            ending.wait()


def _start(task: Task) -> Ending:
    ending = Ending()
    try:
        inbox = _idle.pop()
    except IndexError:
        inbox = Inbox()
        # A daemon, unlike a ThreadPoolExecutor's, so that a program can end while one of its daemons fights.
        threading.Thread(target=_serve, args=[inbox], name="mars", daemon=True).start()
    inbox.put((task, ending))
    return ending


def _serve(inbox: Inbox) -> None:
    most_idle = usable_cores()
    stays = True
    while stays:
        task, ending = inbox.get()
        try:
            task()
            del task  # it holds a job's memory
            if stays := len(_idle) < most_idle:
                _idle.append(inbox)
        finally:
            ending.set()
