"""What a whole command costs."""

import os
import subprocess
import sys
import time
from dataclasses import dataclass


@dataclass(frozen=True)
class Cost:
    seconds: float
    cpu: float
    megabytes: float
    """The peak of its largest process."""

    def __str__(self) -> str:
        return f"{self.seconds:.2f} s ({self.cpu:.2f} s of CPU), {self.megabytes:.0f} MB"


def python(*arguments: object, one_core: bool = False) -> Cost:
    def pin() -> None:
        os.sched_setaffinity(0, {min(os.sched_getaffinity(0))})

    command, start = [sys.executable, *map(str, arguments)], time.perf_counter()
    child = subprocess.Popen(
        command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL, preexec_fn=pin if one_core else None
    )
    _, status, usage = os.wait4(child.pid, 0)
    if status:
        raise subprocess.CalledProcessError(os.waitstatus_to_exitcode(status), command)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, usage.ru_maxrss / 1024)


def measured(*arguments: object, one_core: bool = False) -> Cost:
    return python("-m", "driftsim", *arguments, one_core=one_core)
