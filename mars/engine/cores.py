"""Count the processor cores that this process may use. Start at usable_cores()."""

import functools
import math
import os
from collections.abc import Iterator


def usable_cores() -> int:
    """The cores that the process may run on, or fewer where a container's CPU quota allows less."""
    cores = len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    return min(cores, quota_cores() or cores)


@functools.cache  # every match asks
def quota_cores(root: str = "/") -> int | None:
    """The tightest CPU quota on this process's Linux control groups, rounded up to whole cores."""
    quotas = (_quota(folder) for folder in _control_groups(root))
    return min(filter(None, quotas), default=None)


def _control_groups(root: str) -> Iterator[str]:
    """The folders of the process's group and those above it. A container sees its own as the topmost."""
    for line in _text(root, "proc/self/cgroup").splitlines():
        _, controllers, path = line.split(":", 2)
        if not controllers or "cpu" in controllers.split(","):  # version 2 names no controller
            names = path.strip("/").split("/")
            for depth in range(len(names) + 1):
                yield os.path.join(root, "sys/fs/cgroup", controllers, *names[:depth])


def _quota(folder: str) -> int | None:
    text = _text(folder, "cpu.max") or _text(folder, "cpu.cfs_quota_us") + _text(folder, "cpu.cfs_period_us")
    match text.split():
        case [quota, period] if quota.isdigit():  # no limit is "max" in version 2, and -1 in version 1
            return math.ceil(int(quota) / int(period))
    return None


def _text(folder: str, name: str) -> str:
    try:
        with open(os.path.join(folder, name), errors="surrogateescape") as file:
            return file.read()
    except OSError:
        return ""
