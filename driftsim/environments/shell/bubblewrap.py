"""Starting bubblewrap: no network, none of the user's files, a throwaway root and hard limits."""

import os
import shutil
import subprocess
from collections.abc import Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache
from pathlib import Path

from driftsim.core.errors import InputError

HOME = "/root"
MAX_DISK_BYTES = 256 * 2**20
MAX_MEMORY_BYTES = 512 * 2**20
MAX_PROCESSES = 64
MAX_CPU_SECONDS = 60

_NOBODY = 65534
_PROGRAMS = ("bin", "sbin", "lib", "lib32", "lib64", "libexec", "share")
_ISOLATION = (
    "--unshare-all --unshare-user --disable-userns --uid 0 --gid 0 --cap-drop ALL --die-with-parent --new-session "
    f"--as-pid-1 --hostname sandbox --clearenv --size {MAX_DISK_BYTES} --tmpfs / --proc /proc --dev /dev "
    f"--remount-ro /dev --dir /tmp --dir /var/log --dir /home --dir /etc --dir {HOME} --chdir {HOME} "
    f"--setenv HOME {HOME} --setenv USER root --setenv LANG C.UTF-8 --setenv TZ UTC "
    "--setenv PATH /usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin "
    "--ro-bind-try /etc/alternatives /etc/alternatives --ro-bind-try /etc/ld.so.cache /etc/ld.so.cache"
)
_FIRST = (
    f"ulimit -c 0 -n 256 -u {MAX_PROCESSES} -v {MAX_MEMORY_BYTES // 1024} -f {4 * MAX_DISK_BYTES // 1024} "
    f"-t {MAX_CPU_SECONDS} || exit; umask 022\n"
    f"echo root:x:0:0:root:{HOME}:/bin/bash >/etc/passwd; echo root:x:0: >/etc/group; : >.bashrc\n"
)
_INSTALL = (
    "Shell tasks run only inside bubblewrap 0.8 or later, on Linux with unprivileged user namespaces. "
    "On Debian or Ubuntu: apt install bubblewrap"
)


def _system_folders() -> list[str]:
    """One by one, so that tasks can write to /usr, and /usr/local and /usr/src stay unseen."""
    options = []
    for name in _PROGRAMS:
        options += ["--ro-bind-try", f"/usr/{name}", f"/usr/{name}"]
        if (top := Path("/", name)).is_symlink():
            options += ["--symlink", str(top.readlink()), str(top)]
        elif top.is_dir() and name != "share":
            options += ["--ro-bind", str(top), str(top)]
    return options


@cache
def _starter(process: int) -> ThreadPoolExecutor:
    """A sandbox dies with the thread that started it, so one thread that never ends starts them all."""
    return ThreadPoolExecutor(1, thread_name_prefix="driftsim-sandbox")


@cache
def _setpriv() -> list[str]:
    """To change user itself, Python must copy this whole process for each sandbox, which is slow if it is large."""
    command = [shutil.which("setpriv") or "", f"--reuid={_NOBODY}", f"--regid={_NOBODY}", "--clear-groups"]
    works = command[0] and not subprocess.run([*command, "true"], capture_output=True, check=False).returncode
    return command if works else []


def _start(program: str, script: str, arguments: Sequence[str], keep: Sequence[int]) -> subprocess.Popen[bytes]:
    # The kernel holds root to no process limit, even in a namespace.
    user, command = _NOBODY if os.geteuid() == 0 else None, [program, *_ISOLATION.split(), *_system_folders()]
    if user and (setpriv := _setpriv()):
        user, command = None, [*setpriv, *command]
    started = _starter(os.getpid()).submit(
        lambda: subprocess.Popen(
            [*command, "bash", "-c", _FIRST + script, "init", *arguments],
            stdin=subprocess.PIPE,
            stdout=subprocess.PIPE,
            stderr=subprocess.PIPE,
            bufsize=0,
            pass_fds=keep,
            env={},
            cwd="/",
            start_new_session=True,
            user=user,
            group=user,
            extra_groups=[] if user else None,
        )
    )
    return started.result()


@cache
def _problem_with(program: str) -> str | None:
    try:
        with _start(program, "true", (), ()) as trial:
            complaint = trial.communicate()[1].decode(errors="replace").strip()
    except OSError as error:
        return str(error)
    return (complaint or f"exit status {trial.returncode}") if trial.returncode else None


def require() -> str:
    """The path of a bubblewrap that works here. Raises `InputError` if there is none."""
    if (program := shutil.which("bwrap")) is None:
        raise InputError(f"no sandbox was found. {_INSTALL}")
    if problem := _problem_with(program):
        raise InputError(f"the sandbox does not start ({problem[:200]}). {_INSTALL}")
    return program


def start(script: str, arguments: Sequence[str], *, keep: Sequence[int]) -> subprocess.Popen[bytes]:
    """Run a bash script as process 1 of a new sandbox. It inherits the file descriptors in `keep`."""
    return _start(require(), script, arguments, keep)
